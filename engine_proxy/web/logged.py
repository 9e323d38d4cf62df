"""Rebuilds a game from its lines in a log. Those of a proxy, and some of release 0.1.0, hold only explained moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from adapters.games.game import game_named
from adapters.records.formats import Heading
from adapters.records.history import History
from engine_proxy.web.lines import cells, with_cells
from engine_proxy.web.tree import Game, Kind, Node, Step
from explain.errors import InputError
from explain.explanation import EvaluatorInfo, Explanation, point_names

Explained = Sequence[tuple[int, Explanation]]
"""Each with the number of moves before it, in that order."""


def heading_of(line: Mapping[str, Any]) -> Heading:
    return Heading(*(None if line.get(name) is None else str(line[name]) for name in Heading._fields))


def rebuilt(identity: str, line: Mapping[str, Any], explained: Explained) -> tuple[Game, list[Node]]:
    """Also gives the node of each explanation. `line` is the one about the whole game, or else empty."""
    game = _whole(identity, line, explained)
    if not game:
        kind = game_named(explained[0][1].game if explained else line["game"])
        game = Game(identity, "", kind.editor.history(explained[0][1].position) if explained else kind.start)
        game.root.ply = explained[0][0] if explained else 0
    game.change(line=line, heading=heading_of(line))
    nodes = [_filed(game, ply, explanation) for ply, explanation in explained]
    _take_values(game, line)
    return game, nodes


def _whole(identity: str, line: Mapping[str, Any], explained: Explained) -> Game | None:
    for first, played in _readings(line, explained):
        with suppress(InputError):
            history = played()
            game = Game(identity, "", history.at(0))
            game.root.ply = first
            game.reach(history, "game")
            nodes = {node.ply: node for node in (game.root, *game.main_line())}
            if all(ply in nodes and _is_at(nodes[ply], explanation) for ply, explanation in explained):
                return game
    return None


def _readings(line: Mapping[str, Any], explained: Explained) -> Iterator[tuple[int, Callable[[], History]]]:
    """The games that a line may mean, each with the number of moves that come before its start."""
    if "game" not in line:
        return
    kind, moves = game_named(line["game"]), line.get("moves", [])
    if "history" in line:
        yield 0, lambda: kind.start.from_stored(line["history"])
    if "record" in line:
        yield 0, lambda: kind.formats[0].parse(line["record"])
    if not explained:
        yield 0, lambda: _after(kind.start, moves)
        return
    ply, position = explained[0][0], explained[0][1].position
    yield 0, lambda: _after(kind.editor.beginning(position), moves)
    # Where a move only adds a man, those that no move has added were there from the start.
    own = "".join(
        "." if point in moves[:ply] else man for point, man in zip(point_names(position), cells(position), strict=True)
    )
    start = with_cells(position, own) | {"to_move": next(iter(line.get("movers", ())), kind.first)}
    yield 0, lambda: _after(kind.editor.history(start), moves)
    yield ply, lambda: _after(kind.editor.history(position), moves[ply:])


def _after(start: History, moves: Sequence[str]) -> History:
    return reduce(lambda history, move: history.then(move), moves, start)


def _is_at(node: Node, explanation: Explanation) -> bool:
    position = node.position.describe()
    return cells(position) == cells(explanation.position) and position["to_move"] == explanation.position["to_move"]


def _filed(game: Game, ply: int, explanation: Explanation) -> Node:
    parent = [node for node in (game.root, *game.main_line()) if node.ply <= ply][-1]
    is_played = explanation.chosen_by in ("played", "engine") and not parent.child("game")
    kind: Kind = "game" if is_played else "undone" if explanation.chosen_by in ("played", "engine") else "candidate"
    if parent.ply == ply and _is_at(parent, explanation):
        node = game.play(parent, explanation.move, kind)
    else:
        before = game_named(explanation.game).editor.history(explanation.position)
        position = before.position()
        found = game.find(before.then(explanation.move))
        after = position.play(position.parse_move(explanation.move))
        node = (
            found
            if found and found.ply == ply + 1
            else game.add(parent, Step(before, position, explanation.move), kind, after)
        )
        node.ply = ply + 1
    if node.kind == "candidate":
        node.kind = kind
    node.explain(explanation, final=True)
    return node


def _take_values(game: Game, line: Mapping[str, Any]) -> None:
    def listed(name: str, index: int) -> Any:
        values = line.get(name) or ()
        return values[index] if 0 <= index < len(values) else None

    judge = EvaluatorInfo(
        line.get("judge_kind", "engine"), line.get("judge", ""), temperature=line.get("temperature", 1)
    )
    is_reversed = line.get("wins_for") not in (None, game_named(game.root.history.game).first)
    for node in (game.root, *game.main_line()):
        if node.step and (assessment := listed("analyses", node.ply - 1)):
            node.assess(assessment, judge)
        elif node.step and node.ply - 1 in line.get("mistakes", ()) and "termination" not in line:
            node.assessment = node.assessment | {"grade": "mistake"}  # Release 0.1.0 had no other grade.
            node.assessment["best"] = listed("best", node.ply - 1) or node.assessment.get("best", node.step.move)
        if "wins" in line:
            win, lead = listed("wins", node.ply), listed("leads", node.ply)
            node.win = None if win is None else 1 - float(win) if is_reversed else float(win)
            node.lead = None if lead is None else -float(lead) if is_reversed else float(lead)
