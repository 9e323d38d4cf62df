"""Self-contained pages: the report of a log, and the page of one explanation."""

import base64
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import msgspec

from adapters.support.files import refuse_overwriting, save
from engine_proxy.service.log import read_lines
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
    """Holds one move in memory at a time. The rest waits in a temporary database."""
    refuse_overwriting(out, log)
    with closing(sqlite3.connect("")) as store:
        _load(log, store)
        names = [name for (name,) in store.execute("SELECT game FROM lines GROUP BY game ORDER BY min(rowid)")]
        if not names:
            raise InputError(f"{log} holds no finished explanation")
        names.sort(key=lambda name: _game(store, name).number)
        index = (_index_entry(store, name) for name in names)
        chunks = (_stored_chunk(store, name) for name in names)
        save(out, (piece.encode() for piece in page_text(out.stem, "report.js", index, chunks)))


def as_html(explanation: Explanation) -> str:
    view = move_view(explanation)
    chunk = _pack([_encoded({"entries": [move_entry(explanation, 0)], "wins": [], "mistakes": []}), _encoded(view)])
    return "".join(page_text(view["title"], "report.js", [{"title": ""}], [chunk]))


def _load(log: Path, store: sqlite3.Connection) -> None:
    """A move's row holds its entry and its view; a game's row has no ply."""
    store.execute("CREATE TABLE lines (id TEXT PRIMARY KEY, game TEXT, ply INTEGER, facts BLOB, view BLOB)")
    store.execute("CREATE INDEX by_game ON lines (game, ply)")
    for record in read_lines(log):
        if record.get("pending"):
            continue
        try:
            store.execute(
                "INSERT INTO lines VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
                "SET ply = excluded.ply, facts = excluded.facts, view = excluded.view",
                (ascii(record["id"]), json.dumps(record["game_id"]), *_row(record)),
            )
        except (InputError, LookupError, TypeError, ValueError, AttributeError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
            raise InputError(f"{log}: the record {record.get('id')!s:.40} cannot be shown: {cause:.200}") from error


def _row(record: dict[str, Any]) -> tuple[int | None, bytes, bytes | None]:
    if record.get("kind") == "game":
        return None, _encoded(msgspec.structs.asdict(msgspec.convert(record, _Game))), None
    explanation, ply = Explanation.from_record(record), int(record["ply"])
    facts = move_entry(explanation, ply) | {"win": explanation.assessment.get("win")}
    return ply, _encoded(facts), zlib.compress(_encoded(move_view(explanation)), 1)


def _game(store: sqlite3.Connection, name: str) -> _Game:
    found = store.execute("SELECT facts FROM lines WHERE game = ? AND ply IS NULL ORDER BY rowid DESC", (name,))
    row = found.fetchone()
    return _Game(**json.loads(row[0])) if row else _Game(json.loads(name))


def _index_entry(store: sqlite3.Connection, name: str) -> dict[str, Any]:
    game = _game(store, name)
    players = [game.white, game.black] if game.game == "chess" else [game.black, game.white]
    return {
        "title": game.title or game.game_id,
        "players": " \u2013 ".join(filter(None, players)),
        "result": game.result,
        "mistakes": len(game.mistakes),
    }


def _stored_chunk(store: sqlite3.Connection, name: str) -> str:
    def column(which: str) -> Iterator[bytes]:
        query = f"SELECT {which} FROM lines WHERE game = ? AND ply IS NOT NULL ORDER BY ply, rowid"
        return (value for (value,) in store.execute(query, (name,)))

    game, entries = _game(store, name), [json.loads(facts) for facts in column("facts")]
    wins = [(ply, win) for ply, win in enumerate(game.wins) if win is not None]
    if not wins:
        known = (entry for entry in entries if entry["win"] is not None)
        wins = list({e["ply"]: e["win"] if e["mover"] == game.wins_for else 1 - e["win"] for e in known}.items())
    head = {"entries": entries, "wins": wins, "winsFor": game.wins_for, "mistakes": game.mistakes, "moves": game.moves}
    return _pack([_encoded(head)], map(zlib.decompress, column("view")))


def _pack(*groups: Iterable[bytes]) -> str:
    """Lines of JSON, deflated. A browser unpacks only the game that is opened."""
    packer = zlib.compressobj()
    packed = b"".join(packer.compress(line + b"\n") for lines in groups for line in lines) + packer.flush()
    return base64.b64encode(packed).decode()


def _encoded(values: dict[str, Any]) -> bytes:
    return json.dumps(values, separators=(",", ":"), allow_nan=False).encode()
