"""The main line of a PGN game.

python-chess reads each move, but its PGN reader is not used: that one passes over whatever it cannot read, so that
the German `Sf3` becomes the pawn move f3, and it ends a game at a blank line. Its visitors are shown neither
the text passed over nor the move numbers. Here every word must be accounted for.
"""

import re
from collections.abc import Iterator
from typing import TextIO

import chess

from adapters.games.chess.fen import first_board, history_of, play_recorded, unplayed_variant
from adapters.games.chess.history import START_FEN, ChessHistory
from adapters.games.chess.moves import move_label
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
    | (?P<number> [1-9]\d{{0,8}} (?=[\s.…]|\Z) )
    | (?P<word> (?: (?!e\.p) [^\s.…(){{;$*\ufeff\u200b\x1a] )++ )
    """,
    re.VERBOSE,
)
_FIRST_MOVE = rf"1\.?{_SPACE}*+(?:[a-h][1-8]|N[a-h]|\u2658)"
_GAME_START = re.compile(
    rf"(?:(?<!{_REST})|\}}){_SPACE}*+(?:\[{_SPACE}*+[A-Za-z]|{_FIRST_MOVE}|(?:[a-h][1-8]|N)?[a-h][34]\s)"
)
_NEXT_GAME = re.compile(_FIRST_MOVE)
_MOVE_START = re.compile(r"[NBRQK]?[a-h]?[1-8]?x?[a-h][1-8]|[O0]-[O0]")
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞\u00d7", "KQRBNKQRBNx", "♙♟")
_ASSESSMENT_SIGNS = "!?+#=/-±∓⩱⩲∞□"
_WORDS_THAT_ARE_NOT_MOVES = ("", "N", "ep")
_STANDARD = {"", "?", *(name.lower() for name in chess.Board.aliases)}
_FROM_A_POSITION = re.compile(r"((pawn|knight|rook|queen|material) )?(odds|handicap|thematic|set ?up)( chess| game)?")
_CHESS960 = re.compile(r"chess ?960|fischer?[ -]?random( chess)?|frc|freestyle( chess)?")


def split_pgn(stream: TextIO) -> Iterator[str]:
    """The text of each game, with whatever follows it before the next."""
    return split_games(stream, _end_of_game)


def start_of_game(text: str) -> int | None:
    """After the title, where no tags part that from the first move."""
    if not (found := _GAME_START.search(text)):
        return None
    before = text[: found.start()]
    is_title = _NEXT_GAME.search(found[0]) and not re.search(r"[\[{(;]", before) and not _MOVE_START.search(before[:5])
    return found.start() if is_title else 0


def parse_pgn(text: str) -> ChessHistory:
    tags = _read_tags(text)
    variant = tags.get("variant", "").strip()
    chess960 = bool(_CHESS960.fullmatch(variant.lower()))
    if not chess960 and variant.lower() not in _STANDARD and not _FROM_A_POSITION.fullmatch(variant.lower()):
        raise unplayed_variant(variant)
    board = first_board(tags.get("fen") or START_FEN, chess960=chess960)
    has_result = _play_main_line(text, board, numbered_from_one=not tags.get("fen"))

    plies, stated_plies = len(board.move_stack), tags.get("plycount", "")
    if re.fullmatch("[0-9]{1,9}", stated_plies):
        is_whole = int(stated_plies) <= plies
    else:
        is_whole = tags.get("result") not in ("1-0", "0-1", "1/2-1/2") or board.is_game_over() or board.is_repetition()
    if not (has_result or is_whole):
        raise InputError(f"the game is cut off at {move_label(board)}: its moves end without a result")
    if not plies and not tags.get("fen") and stated_plies != "0":
        raise InputError(f"the game is empty: {move_label(board)} is missing")
    return history_of(board)


def heading(text: str) -> Heading:
    tags = _read_tags(text)
    found = (re.sub(r'\\(["\\])', r"\1", tags.get(name, "")) for name in ("black", "white", "result"))
    return Heading(*(None if value in ("", "?", "*") else value for value in found))


def is_move(word: str) -> bool:
    return _plain_move(word) not in _WORDS_THAT_ARE_NOT_MOVES


def _end_of_game(text: str, start: int) -> int:
    """Blank lines mean nothing. A game ends where the next one's tags begin, or its first move after a result."""
    has_moves = has_event = has_result = False
    for token, depth in tokens(TOKEN, text, start):
        if token.lastgroup == "tag":
            is_event = token["name"] == "Event"
            if has_moves or (is_event and has_event):
                return token.start()
            has_event |= is_event
        elif token.lastgroup != "comment":
            if has_result and depth == 0 and token[0] == "1" and _NEXT_GAME.match(text, token.start()):
                return token.start()
            has_moves = True
            has_result |= token.lastgroup == "result" and depth == 0
    return len(text)


def _read_tags(text: str) -> dict[str, str]:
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


def _play_main_line(text: str, board: chess.Board, *, numbered_from_one: bool) -> bool:
    """Plays the moves on the board, and says whether a result closes them."""
    numbering_offset = 0 if numbered_from_one else None
    depth = 0
    for token, depth in tokens(TOKEN, text):
        kind, word = token.lastgroup, token[0]
        if kind == "unclosed":
            raise InputError(f"a comment before {move_label(board)} is never closed")
        if depth < 0:
            raise InputError(f"a bracket before {move_label(board)} closes no variation")
        if depth > 0:
            continue
        if kind == "result" or (kind == "word" and board.is_checkmate()):
            _refuse_further_moves(text[token.start() :], board)
            return True
        if kind == "number":
            if numbering_offset is None:
                numbering_offset = int(word) - board.fullmove_number
            if int(word) - board.fullmove_number != numbering_offset:
                raise InputError(f"{move_label(board)} is numbered {word}: moves are missing, or the number is wrong")
        elif kind == "word" and is_move(word):
            play_recorded(board, _plain_move(word))
    if depth > 0:
        raise InputError(f"a variation before {move_label(board)} is never closed")
    return False


def _refuse_further_moves(ending: str, board: chess.Board) -> None:
    """A line with other words in it is a title or a remark, even if it names a move."""
    for line in TOKEN.sub(lambda token: "" if token.lastgroup == "comment" else token[0], ending).splitlines():
        words = [token[0] for token in TOKEN.finditer(line) if token.lastgroup == "word" and is_move(token[0])]
        if words and all(_MOVE_START.match(_plain_move(word)) for word in words[:3]):
            raise InputError(f"{move_label(board)}: {words[0]:.40} stands after the game's result or mate")


def _plain_move(word: str) -> str:
    """Without typography and assessments."""
    word = re.sub(_DASH, "-", word)
    if word == "--":
        return word
    word = word.rstrip(_ASSESSMENT_SIGNS)
    return word.upper() if word in ("o-o", "o-o-o") else word.translate(_FIGURINES)
