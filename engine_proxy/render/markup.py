"""Explanations and a review's grades as markup in a game record."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from adapters.records.formats import Record
from adapters.records.markup import Drawing, Glyph, Marker, Note, Remark
from engine_proxy.render.colours import point_colour
from engine_proxy.render.selection import notable_points
from engine_proxy.render.summary import summary_lines
from engine_proxy.render.text import headline, label, plain, reasons
from engine_proxy.render.verdict import verdict
from explain.errors import InputError
from explain.evidence import Assessment, Continuation
from explain.explanation import EvaluatorInfo, Explanation
from explain.position import Position

_LINE_PLIES = 8
"""The end of a longer line has hardly been searched."""
_GLYPHS: dict[str, Glyph] = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


def annotate(
    record: Record,
    explanations: Mapping[int, Sequence[Explanation]],
    game: Mapping[str, Any] | None = None,
    *,
    scid: bool = True,
) -> str:
    """The record as SGF or PGN (see `record.format.markup_suffix`), for `record.original.saved`.

    The keys count the moves played before each position. A position shows the marks of its first explanation, and
    the sentences of all. `game`, a review's line in the log, adds the summaries and every fault, and replaces all
    that we wrote before. Without `scid`, PGN leaves out the heat map that only Scid draws.
    """
    history = record.history()
    if strays := [ply for ply in explanations if not 0 <= ply <= history.ply]:
        raise InputError(f"{record.label}: there is no position after {strays[0]} moves: the game has {history.ply}")
    explained = {ply: found for ply, found in explanations.items() if found}
    notes = {ply: Note(_remarks(found, game), _drawing(found[0], scid)) for ply, found in explained.items()}
    if game:
        for ply, position in enumerate(history.positions()):
            notes[ply] = _graded(notes.get(ply, Note()), game, ply, position)
        judge = _credit(game["judge"], game["judge_kind"])
        notes[0] = notes[0]._replace(summary=[*summary_lines(game), judge])
    return record.annotated(notes)


def _drawing(explanation: Explanation, scid: bool) -> Drawing:
    marks = [Marker(point, explanation.role(point), label(explanation, point)) for point in notable_points(explanation)]
    filled = [mark.point for mark in marks if scid]
    return Drawing(explanation.move, explanation.versus, marks, {p: point_colour(explanation, p) for p in filled})


def _remarks(explanations: Sequence[Explanation], game: Mapping[str, Any] | None) -> list[Remark]:
    remarks: list[Remark] = []
    for explanation in explanations:
        title, _, *caveats = headline(explanation)
        told = [*([] if "grade" in explanation.assessment else [title]), *reasons(explanation), *caveats]
        if not game or explanation.evaluator.name != game["judge"]:
            told.append(_credit(explanation.evaluator.name, explanation.evaluator.kind))
        remarks += _judged(explanation.move, explanation.assessment, told)
    return _merged(remarks)


def _graded(note: Note, game: Mapping[str, Any], ply: int, position: Position) -> Note:
    """With what the review found, whether or not the move was explained. Release 0.1.0 graded nothing."""
    assessment = game["analyses"][ply] if ply < len(game.get("analyses", ())) else None
    is_praised = ply in game.get("hard_moves" if note.drawing else "highlights", ())
    if not assessment or not (is_praised or assessment["grade"] in _GLYPHS):
        return note
    move, told = game["moves"][ply], []
    if not any(remark.line[0] == move and remark.glyph for remark in note.remarks):
        judge = EvaluatorInfo(game["judge_kind"], game["judge"])
        told = list(
            map(plain, verdict(Explanation.unmapped(game["game"], position.describe(), move, assessment, judge)))
        )
    remarks = _judged(move, assessment, told, "!" if is_praised else None)
    return note._replace(remarks=_merged([*remarks, *note.remarks]))


def _judged(move: str, assessment: Assessment, told: list[str], praise: Glyph | None = None) -> Iterator[Remark]:
    """The move, and for a fault the better one."""
    glyph = _GLYPHS.get(assessment.get("grade", ""))
    yield Remark(_line(assessment["move"]) if "move" in assessment else [move], told, glyph or praise)
    if glyph and (better := assessment.get("alternative") or assessment.get("rival")):
        yield Remark(_line(better))


def _line(option: Continuation) -> list[str]:
    return option["line"] if "mate_in" in option else option["line"][:_LINE_PLIES]


def _merged(remarks: list[Remark]) -> list[Remark]:
    """One for each move, which says nothing twice."""
    merged: dict[str, Remark] = {}
    for remark in remarks:
        first = merged.get(remark.line[0], remark)
        told = list(dict.fromkeys([*first.sentences, *remark.sentences]))
        line = first.line if first.line[1:] else remark.line
        merged[line[0]] = Remark(line, told, first.glyph or remark.glyph)
    return list(merged.values())


def _credit(name: str, kind: str) -> str:
    surrogate = f"the surrogate network {name}, not by the engine that plays"
    return plain(f"Evaluated by {surrogate if kind == 'surrogate' else name}.")
