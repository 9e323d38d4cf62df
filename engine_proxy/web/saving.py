"""What a page saves. The browser gets it as a download, so no file of the user's can be overwritten from here."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from adapters.games.game import game_named
from adapters.games.referee import Outcome
from adapters.records.formats import Heading, Record
from adapters.records.original import Original
from engine_proxy.render.markup import annotate
from engine_proxy.render.picture import as_png
from engine_proxy.web.details import unmapped
from engine_proxy.web.room import Place
from engine_proxy.web.tree import Game, Node
from explain.errors import InputError
from explain.explanation import Explanation
from explain.position import opponent


def saved(place: Place, what: str, *, flipped: bool, scid: bool) -> dict[str, Any]:
    game, node = place
    if what == "game":
        record = _record(game)
        return {
            "ending": f"-studied{record.format.markup_suffix}",
            "content": record.original.saved(_annotated(game, record, scid)),
        }
    if not node.has_map:
        raise InputError("a picture shows a move with its map; go to one, and let the map appear")
    bottom = game_named(node.history.game).look.bottom
    side = opponent(bottom) if bottom and flipped else bottom
    return {"ending": f"-{node.ply}.png", "content": as_png(node.explanations[0], side=side)}


def _record(game: Game) -> Record:
    """A game that came from no file, or that has grown out of a bare position, is written afresh."""
    history = [game.root, *game.main_line()][-1].history
    if game.record and game.record.history() == history:
        return game.record
    kind = game_named(history.game)
    text = kind.referee.write(history, Heading("?", "?", "*"), Outcome(None, "unfinished"), 1)
    return Record(1, game.title, Original(text.encode()), kind.formats[0])


def _annotated(game: Game, record: Record, scid: bool) -> str:
    """With the player's own variations."""
    nodes, explanations = [game.root, *game.main_line()], {}
    first = nodes[-1].ply - nodes[-1].history.ply  # A GUI that sends bare positions leaves only its last.
    for ply, node in enumerate(nodes[first:]):
        moves = sorted(node.children, key=lambda child: child.kind != "game")
        explanations[ply] = [found for child in moves for found in _remarks(child)]
    line = None
    if "analyses" in game.line and not game.is_grading:
        line = {**game.line, **game.heading._asdict(), "game": game.root.history.game}
    return annotate(record, explanations, line, scid=scid)


def _remarks(node: Node) -> Iterator[Explanation]:
    if node.kind == "game" or (node.kind == "candidate" and node.parent and not node.parent.next):
        yield from node.explanations if node.is_explained else ()
    elif node.kind != "candidate" and node.step:
        found = node.explanations[0] if node.is_explained else replace(unmapped(node), reasons=["A variation."])
        own = [node.step.move, *(each.step.move for each in node.line() if each.step)]
        if own[1:] or "move" not in found.assessment:
            found = replace(found, assessment=found.assessment | {"move": {"move": own[0], "line": own}})
        yield found
