"""Compiled code on disk, in a small package that is laid out like ours."""

import os
import subprocess
import sys

import pytest

CALLER = """\
from adapters.support.compiled import kernel
from callee import step

@kernel
def stepped(x):
    return step(x)
"""
CALLEE = "from adapters.support.compiled import helper\n\n@helper\ndef step(x):\n    return x + {}\n"
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); "


@pytest.fixture
def package(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    return tmp_path


def start(package, argument=1, first="", **variables):
    script = f"{first}from caller import stepped; print(stepped({argument}), len(stepped.stats.cache_hits))"
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    options = {"cwd": package, "env": inherited | variables, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-B", "-c", script], **options)


def answer(*arguments, **options):
    """The result, and whether it came from the cache."""
    return start(*arguments, **options).communicate()[0].strip()


def test_a_change_to_a_callee_alone_is_noticed(package):
    assert [answer(package), answer(package)] == ["2 0", "2 1"]
    (package / "callee.py").write_text(CALLEE.format(5))
    assert answer(package) == "6 0"


def test_damaged_code_is_compiled_again(package):
    answer(package)
    (path,) = package.rglob("*.kernel")
    content = path.read_bytes()
    path.write_bytes(content[:1000] + bytes(100) + content[1100:])
    assert [answer(package), answer(package)] == ["2 0", "2 1"]


def test_processes_that_fill_it_at_once_keep_their_own_code(package):
    racing = [start(package, argument) for argument in (1, 1.5, 1.5)]
    assert [process.communicate()[0].split()[0] for process in racing] == ["2", "2.5", "2.5"]
    assert [answer(package), answer(package, 1.5)] == ["2 1", "2.5 1"]


@pytest.mark.skipif(sys.platform != "linux", reason="it relies on Linux's limits and cache folder")
def test_a_full_disk_and_a_read_only_install(package):
    users = package / "users-cache"
    (package / "__pycache__").touch()  # Permissions would not stop root.
    assert answer(package, XDG_CACHE_HOME=str(package / "caller.py")) == "2 0"
    assert answer(package, first=FULL_DISK, XDG_CACHE_HOME=str(users)) == "2 0"
    assert [answer(package, XDG_CACHE_HOME=str(users)) for _ in range(2)] == ["2 0", "2 1"]
