"""Explanations as markup in a game record."""

from collections.abc import Mapping, Sequence

from adapters.records.formats import Record
from adapters.records.markup import Marker, Note
from engine_proxy.render.colours import point_colour
from engine_proxy.render.selection import notable_points
from engine_proxy.render.text import headline, label, reasons
from explain.errors import InputError
from explain.explanation import Explanation

_FAINTEST_FILL = 0.05


def annotate(record: Record, explanations: Mapping[int, Sequence[Explanation]], *, scid: bool = True) -> str:
    """The record as SGF or PGN (see `record.format.markup_suffix`), to be saved as UTF-8.

    The keys count the moves played before each position. A position shows the marks of its first explanation, and
    the sentences of all. Without `scid`, PGN leaves out the heat map that only Scid draws.
    """
    last = record.history().ply
    if strays := [ply for ply in explanations if not 0 <= ply <= last]:
        raise InputError(f"{record.label}: there is no position after {strays[0]} moves: the game has {last}")
    return record.annotated({ply: _note(found, scid) for ply, found in explanations.items() if found})


def _note(explanations: Sequence[Explanation], scid: bool) -> Note:
    first = explanations[0]
    return Note(
        sentences=[line for explanation in explanations for line in (*headline(explanation), *reasons(explanation))],
        move=first.move,
        versus=first.versus,
        marks=[Marker(point, first.role(point), label(first, point)) for point in notable_points(first)],
        heat={p: point_colour(first, p) for p, score in first.scores.items() if scid and score >= _FAINTEST_FILL},
    )
