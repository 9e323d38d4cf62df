"""The syntax of PGN, whatever the game.

python-chess's reader is not used: it passes over whatever it cannot read, so that the German `Sf3` becomes the pawn
move f3, and it ends a game at a blank line. Here every word must be accounted for.
"""

import re
from collections.abc import Iterator, Sized
from typing import Protocol, TextIO

from adapters.records.formats import Heading
from adapters.records.text import split_games, tokens
from explain.errors import InputError

_DASH = "[-\u2010-\u2015\u2212]"
_SPACE = r"(?:[^\S\r\n]|[\ufeff\u200b])"
_REST = r"[^\r\n]"
TOKEN = re.compile(
    rf"""
      (?P<comment> \{{[^}}]*+\}} | ;{_REST}* | (?<!{_REST})%{_REST}* | \$\d+ | e\.p\.? )
    | (?P<unclosed> \{{ (?s:.*?) (?=(?<!{_REST})\[Event\ |\Z) )
    | (?P<tag> \[{_SPACE}*+ (?P<name>[A-Za-z]\w*+)
        (?: {_SPACE}*+ "(?P<value>(?:[^"\\\r\n]|\\.)*+|{_REST}*?)" {_SPACE}*+ \] | {_REST}* ) )
    | (?P<bracket> [()] )
    | (?P<result> \* | (?: 1{_DASH}0 | 0{_DASH}1 | 1/2(?:{_DASH}1/2)? | ½{_DASH}½ ) (?!\w) )
    | (?P<number> [1-9\uff11-\uff19]\d{{0,8}} (?=[\s.…\uff0e]|\Z) )
    | (?P<word> (?: [A-Z][-+1-9] | [-+][A-Z] ) \.[1-9] (?![\d.])
        | (?: (?!e\.p) [^\s.…\uff0e(){{;$*\ufeff\u200b\x1a] )++ )
    """,
    re.VERBOSE,
)
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞\u00d7", "KQRBNKQRBNx", "♙♟")
_ASSESSMENT_SIGNS = "!?+#=/-±∓⩱⩲∞□"
_WORDS_THAT_ARE_NOT_MOVES = ("", "N", "ep")


class Replay(Protocol):
    """A game's board, on which a record's moves are played in turn."""

    @property
    def label(self) -> str:
        """Such as "White's move 12"."""

    @property
    def number(self) -> int: ...

    @property
    def moves(self) -> Sized: ...

    @property
    def is_mate(self) -> bool: ...

    @property
    def is_over(self) -> bool: ...

    def play(self, word: str) -> None: ...


class Pgn:
    def __init__(self, first_move: str, bare_start: str, move_start: str) -> None:
        """Patterns for the start of a game's first move, with its number and without, and for that of any move."""
        numbered = rf"1\.?{_SPACE}*+{first_move}"
        self._game_start = re.compile(
            rf"(?:(?<!{_REST})|\}}){_SPACE}*+(?:\[{_SPACE}*+[A-Za-z]|{numbered}|{bare_start})"
        )
        self._next_game, self._move_start = re.compile(numbered), re.compile(move_start)

    def split(self, stream: TextIO) -> Iterator[str]:
        """The text of each game, with whatever follows it before the next."""
        return split_games(stream, self._end_of_game)

    def start_of_game(self, text: str) -> int | None:
        """After the title, where no tags part that from the first move."""
        if not (found := self._game_start.search(text)):
            return None
        before = text[: found.start()]
        is_title = (
            self._next_game.search(found[0])
            and not re.search(r"[\[{(;]", before)
            and not self._move_start.search(before[:5])
        )
        return found.start() if is_title else 0

    def play(self, text: str, tags: dict[str, str], board: Replay) -> None:
        """Plays the main line on the board."""
        has_result = self._play_main_line(text, board, numbered_from_one=not tags.get("fen"))
        plies, stated_plies = len(board.moves), tags.get("plycount", "")
        if re.fullmatch("[0-9]{1,9}", stated_plies):
            is_whole = int(stated_plies) <= plies
        else:
            is_whole = tags.get("result") not in ("1-0", "0-1", "1/2-1/2") or board.is_over
        if not (has_result or is_whole):
            raise InputError(f"the game is cut off at {board.label}: its moves end without a result")
        if not plies and not tags.get("fen") and stated_plies != "0":
            raise InputError(f"the game is empty: {board.label} is missing")

    def _end_of_game(self, text: str, start: int) -> int:
        """Blank lines mean nothing. A game ends where the next one's tags begin, or its first move after a result."""
        has_moves = has_event = has_result = False
        for token, depth in tokens(TOKEN, text, start):
            if token.lastgroup == "tag":
                is_event = token["name"] == "Event"
                if has_moves or (is_event and has_event):
                    return token.start()
                has_event |= is_event
            elif token.lastgroup != "comment":
                if has_result and depth == 0 and token[0] == "1" and self._next_game.match(text, token.start()):
                    return token.start()
                has_moves = True
                has_result |= token.lastgroup == "result" and depth == 0
        return len(text)

    def _play_main_line(self, text: str, board: Replay, *, numbered_from_one: bool) -> bool:
        """Plays the moves on the board, and says whether a result closes them."""
        numbering_offset = 0 if numbered_from_one else None
        depth = 0
        for token, depth in tokens(TOKEN, text):
            kind, word = token.lastgroup, token[0]
            if kind == "unclosed":
                raise InputError(f"a comment before {board.label} is never closed")
            if depth < 0:
                raise InputError(f"a bracket before {board.label} closes no variation")
            if depth > 0:
                continue
            if kind == "result" or (kind == "word" and board.is_mate):
                self._refuse_further_moves(text[token.start() :], board)
                return True
            if kind == "number":
                if numbering_offset is None:
                    numbering_offset = int(word) - board.number
                if int(word) - board.number != numbering_offset:
                    raise InputError(f"{board.label} is numbered {word}: moves are missing, or the number is wrong")
            elif kind == "word" and is_move(word):
                board.play(_plain_move(word))
        if depth > 0:
            raise InputError(f"a variation before {board.label} is never closed")
        return False

    def _refuse_further_moves(self, ending: str, board: Replay) -> None:
        """A line with other words in it is a title or a remark, even if it names a move."""
        for line in TOKEN.sub(lambda token: "" if token.lastgroup == "comment" else token[0], ending).splitlines():
            words = move_words(line)
            if words and all(self._move_start.match(_plain_move(word)) for word in words[:3]):
                raise InputError(f"{board.label}: {words[0]:.40} stands after the game's result or mate")


def heading(text: str, first: str = "white") -> Heading:
    tags = read_tags(text)
    tags.setdefault(first, tags.get("white", ""))
    found = (re.sub(r'\\(["\\])', r"\1", tags.get(name, "")) for name in ("black", first, "result"))
    return Heading(*(None if value in ("", "?", "*") else value for value in found))


def is_move(word: str) -> bool:
    return _plain_move(word) not in _WORDS_THAT_ARE_NOT_MOVES


def move_words(text: str) -> list[str]:
    return [token[0] for token in TOKEN.finditer(text) if token.lastgroup == "word" and is_move(token[0])]


def read_tags(text: str) -> dict[str, str]:
    tags = {}
    for token, _ in tokens(TOKEN, text):
        if token.lastgroup == "tag":
            name = token["name"].lower()
            if token["value"] is None and name in ("fen", "variant"):
                raise InputError(f'the tag {token[0].strip():.120} is damaged; write it as [{token["name"]} "..."]')
            tags[name] = token["value"] or ""
        elif token.lastgroup != "comment":
            break
    return tags


def _plain_move(word: str) -> str:
    """Without typography and assessments."""
    word = re.sub(_DASH, "-", word)
    if word == "--":
        return word
    word = word.rstrip(_ASSESSMENT_SIGNS)
    return word.upper() if word in ("o-o", "o-o-o") else word.translate(_FIGURINES)
