"""Starts and ends a process that must never outlive us."""

import subprocess
from contextlib import suppress
from pathlib import Path

from adapters.agents.agent import EngineCommand
from adapters.support import guardian
from explain.errors import EvaluatorError


def start(command: EngineCommand) -> subprocess.Popen[bytes]:
    """All three of its streams are pipes."""
    try:
        process = guardian.spawn(command.words, command.folder, subprocess.PIPE)
    except OSError as error:
        culprit = f": {error.filename}" if error.filename else ""  # It may be the folder.
        raise EvaluatorError(f"cannot start {Path(command.words[0]).name}: {error.strerror}{culprit}") from error
    guardian.watch(process.pid)
    return process


def end(process: subprocess.Popen[bytes]) -> int:
    """Kills it, with whatever it started, and gives its exit status."""
    guardian.kill_tree(process.pid)
    guardian.release(process.pid)
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()
    return process.wait()
