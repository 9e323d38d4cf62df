"""What if the board were different? The edits that a map has tried, the player's own, and the agent's answer."""

from contextlib import suppress
from typing import Any, NamedTuple

from adapters.games.game import game_named
from engine_proxy.render.board import Layout
from engine_proxy.render.text import plain
from engine_proxy.render.verdict import verdict
from engine_proxy.web.lines import Lines, cells, with_cells
from engine_proxy.web.tree import for_first
from explain.analysis import Analysis, Option, Scale
from explain.errors import InputError
from explain.explanation import EvaluatorInfo, Explanation, point_names
from explain.position import Colour, Edit, Position

_NAMED_CHANGES = 4


class Supposition(NamedTuple):
    position: Position
    condition: str
    expected: str = ""
    """The move that the map has found for it."""


def edits_by_point(position: Position, move: str, explanation: Explanation | None) -> dict[str, Edit]:
    """The edit that the map has tried, else the plainest that is possible."""
    index = int(position.legal.argmax())
    with suppress(InputError):
        index = position.parse_move(move)
    edits = [*position.edits(index), *position.gentle_edits(index)]
    possible = [edit for edit in edits if edit.position]
    found = {edit.point: edit for edit in [*edits, *reversed(possible)]}
    if explanation:
        groups = [edit for edit in position.group_edits(index) if edit.position]
        by_words = {edit.condition: edit for edit in [*possible, *groups]}
        tried = {point: by_words.get(evidence.get("condition", "")) for point, evidence in explanation.evidence.items()}
        found |= {point: edit for point, edit in tried.items() if edit}
    return found


def touched(position: Position, point: str, move: str, explanation: Explanation | None) -> Supposition:
    if position.ending:
        raise InputError("the game is over in this position; choose a piece or the eraser, and change it by hand")
    if not (edit := edits_by_point(position, move, explanation).get(point)):
        raise InputError("there is no such point")
    if not edit.position:
        raise InputError(f"{point} cannot be changed: {edit.note}")
    found = explanation.evidence.get(point, {}) if explanation else {}
    # Between two moves that it compares, a map only tells which is preferred.
    is_told = explanation and found.get("condition") == edit.condition and ("check" in found or not explanation.versus)
    return Supposition(
        edit.position, edit.condition, choice_after(explanation, point) if explanation and is_told else ""
    )


def choice_after(explanation: Explanation, point: str) -> str:
    """The agent's move after the edit of a point, by the deepest look that the map has had at it."""
    found = explanation.evidence[point]
    if not (check := found.get("check")):
        return found.get("best", "")
    options = map(Option.from_record, (check["move"], check["rival"]))
    return max(options, key=Scale(explanation.assessment["lead_unit"]).worth).line[0]


def set_up(position: Position, board: str, to_move: Colour) -> Position:
    """`board` has one letter for each point. Raises InputError if no agent could be asked about it."""
    editor, described = game_named(position.game).editor, position.describe()
    if len(board) != len(cells(described)) or not {*board} <= {".", *editor.men()}:
        raise InputError("this is not a board of this game")
    if (board, to_move) == (cells(described), position.mover):
        return position
    return editor.history(with_cells(described, board) | {"to_move": to_move}).position()


def condition(position: Position, board: str, to_move: Colour) -> str:
    """How the board differs from the position, as the start of a sentence."""
    described, men = position.describe(), game_named(position.game).editor.men()
    told = [
        f"without the {men[old]} on {point}" if new == "." else f"with a {men.get(new, new)} on {point}"
        for point, old, new in zip(point_names(described), cells(described), board, strict=False)
        if old != new
    ]
    told = told if len(told) <= _NAMED_CHANGES else [f"with {len(told)} points changed"]
    turn = [f"with {game_named(position.game).side(to_move)} to move"] if to_move != position.mover else []
    words = ", ".join([*told, *turn])
    return words[:1].upper() + words[1:]


def answer(asked: Supposition, move: str, analysis: Analysis, judge: EvaluatorInfo) -> dict[str, Any]:
    """What the agent would play, and what has become of `move`."""
    position, best, lines = asked.position, analysis.best, Lines(asked.position)
    described, game = position.describe(), game_named(position.game)
    # Between moves that are about as good, a search must not seem to contradict the map's sentence.
    for option in (analysis.move, analysis.versus):
        if option and option.line[0] == asked.expected and analysis.scale.severity(option, analysis.best) < 0.5:
            best = option
    lines.add("Its line", best.line)
    told = [f"{game.side(position.mover)} would play {game.look.line(described, best.line[:1])}."]
    if analysis.move.line[0] == move != best.line[0]:
        lines.add("The move", analysis.move.line)
        shown = analysis._replace(versus=None, other=best if best is not analysis.best else analysis.other)
        told += verdict(Explanation.unmapped(game.name, described, move, shown.as_assessment(), judge))
    return {
        "mark": Layout(game.name, described).move(best.line[0]),
        "isLegal": analysis.move.line[0] == move,
        "sentences": [lines.sentence(plain(sentence)) for sentence in told],
        "lines": lines.as_data(),
        **for_first(position, best.win, best.lead),
    }
