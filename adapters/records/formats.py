"""A format of game records, and one game of a file."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, TextIO

from adapters.records.history import History
from adapters.records.markup import Note
from adapters.records.original import Original
from adapters.support.files import WESTERN, errors_about
from explain.errors import InputError

Line = int | Literal["longest"]
"""A way through a game's branches. They are counted from 1, in the order of the file."""


class Heading(NamedTuple):
    black: str | None = None
    white: str | None = None
    result: str | None = None


class Format(NamedTuple):
    suffix: str
    split: Callable[[TextIO], Iterator[str]]
    parse: Callable[[str], History]
    signature: str
    """A pattern that marks the format in a file whose name does not."""
    markup_suffix: str
    """The ending of a file that holds what `annotate` gives."""
    annotate: Callable[[str, Mapping[int, Note]], str]
    heading: Callable[[str], Heading] = lambda _: Heading()
    encodings: Callable[[bytes], Sequence[str]] = lambda _: WESTERN
    resembles: Callable[[str], bool] = lambda _: False
    """Whether text that is given in place of a file's name is itself such a record."""

    start: Callable[[str], int | None] = lambda _: 0
    """Where the game begins in a piece that `split` gave. None if the piece is only a title."""
    notices: Callable[[str, bool], Iterable[str]] = lambda _, __: ()
    """What had to be assumed in reading a game. The flag says that the user has chosen its line."""
    with_main_line: Callable[[str, Line], str] | None = None
    """The game with another of its branches as the main line."""
    as_utf_8: Callable[[str], str] = lambda text: text
    """An annotated game that says what it is saved as, unless it already names an encoding."""
    reads_letters: bool = False
    """Whether its moves may be written beyond ASCII."""
    from_object: Callable[[Any], str | None] = lambda _: None
    """A board or a game of a well-known library, as such a record."""

    @property
    def name(self) -> str:
        return self.suffix[1:].upper()


@dataclass(frozen=True)
class Record:
    """One game of a file, not yet parsed."""

    number: int
    """Counted from 1."""
    label: str
    """Names the game in messages."""
    original: Original
    format: Format
    line: Line | None = None
    is_text: bool = False
    """Whether its whole text was given in place of a file."""

    @cached_property
    def text(self) -> str:
        return self._followed(self.original.readable())

    def history(self) -> History:
        """Raises InputError if this game is damaged. The file's other games can still be read."""
        with errors_about(self.label):
            history = self.format.parse(self.text)
        for notice in self._notices:
            warn_once(f"{self.label}: {notice}")
        return history

    def heading(self) -> Heading:
        return self.format.heading(self.original.readable())

    def annotated(self, notes: Mapping[int, Note]) -> str:
        """The game with notes added, each keyed by the number of moves played before its position."""
        notes = {ply: note.reworded(self.original.exact) for ply, note in notes.items()}
        with errors_about(self.label):
            if self.format.reads_letters and self.original.is_disguised:
                text = self.original.exact(self.format.annotate(self.original.readable(), notes))
            else:
                text = self.format.annotate(self._followed(self.original.exact()), notes)
        return self.format.as_utf_8(text) if self.original.encoding == "utf_8" else text

    @cached_property
    def _notices(self) -> list[str]:
        return list(self.format.notices(self.text, self.line is not None))

    def _followed(self, text: str) -> str:
        if self.line is None or self.line == 1:
            return text
        if not self.format.with_main_line:
            raise InputError(f"--line chooses among the branches of an SGF game, and this is {self.format.name}")
        return self.format.with_main_line(text, self.line)


@lru_cache(maxsize=4096)
def warn_once(text: str) -> None:
    logging.getLogger(__name__).warning(text)
