"""A served page. It may run inside a proxy, so it writes to no standard stream and makes nobody wait."""

import queue
import socket
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from subprocess import DEVNULL
from typing import TYPE_CHECKING, Generic, TypeVar

from adapters.support import guardian
from adapters.support.processes import in_background
from engine_proxy.web.agenda import Post, cause_of
from explain.errors import InputError

if TYPE_CHECKING:
    from engine_proxy.web.room import Room

HOST = "127.0.0.1"
T = TypeVar("T")
R = TypeVar("R", bound="Room")


class Page(Generic[R]):
    def __init__(self, port: int, furnish: Callable[[Post], R]) -> None:
        """Listens at once, on a free port if it is 0. The room and the web library load in the background."""
        try:
            self._socket = socket.create_server((HOST, port))
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot serve the page on port {port}: {error}") from error
        # Connections inherit this. Without it, each reply's body waits 40 ms for its header to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}/"
        self.revision = 0
        self.closing = threading.Event()
        self._actions: queue.SimpleQueue[Callable[[R], object] | None] = queue.SimpleQueue()
        in_background(lambda: self._act(furnish(lambda action: self.tell(lambda _: action()))))
        self._serving = in_background(self._serve)

    def tell(self, action: Callable[[R], object]) -> None:
        """Changes the room, in the one thread that touches it. Any failure is shown on the page."""

        def change(room: R) -> None:
            try:
                action(room)
                room.settle()
            except Exception as error:
                room.fail(cause_of(error))

        self._actions.put(change)

    def ask(self, question: Callable[[R], T], *, changes: bool = False) -> "Future[T]":
        future: Future[T] = Future()

        def answer(room: R) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(question(room))
                except Exception as error:
                    future.set_exception(error)

        (self.tell if changes else self._actions.put)(answer)
        return future

    def open_in_browser(self) -> None:
        """From another process, since a browser that inherited our pipes would write into the protocol."""
        words = (sys.executable, "-P", "-m", "webbrowser", "-t", self.url)
        in_background(lambda: guardian.spawn(words, None, DEVNULL).communicate())

    def close(self) -> None:
        """An open page first gets a moment to fetch what it lacks."""
        self.tell(lambda room: room.close())
        self.closing.set()
        self._serving.join(timeout=2)
        self._actions.put(None)

    def _act(self, room: R) -> None:
        while action := self._actions.get():
            action(room)
            self.revision = room.revision

    def _serve(self) -> None:
        from engine_proxy.web.http import serve

        with self._socket:
            serve(self._socket, self)
