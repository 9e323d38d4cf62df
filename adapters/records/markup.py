"""What is added to a game record. It is spliced into the record's own text, so all else stays as it was.

Each addition carries a fingerprint, by which it is replaced later. Once the user has changed it, it is theirs.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, Self
from zlib import crc32

from explain.evidence import Role

Glyph = Literal["!", "?!", "?", "??"]

FIRST_RELEASE_HEADLINE = r"Why (?:Black|White) (?P<move>\w+) \([a-z' ]+\)(?: versus (?P<versus>\w+))?, method [\w-]+"
"""Release 0.1.0 left no fingerprints, but began each comment so."""


class Marker(NamedTuple):
    point: str
    role: Role
    label: str


class Remark(NamedTuple):
    """On one move, which need not be the one that was played."""

    line: Sequence[str]
    """The move, and what follows from it."""
    sentences: Sequence[str] = ()
    glyph: Glyph | None = None


class Drawing(NamedTuple):
    move: str
    versus: str | None
    marks: Sequence[Marker]
    """The few points that matter."""
    heat: dict[str, str]
    """`#rrggbb` by point, for readers that can fill one with any colour."""


class Note(NamedTuple):
    """Markup for one position and the moves from it. It replaces what an earlier note put there."""

    remarks: Sequence[Remark] = ()
    drawing: Drawing | None = None
    summary: Sequence[str] = ()

    @property
    def sentences(self) -> list[str]:
        return [*self.summary, *(sentence for remark in self.remarks for sentence in remark.sentences)]

    def reworded(self, change: Callable[[str], str]) -> Self:
        remarks = [remark._replace(sentences=list(map(change, remark.sentences))) for remark in self.remarks]
        return self._replace(remarks=remarks, summary=list(map(change, self.summary)))


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Insertions at one place keep their order."""
    pieces, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def fingerprint(text: str) -> str:
    """It outlasts other programs' line breaks and encodings."""
    words = re.findall("[!-~]+", text)
    return f"{len(words)}-{crc32(' '.join(words).encode()):08x}"


def without(text: str, wanted: str) -> str:
    """Less the passage with this fingerprint, if it is still there."""
    words = list(re.finditer("[!-~]+", text))
    count = int(stated[1]) if (stated := re.match("([0-9]{1,4})-", wanted)) else 0
    for first, last in reversed(list(zip(words, words[count - 1 :], strict=False)) if count else []):
        if fingerprint(text[first.start() : last.end()]) == wanted:
            before, after = text[: first.start()], text[last.end() :]
            return before + after.lstrip() if after.strip() else before.rstrip() + after
    return text
