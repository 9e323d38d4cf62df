"""Ends engine processes when we die, even by SIGKILL.

Most engines leave at the end of their input, but a hung one does not. So this file also runs as a small process
that is told the engines' ids through a pipe, and kills those that remain when the pipe closes.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

_WINDOWS_STATUSES = {
    0xC0000135: "a DLL that it needs is missing: keep it with the files that it came with, install Microsoft's Visual "
    "C++ Redistributable, and for a CUDA build, CUDA and cuDNN",
    0xC0000139: "a DLL that it needs is of another version",
    0xC000007B: "it, or a DLL that it needs, is made for another kind of processor",
    0xC000001D: "it uses instructions that this processor lacks: take a build for older ones",
    0xC0000005: "it crashed",
}

_lock = threading.Lock()
_watched: set[int] = set()
_guardian: subprocess.Popen[bytes] | None = None


def spawn(words: tuple[str, ...], folder: Path | None, output: int) -> subprocess.Popen[bytes]:
    """Starts a process with no shell and no window, out of reach of the terminal's Ctrl-C."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        words,
        cwd=folder,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        creationflags=flags,
        start_new_session=True,
    )


def kill_tree(pid: int) -> None:
    """Kills a process from `spawn`, and whatever it started: the engine may be behind a wrapper script."""
    if sys.platform == "win32":
        import psutil

        pids = [pid]
        with suppress(Exception):  # The process itself must go, even if its children cannot be listed.
            pids = [*(child.pid for child in psutil.Process(pid).children(recursive=True)), pid]
        for each in pids:
            with suppress(OSError):
                os.kill(each, signal.SIGTERM)
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def describe_exit(status: int) -> str:
    if meaning := _WINDOWS_STATUSES.get(status):
        return f"exited with status {status}, which means that {meaning}"
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"


def watch(pid: int) -> None:
    global _guardian
    with _lock:
        with suppress(OSError):  # An engine without a guardian still plays.
            _guardian = _guardian or spawn((sys.executable, "-P", __file__), None, subprocess.DEVNULL)
        _watched.add(pid)
        _report()


def release(pid: int) -> None:
    global _guardian
    with _lock:
        _watched.discard(pid)
        _report()
        if _guardian and not _watched:
            with _guardian:
                kill_tree(_guardian.pid)
            _guardian = None


def _report() -> None:
    if _guardian and _guardian.stdin:
        with suppress(OSError):
            _guardian.stdin.write(" ".join(map(str, _watched)).encode() + b"\n")


def _guard() -> None:
    pids: list[str] = []
    for line in sys.stdin:
        pids = line.split()
    for pid in pids:
        kill_tree(int(pid))


if __name__ == "__main__":
    _guard()
