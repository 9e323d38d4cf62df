"""A format of game records, and one game of a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TextIO

from adapters.records.history import History
from adapters.records.markup import Note
from adapters.support.files import WESTERN, errors_about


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
    text: str
    format: Format

    def history(self) -> History:
        """Raises InputError if this game is damaged. The file's other games can still be read."""
        with errors_about(self.label):
            return self.format.parse(self.text)

    def heading(self) -> Heading:
        return self.format.heading(self.text)

    def annotated(self, notes: Mapping[int, Note]) -> str:
        """The game with notes added, each keyed by the number of moves played before its position."""
        with errors_about(self.label):
            return self.format.annotate(self.text, notes)
