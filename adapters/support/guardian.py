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

        with suppress(psutil.Error):
            root = psutil.Process(pid)
            for process in [*root.children(recursive=True), root]:
                with suppress(psutil.Error):
                    process.kill()
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def describe_exit(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"


def watch(pid: int) -> None:
    global _guardian
    with _lock:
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
