"""The text between the moves of a PGN game's main line."""

import re
from dataclasses import dataclass, field

from adapters.records.pgn import TOKEN, is_move
from adapters.records.text import tokens

_MOVE_GLYPH = re.compile(r"\$[1-6]\Z|[^$;%]*[!?]")


@dataclass
class Slot:
    """What follows one move, or stands before the first."""

    start: int
    """Where a new glyph or comment goes: after the move and its glyphs."""
    end: int
    """Where a new variation goes: after all else."""
    is_after_move: bool = True
    glyphs: list[re.Match[str]] = field(default_factory=list)
    """Those that judge the move. One may be a part of the move's own word."""
    comments: list[re.Match[str]] = field(default_factory=list)
    variations: list[list[re.Match[str]]] = field(default_factory=list)


def slots_of(text: str, plies: int) -> list[Slot]:
    """One more than there are moves. A title may follow a mate with no result between."""
    slots, started, adjoining = [Slot(len(text), len(text), is_after_move=False)], False, False
    for token, depth in tokens(TOKEN, text):
        kind, slot = token.lastgroup, slots[-1]
        if kind == "tag" and not started:
            slot.comments.clear()
            continue
        if kind != "comment" and not started:
            slot.start, started = token.start(), True
        if (kind == "result" and not depth) or (
            len(slots) > plies and not depth and kind == "word" and is_move(token[0])
        ):
            break
        if depth > 0 or kind == "bracket":
            if token[0] == "(" and depth == 1:
                slot.variations.append([])
            slot.variations[-1].append(token)
            slot.end, adjoining = token.end(), False
        elif token[0].startswith("{"):
            slot.comments.append(token)
            slot.end, adjoining = token.end(), False
        elif kind != "number" and not token[0].startswith((";", "%")):
            if kind == "word" and is_move(token[0]):
                slots.append(slot := Slot(0, 0))
                adjoining = True
            if _MOVE_GLYPH.match(token[0]):
                slot.glyphs.append(token)
            slot.start, slot.end = token.end() if adjoining else slot.start, token.end()
    return slots
