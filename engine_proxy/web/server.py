"""The live page. It runs inside a proxy, so it writes to no standard stream and makes nobody wait."""

import itertools
import socket
import threading

from engine_proxy.web.state import HOST, Shown, State
from explain.errors import InputError
from explain.explanation import Explanation

KEPT_MOVES = 100


class LivePage:
    def __init__(self, port: int = 0) -> None:
        """Listens at once, on a free port by default. The web library loads in the background."""
        try:
            self._socket = socket.create_server((HOST, port))
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot serve the live page on port {port}: {error}") from error
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}/"
        self._state = State()
        self._revisions = itertools.count(1)
        self._changing = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="live page", daemon=True)
        self._thread.start()

    def show(self, explanation: Explanation, ply: int) -> None:
        """Shows a partial or final map of the position after `ply` moves. It is drawn when a browser asks."""
        with self._changing:
            moves, revision = self._state.moves, next(self._revisions)
            serial = next((shown.serial for shown in moves if shown.asks(explanation, ply)), revision)
            others = [shown for shown in moves if shown.serial != serial]
            self._state = State((*others, Shown(serial, revision, ply, explanation))[-KEPT_MOVES:], current=True)

    def clear(self) -> None:
        """The position has moved on. The map stays among the earlier moves."""
        with self._changing:
            self._state = self._state._replace(current=False)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(timeout=2)

    def _serve(self) -> None:
        from engine_proxy.web.http import serve

        with self._socket:
            serve(self._socket, lambda: self._state, self._closed)
