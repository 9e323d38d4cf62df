"""Lines of play as the page plays them out, and sentences cut up so that their moves and points can be pointed at."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from adapters.games.game import game_named
from explain.errors import InputError
from explain.explanation import point_names
from explain.position import Position, opponent

_PLIES = 12
"""The end of a longer line has hardly been searched."""
_WORD = re.compile(r"((?:\d+\.{1,3})?(?:[-+=](?=\w[-+=]\d))?[^\W_](?:(?:[\w=-]|\+(?=\d))*\w)?[+#]?)")
_NUMBER = re.compile(r"^\d+\.+")
_WHERE = re.compile(r"\b(on|around|(stones?|group) at) $")
"""What follows is a point, even if a move has the same name."""
POINT = re.compile(r"[A-Za-z]\d+")


def cells(position: Mapping[str, Any]) -> str:
    return "".join(position["board"])


def with_cells(position: Mapping[str, Any], board: str) -> dict[str, Any]:
    width = len(position["columns"])
    return {**position, "board": [board[start : start + width] for start in range(0, len(board), width)]}


def changes(before: str, after: str) -> dict[int, str]:
    return {index: new for index, (old, new) in enumerate(zip(before, after, strict=True)) if old != new}


class _Ply(NamedTuple):
    move: str
    name: str
    position: Position
    described: Mapping[str, Any]


class Lines:
    """All of them start in one position."""

    def __init__(self, position: Position) -> None:
        self._game, self._start = game_named(position.game), _Ply("", "", position, position.describe())
        self._contents = dict(zip(point_names(self._start.described), cells(self._start.described), strict=True))
        self._lines: list[list[_Ply]] = []
        self._labels: list[str] = []

    def add(self, label: str, moves: Iterable[str]) -> None:
        """As far as the moves are legal."""
        line = [self._start]
        for move in moves:
            if len(line) > _PLIES or not (ply := self._played(line[-1], move)):
                break
            line.append(ply)
        if line[1:]:
            self._lines.append(line)
            self._labels.append(label)

    def as_data(self) -> list[dict[str, Any]]:
        """Those without a label were only met in a sentence."""

        def plies(line: list[_Ply]) -> Iterator[list[object]]:
            for before, ply in pairwise(line):
                yield [ply.move, ply.name, changes(cells(before.described), cells(ply.described))]

        return [
            {"label": label, "plies": list(plies(line))} for label, line in zip(self._labels, self._lines, strict=True)
        ]

    def sentence(self, text: str, others: Iterable[str] = ()) -> dict[str, Any]:
        """Its points are those that it names, alone or in a move, and the `others`."""
        points = dict.fromkeys(point for point in (*POINT.findall(text), *others) if point in self._contents)
        return {"parts": self._cut(text), "points": list(points)}

    def _cut(self, sentence: str) -> list[str | tuple[str, int, int]]:
        """Text, and each move with its line and the number of plies of it that lead up to there."""
        parts: list[str | tuple[str, int, int]] = []
        place = None
        for index, piece in enumerate(pieces := _WORD.split(sentence)):
            if index % 2:
                may_be_move = (POINT.search(piece) or re.search(r"-|[+=]\d", piece)) and not _WHERE.search(
                    "".join(pieces[:index])
                )
                place = self._place(piece, place) if may_be_move else None
            elif piece.strip():
                place = None
            if index % 2 and place:
                parts.append((piece, *place))
            elif parts and isinstance(parts[-1], str):
                parts[-1] += piece
            else:
                parts.append(piece)
        return parts

    def _place(self, word: str, previous: tuple[int, int] | None) -> tuple[int, int] | None:
        if previous:
            number, length = previous
            line = self._lines[number]
            if line[length + 1 :] and _is_named(line[length + 1], word):
                return number, length + 1
            if place := self._branch(line[: length + 1], word):
                return place
        if self._contents.get(word, ".") != ".":
            return None
        for length in range(1, 3 if word in self._contents else _PLIES + 1):
            for number, line in enumerate(self._lines):
                if line[length:] and line[length].name == word:
                    return number, length
        if word in self._contents or not self._lines:  # A bare point need not be a move.
            return None
        own = self._lines[0][:2]
        return self._branch(own, word) or self._branch(own[:1], word) or self._branch(self._unanswered(own), word)

    def _unanswered(self, line: Sequence[_Ply]) -> list[_Ply]:
        """As if the opponent passed, which is how a threat is told."""
        last = line[-1]
        with suppress(InputError):
            position = self._game.editor.history(
                {**last.described, "to_move": opponent(last.position.mover)}
            ).position()
            last = last._replace(position=position, described=position.describe())
        return [*line[:-1], last]

    def _branch(self, line: Sequence[_Ply], word: str) -> tuple[int, int] | None:
        ply = self._played(line[-1], _NUMBER.sub("", word))
        if not ply or not _is_named(ply, word):
            return None
        self._lines.append([*line, ply])
        self._labels.append("")
        return len(self._lines) - 1, len(line)

    def _played(self, last: _Ply, move: str) -> _Ply | None:
        try:
            index = last.position.parse_move(move)
        except InputError:
            return None
        move, position = last.position.move_name(index), last.position.play(index)
        return _Ply(move, self._game.look.line(last.described, [move]), position, position.describe())


def _is_named(ply: _Ply, word: str) -> bool:
    """A threat's number may be the next move's, but it tells the mover by its dots."""
    has_number = bool(_NUMBER.match(word))
    return _NUMBER.sub("", ply.name) == _NUMBER.sub("", word) and (
        not has_number or ("..." in word) == ("..." in ply.name)
    )
