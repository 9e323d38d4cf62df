"""Adds glyphs, comments, variations, square tags and arrows to a PGN game."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from adapters.records.markup import FIRST_RELEASE_HEADLINE, Note, Remark, Splice, fingerprint, spliced, without
from adapters.records.pgn import TOKEN
from adapters.records.pgn_slots import Slot, slots_of
from explain.evidence import Role

# The nearest of the four colours that readers know to those of the pictures.
_COLOURS: dict[Role, str] = {"for": "Y", "against": "B", "open": "G", "threat": "R"}
_NAGS = {"!": "$1", "?": "$2", "??": "$4", "?!": "$6"}
_LIST_TAG = re.compile(r" ?\[%(csl|cal)\s+((?:[A-Z](?:[a-i][0-9]){1,2}[\s,]*)+)\]")
_ENTRY = re.compile("[A-Z][a-i0-9]+")
_STAMP = re.compile(r"\s?\[%proxy\s+(move|board|line),([^\]]*)\]")
"""Lists what is ours: the fingerprint of the words, then any glyph, squares and arrows."""
_FIRST_RELEASE = re.compile(
    rf"\s{FIRST_RELEASE_HEADLINE}\.\s[^\[]*+(?P<lists>(?:\[%c[sa]l[^\]]*\]\s*)++)(?P<heat>(?:\[%draw[^\]]*\]\s*)*+)"
)


def annotate(
    text: str, notes: Mapping[int, Note], moves: Sequence[str], written: Callable[[int, Sequence[str]], list[str]]
) -> str:
    """`written` gives each move of a line that starts at a ply, with its number.

    Words follow their move. Tags show on the position after a move, so they go with the move before.
    """
    text = spliced(
        text, (cut for ply, slot in enumerate(slots_of(text, len(moves))) for cut in _removals(slot, ply, notes))
    )
    slots = slots_of(text, len(moves))
    splices = list(_additions(slots[0], None, notes.get(0), is_last=not moves))
    for ply, move in enumerate(moves):
        remarks, slot = notes.get(ply, Note()).remarks, slots[ply + 1]
        played = next((remark for remark in remarks if remark.line[0] == move), None)
        splices += _additions(slot, played, notes.get(ply + 1), is_last=ply + 1 == len(moves))
        others = (_variation(written(ply, each.line), each) for each in remarks if each is not played)
        splices += [Splice(slot.end, slot.end, variation) for variation in others]
    newline = next((each for each in ("\r\n", "\r") if each in text), "\n")
    return spliced(text, splices) + newline * next(n for n in range(3) if (text + newline * n).endswith(newline * 2))


def _additions(slot: Slot, played: Remark | None, note: Note | None, *, is_last: bool) -> Iterator[Splice]:
    """For the move that was just played, and for the position after it."""
    added, kept = [], [comment[0] for comment in slot.comments]
    if played:
        nags = [_NAGS[played.glyph]] if played.glyph and not slot.glyphs else []
        yield from (Splice(slot.start, slot.start, f" {nag}") for nag in nags)
        added += _stamped("move", _prose(played.sentences), nags)
    if note:
        words, ours = _prose(note.sentences if is_last else note.summary), list[str]()
        if drawing := note.drawing:
            squares = [_COLOURS[mark.role] + mark.point for mark in drawing.marks if mark.role in _COLOURS]
            arrows = [colour + move[:4] for colour, move in (("G", drawing.move), ("R", drawing.versus)) if move]
            lists, ours = _merged_lists(kept, {"csl": squares, "cal": arrows})
            added, kept = added + lists, [_LIST_TAG.sub("", comment) for comment in kept]
            words += [f"[%draw full,{square},{colour}]" for square, colour in drawing.heat.items()]
            words += [f"[%draw arrow,{drawing.move[:2]},{drawing.move[2:4]},green]"] if drawing.heat else []
        added += _stamped("board", words, ours)
    if added and not kept:
        comment = f"{{ {' '.join(added)} }}"
        yield Splice(slot.start, slot.start, f" {comment}" if slot.is_after_move else f"{comment} ")
    elif added:
        own = kept[0][:-1].rstrip()
        kept[0] = f"{own} {' '.join(added)}{kept[0][len(own) :]}"
        yield from (Splice(*comment.span(), new) for comment, new in zip(slot.comments, kept, strict=True))


def _merged_lists(comments: list[str], wanted: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    """Most readers take one tag of each kind, so the record's own and ours become one. Also gives those added."""
    tags, ours = [], []
    for name, entries in wanted.items():
        found = (listed for comment in comments for kind, listed in _LIST_TAG.findall(comment) if kind == name)
        merged = {entry[1:]: entry for entry in _ENTRY.findall(",".join(found))}
        for entry in entries:
            if entry[1:] not in merged:
                merged[entry[1:]] = entry
                ours.append(entry)
        if merged:
            tags.append(f"[%{name} {','.join(merged.values())}]")
    return tags, ours


def _variation(moves: list[str], remark: Remark) -> str:
    first, rest = "".join(moves[:1]), " ".join(moves[1:])
    glyph = f" {_NAGS[remark.glyph]}" if remark.glyph else ""
    words = " ".join(_prose(remark.sentences))
    if rest and (words or glyph) and "..." not in first:
        rest = f"{first.partition('.')[0]}...{rest}"
    text = f"{first}{glyph}{words and f' {{ {words} }}'} {rest}".strip()
    return f" ({text} {{ [%proxy line,{_line_fingerprint(TOKEN.finditer(text))}] }})"


def _line_fingerprint(items: Iterable[re.Match[str]]) -> str:
    words = (_STAMP.sub("", item[0]).strip("{}") for item in items if item.lastgroup != "number")
    return fingerprint(" ".join(words))


def _prose(sentences: Sequence[str]) -> list[str]:
    ended = (sentence if sentence.endswith((".", "!", "?")) else f"{sentence}." for sentence in sentences)
    return [sentence.replace("[%", "[ %").replace("}", ")") for sentence in ended]


def _stamped(kind: str, words: list[str], items: list[str]) -> list[str]:
    return (
        [*words, f"[%proxy {','.join([kind, fingerprint(' '.join(words)), *map(_listed, items)])}]"]
        if words or items
        else []
    )


def _listed(item: str) -> str:
    """In a form that no search takes for the glyph or the square itself."""
    return item.lower().replace("$", "nag")


def _removals(slot: Slot, ply: int, notes: Mapping[int, Note]) -> Iterator[Splice]:
    """Of what earlier notes put where these notes go. `ply` moves have been played."""
    kinds = [kind for kind, home in (("move", ply - 1), ("board", ply)) if home in notes]
    stamps = [(kind, *re.findall(r"[^,\s]+", items), "") for c in slot.comments for kind, items in _STAMP.findall(c[0])]
    stamps = [stamp for stamp in stamps if stamp[0] in kinds]
    ours = {item for stamp in stamps for item in stamp}
    yield from (_cut(glyph, glyph) for glyph in slot.glyphs if _listed(glyph[0]) in ours)
    for comment in slot.comments:
        text = _STAMP.sub(lambda stamp: "" if stamp[1] in kinds else stamp[0], comment[0][1:-1])
        text = _without_entries(_without_first_release(text) if "board" in kinds else text, ours)
        for stamp in stamps:
            text = without(text, stamp[1])
        if text != comment[0][1:-1]:
            yield Splice(*comment.span(), f"{{{text}}}") if text.strip() else _cut(comment, comment)
    for items in slot.variations if "move" in kinds else ():
        stamps = [stamp for item in items for stamp in _STAMP.findall(item[0])]
        if stamps and stamps == [("line", _line_fingerprint(items[1:-1]))]:
            yield _cut(items[0], items[-1])


def _without_entries(comment: str, unwanted: set[str]) -> str:
    def thinned(tag: re.Match[str]) -> str:
        entries = _ENTRY.findall(tag[2])
        kept = [entry for entry in entries if _listed(entry) not in unwanted]
        return tag[0] if kept == entries else f" [%{tag[1]} {','.join(kept)}]" if kept else ""

    return _LIST_TAG.sub(thinned, comment)


def _without_first_release(comment: str) -> str:
    """It merged its squares with the user's, and only its heat map tells them apart."""
    drawn: set[str] = set()
    for old in _FIRST_RELEASE.finditer(comment):
        drawn |= {f"G{old['move'][:4]}", f"R{(old['versus'] or '')[:4]}"}
        drawn |= {entry for entry in _ENTRY.findall(old["lists"]) if f"full,{entry[1:]}," in old["heat"]}
    return _without_entries(_FIRST_RELEASE.sub(r" \g<lists>", comment), set(map(_listed, drawn)))


def _cut(first: re.Match[str], last: re.Match[str]) -> Splice:
    """With the space that came with it."""
    text, start, end = first.string, first.start(), last.end()
    if text[start - 1 : start] == " " and text[end : end + 1].isspace():
        return Splice(start - 1, end)
    return Splice(start, end + (text[end : end + 1] == " " and not text[start - 1 : start].strip()))
