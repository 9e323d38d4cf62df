"""Self-contained pages: the report of a log, and the page of one explanation."""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec

from adapters.games.game import GAMES, game_named
from adapters.support.files import refuse_overwriting, save
from engine_proxy.service.log import Line, warn_of_damage
from engine_proxy.service.log_index import LogIndex
from engine_proxy.web.page import move_entry, move_view, page_text
from explain.errors import InputError
from explain.explanation import Explanation


class _Game(msgspec.Struct):
    """A log's line about a whole game."""

    game_id: str
    number: int = 0
    """In a match, whose games end in any order."""
    title: str | None = None
    black: str | None = None
    white: str | None = None
    game: str | None = None
    result: str | None = None
    moves: list[str] = []
    wins: list[float | None] = []
    wins_for: Literal["black", "white"] = "black"
    mistakes: list[int] = []


def write_report(log: Path, out: Path) -> None:
    """Holds one game in memory at a time."""
    refuse_overwriting(out, log)
    with closing(LogIndex(log)) as index:
        if index.catch_up().strip():
            index.damaged.append(index.lines_read + 1)
        for number in index.damaged:
            warn_of_damage(log, number)
        games = sorted(index.games(), key=lambda key: _game(index, key).number)
        if not games:
            raise InputError(f"{log} holds no finished explanation")
        entries, chunks = (_index_entry(_game(index, key)) for key in games), (_chunk(index, key) for key in games)
        save(out, (piece.encode() for piece in page_text(out.stem, "report.js", entries, chunks)))


def as_html(explanation: Explanation) -> str:
    view = move_view(explanation)
    chunk = _pack([_encoded({"entries": [move_entry(explanation, 0)], "wins": [], "mistakes": []}), _encoded(view)])
    return "".join(page_text(view["title"], "report.js", [{"title": ""}], [chunk]))


@contextmanager
def _showing(index: LogIndex, record: Line) -> Iterator[None]:
    try:
        yield
    except (InputError, LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{index.path}: the record {record['id']!s:.40} cannot be shown: {cause:.200}") from error


def _game(index: LogIndex, key: str) -> _Game:
    with _showing(index, record := next(index.of_game(key))):
        return msgspec.convert(record, _Game) if record.get("kind") == "game" else _Game(record["game_id"])


def _index_entry(game: _Game) -> dict[str, Any]:
    white_first = game.game in GAMES and game_named(game.game).first == "white"
    return {
        "title": game.title or game.game_id,
        "players": " \u2013 ".join(filter(None, [game.white, game.black] if white_first else [game.black, game.white])),
        "result": game.result,
        "mistakes": len(game.mistakes),
    }


def _chunk(index: LogIndex, key: str) -> str:
    game, entries, views = _game(index, key), list[dict[str, Any]](), []
    for record in index.of_game(key):
        with _showing(index, record):
            if record.get("kind") != "game":
                explanation = Explanation.from_record(record)
                entries.append(move_entry(explanation, int(record["ply"])) | {"win": explanation.assessment.get("win")})
                views.append(zlib.compress(_encoded(move_view(explanation)), 1))
    wins = [(ply, win) for ply, win in enumerate(game.wins) if win is not None]
    if not wins:
        known = (entry for entry in entries if entry["win"] is not None)
        wins = list({e["ply"]: e["win"] if e["mover"] == game.wins_for else 1 - e["win"] for e in known}.items())
    head = {"entries": entries, "wins": wins, "winsFor": game.wins_for, "mistakes": game.mistakes, "moves": game.moves}
    return _pack([_encoded(head)], map(zlib.decompress, views))


def _pack(*groups: Iterable[bytes]) -> str:
    """Lines of JSON, deflated. A browser unpacks only the game that is opened."""
    packer = zlib.compressobj()
    packed = b"".join(packer.compress(line + b"\n") for lines in groups for line in lines) + packer.flush()
    return base64.b64encode(packed).decode()


def _encoded(values: dict[str, Any]) -> bytes:
    return json.dumps(values, separators=(",", ":"), allow_nan=False).encode()
