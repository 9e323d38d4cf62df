"""Reports a failure where the user of a GUI can find it: GUIs hide standard error."""

import os
import queue
import time
from collections.abc import Callable
from contextlib import suppress

from adapters.support.libraries import missing_library
from adapters.support.processes import in_background, take_input
from engine_proxy.config.home import error_log
from engine_proxy.fronts.relay.streams import Client
from explain.errors import ExplainError

Refusal = Callable[[bytes, str], bytes]
"""What a protocol answers to a client's line when the proxy could not start."""

_SILENCE_SECONDS = 2.0
_LONGEST_SECONDS = 10.0
_MAX_LOG_BYTES = 1 << 20


def reason_for(error: Exception) -> str:
    """Any failure of an explanation becomes an error reply, so that the game goes on."""
    return str(error) if isinstance(error, ExplainError) else missing_library(error) or f"internal error: {error!r}"


def log_error(message: str) -> None:
    with suppress(Exception):  # Not even the folder's name is sure to be known.
        path = error_log()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {' '.join(message.split())}\n")


def refuse_lines(client: Client, lines: "queue.SimpleQueue[bytes]", refusal: Refusal, message: str) -> None:
    """Answers the client's greeting with the error, until it quits or falls silent. An empty line ends its input."""
    deadline = time.monotonic() + _LONGEST_SECONDS
    with suppress(queue.Empty):
        while (
            not os.isatty(take_input())
            and time.monotonic() < deadline
            and (line := lines.get(timeout=_SILENCE_SECONDS))
        ):
            client.write(refusal(line, message))
            if line.split()[-1:] == [b"quit"]:
                return


def refuse_to_start(refusal: Refusal, message: str) -> None:
    log_error(message)
    client, lines = Client(on_gone=lambda: None), queue.SimpleQueue[bytes]()

    def read() -> None:
        with suppress(Exception):
            for line in client.lines():
                lines.put(line)
        lines.put(b"")

    in_background(read)
    refuse_lines(client, lines, refusal, message)
