"""Each broken file gets one line that names it and the cause."""

import gzip
import struct

import pytest

from adapters.agents.networks import model_file
from tests.support.katago_files import Shape, write_network
from tests.support.networks import assert_refused


def with_first_weight(content, value):
    start = content.index(b"@BIN@") + 5
    return content[:start] + struct.pack("<f", value) + content[start + 4 :]


def with_bad_checksum(content):
    packed = gzip.compress(content)
    return packed[:-8] + bytes(4) + packed[-4:]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "empty"),
        (lambda content: b"<html>404 Not Found</html>", "format is unknown"),
        (lambda content: bytes(range(256)), "format is unknown"),
        (lambda content: gzip.compress(content)[:-2000], "truncated"),
        (lambda content: gzip.compress(content)[:-4], "truncated"),
        (lambda content: b"PK\x03\x04" + content, "never loaded; for PyTorch see engine-proxy export"),
        (with_bad_checksum, "compression is damaged"),
        (lambda content: content + b"more", "more after the last layer"),
        (lambda content: content.replace(b"\n15\n", b"\n7\n", 1), "version 7 is too old"),
        (lambda content: content.replace(b"\n15\n", b"\n18\n", 1), "version 18 is too new"),
        (lambda content: content.replace(b"\n22\n16\n", b"\n22\n17\n", 1), "17 channels where 16"),
        (lambda content: content.replace(b"conv\n3\n3\n", b"conv\n2\n3\n", 1), "convolution is 3x2"),
        (lambda content: content.replace(b"conv\n3\n3\n", b"conv\n99999\n99999\n", 1), "limit of 2048 MiB"),
        (lambda content: content.replace(b"conv\n3\n", b"conv\nthree\n", 1), "'three' in place of a whole number"),
        (lambda content: content.replace(b"gpool_block", b"future_block", 1), "future_block"),
        (lambda content: content.replace(b"_MISH", b"_GELU", 1), "ACTIVATION_GELU"),
        (lambda content: with_first_weight(content, float("nan")), "not finite"),
    ],
)
def test_damaged_content(tmp_path, damage, cause):
    path = write_network(tmp_path / "net.bin", 15)
    path.write_bytes(damage(path.read_bytes()))
    assert_refused(path, cause)


@pytest.mark.parametrize("name", ["net.bin", "net.txt"])
def test_a_file_cut_anywhere_is_truncated(tmp_path, name):
    path = write_network(tmp_path / name, 15)
    content = path.read_bytes()
    for length in [*range(40, 200), *range(200, len(content) - 20, len(content) // 60)]:
        path.write_bytes(content[:length])
        assert_refused(path, "truncated")


@pytest.mark.parametrize(("option", "cause"), [(0, "metadata encoder"), (5, "newer KataGo")])
def test_header_options(tmp_path, option, cause):
    assert_refused(write_network(tmp_path / "net.bin", 15, options=[2 * (n == option) for n in range(8)]), cause)


def test_endless_nesting(tmp_path):
    blocks = ("ordinary",)
    for _ in range(10):
        blocks = (blocks,)
    assert_refused(write_network(tmp_path / "net.bin", 15, Shape(blocks=blocks)), "nested")


def test_a_missing_file_and_the_wrong_game(tmp_path):
    assert_refused(tmp_path / "none.bin.gz", "No such file")
    assert_refused(write_network(tmp_path / "net.bin", 15), "plays go and not chess", game="chess")


def test_padding_counts_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_UNPACKED_BYTES", 1 << 20)
    path = tmp_path / "net.bin.gz"
    path.write_bytes(gzip.compress(b"net 8 22 19" + b" " * (2 << 20)))
    assert_refused(path, "limit of 1 MiB")
