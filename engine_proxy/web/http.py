"""The live page's HTTP side."""

import logging
import secrets
import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from engine_proxy.web.state import HOST, Shown, State


def serve(listener: socket.socket, state: Callable[[], State], closed: threading.Event) -> None:
    """Answers until `closed` is set."""

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return closed.is_set() or await super().on_tick(counter)

    # Without a handler, Python would print their warnings on the proxy's stderr.
    for name in ("uvicorn", "asyncio"):
        logging.getLogger(name).addHandler(logging.NullHandler())
    config = uvicorn.Config(
        _application(state), log_config=None, loop="asyncio", ws="none", lifespan="off", timeout_graceful_shutdown=1
    )
    Server(config).run([listener])


def _application(state: Callable[[], State]) -> Starlette:
    from engine_proxy.web.page import live_page, move_entry, move_view

    run = secrets.token_hex(4)  # Tells an open page that another proxy has taken over the port.
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}

    entries: dict[int, dict[str, object]] = {}  # Kept, since a page asks several times a second.

    def entry(shown: Shown) -> dict[str, object]:
        return move_entry(shown.explanation, shown.ply) | {"id": shown.serial, "revision": shown.revision}

    async def page(_: Request) -> Response:
        return HTMLResponse(live_page(), headers=headers)

    async def moves(_: Request) -> Response:
        nonlocal entries
        now = state()
        entries = {shown.revision: entries.get(shown.revision) or entry(shown) for shown in now.moves}
        return JSONResponse({"run": run, "current": now.current, "moves": list(entries.values())}, headers=headers)

    async def move(request: Request) -> Response:
        for shown in state().moves:
            if shown.serial == request.path_params["serial"]:
                return JSONResponse(move_view(shown.explanation), headers=headers)
        return Response(status_code=404)

    return Starlette(
        routes=[Route("/", page), Route("/moves", moves), Route("/moves/{serial:int}", move)],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"], www_redirect=False)],
    )
