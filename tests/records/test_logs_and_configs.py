import locale
import sys
from pathlib import Path

import pytest

from engine_proxy.config.settings import load_settings
from engine_proxy.service import log
from engine_proxy.service.log import Log, read_log
from explain.errors import InputError

FIRST, LAST = '{"id": "a", "name": "é"}\n', '{"id": "b"}\n'


def ids(path):
    return [record["id"] for record in read_log(path)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_log_saved_again(saved, encoding):
    assert read_log(saved("log", f"{FIRST}\r\n{LAST}", encoding)) == [{"id": "a", "name": "é"}, {"id": "b"}]


@pytest.mark.parametrize(
    "damage",
    ["\0" * 500, '\0\0 1}\n{"id": \0\0\n', "\0 7\n", "\ufeff", '{"a":' * 5000 + "\n", '{"id": ' + "9" * 5000 + "}\n"],
    ids=["zeros", "torn", "torn at a number", "joined", "nested", "number"],
)
def test_damage_between_records_loses_neither(saved, damage):
    assert ids(saved("log", FIRST + damage + LAST)) == ["a", "b"]


def test_a_line_that_is_left_out_is_named(saved, caplog):
    assert ids(saved("log", f"{FIRST}\n{LAST[:5]}")) == ["a"]
    assert [message.rpartition(": ")[2] for message in caplog.messages] == [
        "line 3 is cut off or damaged, and is left out."
    ]


def test_a_log_cut_anywhere_can_be_read_and_continued(saved):
    for length in range(len(LAST) - 1):
        path = saved("log", FIRST + LAST[:length])
        assert ids(path) == ["a"]
        Log(path).write({"id": "c"})
        assert ids(path) == ["a", "c"]


@pytest.mark.skipif(sys.platform != "linux", reason="it relies on Linux's limit on a file's size")
def test_a_disk_that_fills_in_mid_line_costs_only_that_line(saved):
    import resource

    writer, limits = Log(saved("log", FIRST)), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot write the log"):
            writer.write({"id": "b", "name": "x" * 200})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    writer.write({"id": "c"})
    assert ids(writer.path) == ["a", "c"]


@pytest.mark.parametrize(
    ("line", "cause"), [("(;B[aa])", "not a line of a log"), ('{"id": []}', "must have an id"), ("{" * 200, "limit")]
)
def test_a_file_that_is_no_log(saved, monkeypatch, line, cause):
    monkeypatch.setattr(log, "MAX_LINE_CHARACTERS", 100)
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_log(saved("log", FIRST + line))


def test_a_config_in_the_machines_own_code_page(saved, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp936")
    assert (
        load_settings(saved("go.toml", "engine = ['D:\\围棋\\katago.exe']", "gbk")).engine[0] == "D:\\围棋\\katago.exe"
    )


def test_an_empty_config_and_a_name_that_starts_with_a_tilde(saved):
    assert not load_settings(saved("go.toml", "")).engine
    assert Path(load_settings(saved("go.toml", "model = '~no-user.bin'")).model).name == "~no-user.bin"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('folder = "D:\\"\nvisits = 1', "single quotes"),
        ('folder = "D:\\"', "single quotes"),
        ("model = C:\\go\\net.bin", "put text in quotes"),
        ("method = \u201cpaper\u201d", "not curly"),
        ("view_port = 70000", "0 to 65535"),
        pytest.param("visits = " + "9" * 5000, "not TOML", id="digits"),
        pytest.param("engine = " + "[" * 5000, "nested too deeply", id="lists"),
        pytest.param("a" + '.a."\\""' * 5000 + " = 1", "nested too deeply", id="keys"),
        pytest.param("#" * 100_001, "more than 100,000 characters", id="length"),
    ],
)
def test_a_config_that_cannot_be_read_says_why(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        load_settings(saved("go.toml", text))
