"""A served page's HTTP side. No request names a command or a path, and only the page itself is answered."""

import asyncio
import logging
import secrets
import socket
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, Literal, Protocol, TypeVar

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from adapters.games.game import game_named
from engine_proxy.web import saving, supposing
from engine_proxy.web.agenda import cause_of
from engine_proxy.web.details import node_detail
from engine_proxy.web.page import page_text
from engine_proxy.web.room import Room
from engine_proxy.web.study import Study
from explain.errors import InputError

T = TypeVar("T")
MAX_UPLOAD_BYTES = 64 << 20
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}
_HOLDING_SECONDS, _GLANCE_SECONDS = 20.0, 0.01
"""How long a browser's question for news is held open, and how often it is looked at."""
_QUIET_SECONDS, _PARTING_SECONDS = 0.25, 1.5
"""A page that is closing waits until the browser has been quiet for the first, but no longer than the second."""


class Host(Protocol):
    revision: int
    closing: threading.Event

    def ask(self, question: Callable[[Any], T], *, changes: bool = False) -> Future[T]: ...


class _Asked(msgspec.Struct, rename="camel"):
    game: str = ""
    node: int = 0
    move: str = ""
    is_trial: bool = False
    board: str = ""
    to_move: Literal["black", "white"] = "black"
    point: str | None = None
    is_before: bool = True
    what: Literal["game", "picture"] = "game"
    flipped: bool = False


def _study(room: Room) -> Study:
    if not isinstance(room, Study):
        raise InputError("the live view shows only the GUI's games; use engine-proxy study")
    return room


def _adopt(room: Room, asked: _Asked) -> dict[str, str]:
    node = room.at(asked.game, asked.node).node
    origin = node.step.position if node.step and asked.is_before else node.position
    position = supposing.set_up(origin, asked.board, asked.to_move)
    return {
        "game": _study(room).start(game_named(position.game).editor.history(position.describe()), "Your position").id
    }


_ACTIONS: dict[str, Callable[[Room, _Asked], object]] = {
    "look": lambda room, asked: room.look(room.at(asked.game, asked.node) if asked.game else None),
    "play": lambda room, asked: {
        "node": room.play(room.at(asked.game, asked.node), asked.move, is_trial=asked.is_trial).id
    },
    "suppose": lambda room, asked: room.suppose(
        room.at(asked.game, asked.node), asked.board, asked.to_move, asked.point, is_before=asked.is_before
    ),
    "new": lambda room, asked: {"game": _study(room).start_new(asked.game).id},
    "adopt": _adopt,
}
_QUESTIONS: dict[str, Callable[[Room, _Asked], object]] = {
    "detail": lambda room, asked: node_detail(room.at(asked.game, asked.node).node),
    "save": lambda room, asked: saving.saved(
        room.at(asked.game, asked.node), asked.what, flipped=asked.flipped, scid=room.scid
    ),
}


def serve(listener: socket.socket, host: Host) -> None:
    """Answers until the host closes."""
    site = _Site(host)

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return site.is_done() or await super().on_tick(counter)

    # Without a handler, Python would print their warnings on the proxy's stderr.
    for name in ("uvicorn", "asyncio"):
        logging.getLogger(name).addHandler(logging.NullHandler())
    hosts = Middleware(
        TrustedHostMiddleware, allowed_hosts=[listener.getsockname()[0], "localhost"], www_redirect=False
    )
    application = Starlette(routes=site.routes(), middleware=[hosts])
    config = uvicorn.Config(
        application, log_config=None, loop="asyncio", ws="none", lifespan="off", timeout_graceful_shutdown=1
    )
    Server(config).run([listener])


class _Site:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._run = secrets.token_hex(4)
        """Tells an open page that another process has taken over the port."""
        self._busy, self._last_answer, self._deadline = 0, 0.0, 0.0

    def is_done(self) -> bool:
        if not self._host.closing.is_set():
            return False
        now = time.monotonic()
        self._deadline = self._deadline or now + _PARTING_SECONDS
        return now > self._deadline or (not self._busy and now > self._last_answer + _QUIET_SECONDS)

    def routes(self) -> list[Route]:
        posts = {"/open": self._open, "/{name}": self._do}
        return [
            Route("/", self._page),
            Route("/state", self._guarded(self._state)),
            *(Route(path, self._guarded(handler), methods=["POST"]) for path, handler in posts.items()),
        ]

    def _guarded(self, handler: Callable[[Request], Awaitable[object]]) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            own = f"http://{request.headers['host']}"
            # A browser names the origin of each POST, and says of every request whether another site has made it.
            is_own = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
            if not is_own or request.headers.get("origin", own) != own:
                return _json({"error": "only the page itself is answered"}, 403)
            self._busy += 1
            try:
                return _json(await handler(request))
            except (InputError, msgspec.DecodeError) as error:
                return _json({"error": str(error)}, 400)
            except Exception as error:
                return _json({"error": cause_of(error)}, 500)
            finally:
                self._busy, self._last_answer = self._busy - 1, time.monotonic()

        return answer

    async def _ask(self, question: Callable[[Room], T], *, changes: bool = False) -> T:
        return await asyncio.wrap_future(self._host.ask(question, changes=changes))

    async def _page(self, _: Request) -> Response:
        return HTMLResponse(
            await self._ask(lambda room: "".join(page_text("engine-proxy", room.mode))), headers=_HEADERS
        )

    async def _state(self, request: Request) -> object:
        query = request.query_params
        since = msgspec.convert(query.get("since", "0"), int, strict=False) if query.get("run") == self._run else 0
        deadline = time.monotonic() + _HOLDING_SECONDS
        while since and self._host.revision <= since and time.monotonic() < deadline and not self._deadline:
            await asyncio.sleep(_GLANCE_SECONDS)
        return await self._ask(lambda room: room.state(since) | {"run": self._run})

    async def _open(self, request: Request) -> object:
        name, content = request.query_params.get("name", "")[:100], await _body(request)
        return {"game": await self._ask(lambda room: _study(room).open(name, content).id, changes=True)}

    async def _do(self, request: Request) -> object:
        name, asked = request.path_params["name"], msgspec.json.decode(await _body(request), type=_Asked)
        if not (work := _ACTIONS.get(name) or _QUESTIONS.get(name)):
            raise InputError("there is no such request")
        return await self._ask(lambda room: work(room, asked), changes=name in _ACTIONS)


async def _body(request: Request) -> bytes:
    content = bytearray()
    async for piece in request.stream():
        content += piece
        if len(content) > MAX_UPLOAD_BYTES:
            raise InputError(f"a page opens files of up to {MAX_UPLOAD_BYTES >> 20} MiB; name this one in the command")
    return bytes(content)


def _json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, _HEADERS, "application/json")
