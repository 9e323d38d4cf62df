"""The page's frame, and the data that its script shows."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import jinja2

from adapters.games.game import all_games, game_named
from adapters.support.svg import CELL
from engine_proxy.render.board import draw_board, draw_legend, evidence, margin
from engine_proxy.render.text import headline, reasons
from explain.explanation import Explanation

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("engine_proxy.web", "assets"), autoescape=True)


@cache
def live_page() -> str:
    return "".join(page_text("engine-proxy", "live.js"))


def page_text(
    title: str, script: str, games: Iterable[dict[str, Any]] = (), chunks: Iterable[str] = ()
) -> Iterator[str]:
    """The page, piece by piece. `chunks` holds the packed moves of each of `games`."""
    template = _TEMPLATES.get_template("page.html")
    return template.generate(
        title=title, script=script, looks=[game.look for game in all_games()], games=list(games), chunks=chunks
    )


def move_entry(explanation: Explanation, ply: int) -> dict[str, Any]:
    """A move, as lists of moves show it."""
    look, moves = game_named(explanation.game).look, list(filter(None, [explanation.move, explanation.versus]))
    return {
        "ply": ply,
        "plyName": look.ply_name,
        "name": look.caption(explanation.position, moves, ply),
        "mover": explanation.position["to_move"],
        "method": explanation.method,
    }


def move_view(explanation: Explanation) -> dict[str, Any]:
    """Only `board` and the legend's keys are markup; the script sets all else as text."""
    title, *notes = headline(explanation)
    return {
        "title": title,
        "notes": notes,
        "surrogate": explanation.evaluator.kind == "surrogate",
        "reasons": reasons(explanation),
        "board": draw_board(explanation).inline(),
        "grid": {"left": margin(explanation), "top": 2, "cell": CELL},
        "evidence": evidence(explanation),
        "legend": [[key.inline() if key.width else "", meaning] for key, meaning in draw_legend(explanation)],
        "credit": game_named(explanation.game).look.credit,
    }
