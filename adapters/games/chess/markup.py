"""Adds square tags, arrows and comments to a PGN game."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from adapters.games.chess.fen import board_of, parse_fen
from adapters.games.chess.pgn import TOKEN, is_move
from adapters.records.markup import Note, Splice, spliced
from adapters.records.text import tokens
from explain.evidence import Role

# The nearest of the four colours that readers know to those of the pictures.
_COLOURS: dict[Role, str] = {"for": "Y", "against": "B", "open": "G", "threat": "R", "required": "G", "line": "G"}
_LIST_TAG = re.compile(r"\[%(csl|cal)\s+((?:[A-Z](?:[a-h][1-8]){1,2}[\s,]*)+)\]")


@dataclass
class _Slot:
    """The text between two moves of the main line."""

    start: int
    """Where a new comment goes: after the move and its glyphs, before any variation."""
    comments: list[re.Match[str]] = field(default_factory=list)


def annotate_pgn(text: str, notes: Mapping[int, Note]) -> str:
    """Tags show on the position after a move, so a note goes with the move before the one that it explains."""
    slots = _slots(text)
    splices = [splice for ply, note in notes.items() for splice in _additions(slots[ply], note)]
    return spliced(text, splices).strip() + "\n\n"


def annotate_fen(text: str, notes: Mapping[int, Note]) -> str:
    import chess.pgn

    return annotate_pgn(str(chess.pgn.Game.from_board(board_of(parse_fen(text)))), notes)


def _slots(text: str) -> list[_Slot]:
    slots, started, adjoining = [_Slot(len(text))], False, False
    for token, depth in tokens(TOKEN, text):
        kind = token.lastgroup
        if kind == "tag" and not started:
            slots[0].comments.clear()
            continue
        if kind != "comment" and not started:
            slots[0].start, started = token.start(), True
        if depth > 0 or kind == "number":
            adjoining = False
        elif kind == "result":
            break
        elif kind == "word" and is_move(token[0]):
            slots.append(_Slot(token.end()))
            adjoining = True
        elif token[0].startswith("{"):
            slots[-1].comments.append(token)
        elif adjoining and not token[0].startswith((";", "%")):
            slots[-1].start = token.end()
    return slots


def _additions(slot: _Slot, note: Note) -> list[Splice]:
    """Most readers take one tag of each kind, so the record's own tags and the note's become one list."""
    arrows = [("G", note.move), *([("R", note.versus)] if note.versus else [])]
    ours = {
        "csl": {mark.point: _COLOURS[mark.role] for mark in note.marks},
        "cal": {move[:4]: colour for colour, move in arrows},
    }
    lists: dict[str, dict[str, str]] = {"csl": {}, "cal": {}}
    for comment in slot.comments:
        for name, entries in _LIST_TAG.findall(comment[0]):
            lists[name] |= {squares: colour for colour, squares in re.findall("([A-Z])([a-h1-8]+)", entries)}
    tags = []
    for name, own in lists.items():
        if merged := own | ours[name] | own:
            tags.append(f"[%{name} {','.join(colour + squares for squares, colour in merged.items())}]")
    tags += [f"[%draw full,{square},{colour}]" for square, colour in note.heat.items()]
    if note.heat:
        tags.append(f"[%draw arrow,{note.move[:2]},{note.move[2:4]},green]")
    sentences = (sentence if sentence.endswith(".") else f"{sentence}." for sentence in note.sentences)
    added = " ".join([" ".join(sentences).replace("[%", "[ %").replace("}", ")"), *tags])

    if not slot.comments:
        return [Splice(slot.start, slot.start, f" {{ {added} }} ")]
    kept = [_LIST_TAG.sub("", comment[0]) for comment in slot.comments]
    kept[0] = f"{kept[0][:-1].rstrip()} {added} }}"
    return [Splice(*comment.span(), new) for comment, new in zip(slot.comments, kept, strict=True)]
