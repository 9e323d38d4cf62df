"""The page's frame."""

from collections.abc import Iterable, Iterator
from typing import Any

import jinja2

from adapters.games.game import GAMES, all_games
from adapters.support.svg import FONT

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("engine_proxy.web", "assets"), autoescape=True)


def page_text(title: str, mode: str, games: Iterable[dict[str, Any]] = (), chunks: Iterable[str] = ()) -> Iterator[str]:
    """The page, piece by piece. A report lists its `games`, and `chunks` holds each of them packed."""
    return _TEMPLATES.get_template("page.html").generate(
        title=title,
        setup={"mode": mode, "games": list(games)},
        kinds=GAMES,
        looks=dict.fromkeys(game.look for game in all_games()),
        font=FONT,
        chunks=chunks,
    )
