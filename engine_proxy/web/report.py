"""Self-contained pages: the report of a log, and the page of one explanation."""

import base64
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from adapters.support.files import refuse_overwriting, save
from engine_proxy.render.text import headline
from engine_proxy.service.ids import digest
from engine_proxy.service.log import Line, pending_notice, warn_of_damage, warn_of_pending
from engine_proxy.service.log_index import LogIndex
from engine_proxy.web.details import node_detail
from engine_proxy.web.logged import heading_of, rebuilt
from engine_proxy.web.opponents import join_opponents
from engine_proxy.web.page import page_text
from engine_proxy.web.tree import Game, Node
from engine_proxy.web.views import game_entry, game_head, node_entry
from explain.errors import InputError
from explain.explanation import Explanation


def write_report(log: Path, out: Path) -> None:
    """Holds one game in memory at a time."""
    refuse_overwriting(out, log)
    with closing(LogIndex(log)) as index:
        if index.catch_up().strip():
            index.damaged.append(index.lines_read + 1)
        for number in index.damaged:
            warn_of_damage(log, number)
        join_opponents(index)
        games, pending = sorted(index.games(), key=lambda key: _number(index, key)), index.count_pending()
        if not games:
            raise InputError(
                f"{log} holds no finished explanation" + f"; {pending_notice(log, pending)}" * bool(pending)
            )
        warn_of_pending(log, pending)
        entries, chunks = (_entry(index, key) for key in games), (_chunk(index, key) for key in games)
        save(out, (piece.encode(errors="replace") for piece in page_text(out.stem, "report", entries, chunks)))


def as_html(explanation: Explanation) -> str:
    """The board is the one before the move, as in a picture."""
    game, (node,) = rebuilt("move", {}, [(-1, explanation)])  # Its number is not known.
    node.kind = "candidate"
    entry = game_entry(game.id, "", game.heading, explanation.game)
    return "".join(page_text(headline(explanation)[0], "report", [entry], [_packed(game, [node])]))


@contextmanager
def _showing(index: LogIndex, record: Line) -> Iterator[None]:
    try:
        yield
    except (InputError, LookupError, TypeError, ValueError, AttributeError, msgspec.MsgspecError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{index.path}: the record {record['id']!s:.40} cannot be shown: {cause:.200}") from error


def _number(index: LogIndex, key: str) -> int:
    """A match's games end in any order."""
    with _showing(index, record := next(index.of_game(key))):
        return int(record.get("number", 0))


def _entry(index: LogIndex, key: str) -> dict[str, Any]:
    """Its id stays the same however the log grows, and so do the addresses of its moves."""
    with _showing(index, record := next(index.of_game(key))):
        title = str(record.get("title") or record["game_id"])
        return game_entry(digest(key)[:8], title, heading_of(record), record["game"])


def _chunk(index: LogIndex, key: str) -> str:
    line: Line = {}
    explained = []
    for record in index.of_game(key):
        with _showing(index, record):
            if record.get("kind") == "game":
                line = record
            else:
                explained.append((int(record["ply"]), Explanation.from_record(record)))
    with _showing(index, line or record):
        return _packed(*rebuilt(digest(key)[:8], line, explained))


def _packed(game: Game, explained: list[Node]) -> str:
    """Lines of JSON, deflated: the game, then each move's details. A browser unpacks only the game that it opens."""
    head = game_head(game) | {"nodes": list(map(node_entry, game.nodes)), "explained": [node.id for node in explained]}
    lines, packer = chain([head], (node_detail(node, is_served=False) for node in game.nodes)), zlib.compressobj()
    packed = b"".join(packer.compress(msgspec.json.encode(line) + b"\n") for line in lines) + packer.flush()
    for node in game.nodes:
        node.children.clear()  # Without circles, the memory is freed at once.
    return base64.b64encode(packed).decode()
