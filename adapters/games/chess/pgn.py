"""Chess in PGN. python-chess reads each move."""

import re
from collections.abc import Mapping, Sequence

import chess

from adapters.games.chess.fen import board_of, first_board, history_of, parse_fen, play_recorded, unplayed_variant
from adapters.games.chess.history import START_FEN, ChessHistory
from adapters.games.chess.moves import line_words, move_label
from adapters.records.markup import Note
from adapters.records.pgn import Pgn, read_tags
from adapters.records.pgn_markup import annotate

PGN = Pgn(
    first_move=r"(?:[a-h][1-8]|N[a-h]|\u2658)",
    bare_start=r"(?:[a-h][1-8]|N)?[a-h][34]\s",
    move_start=r"[NBRQK]?[a-h]?[1-8]?x?[a-h][1-8]|[O0]-[O0]",
)
_STANDARD = {"", "?", *(name.lower() for name in chess.Board.aliases)}
_FROM_A_POSITION = re.compile(r"((pawn|knight|rook|queen|material) )?(odds|handicap|thematic|set ?up)( chess| game)?")
_CHESS960 = re.compile(r"chess ?960|fischer?[ -]?random( chess)?|frc|freestyle( chess)?")


class _Replay:
    def __init__(self, board: chess.Board) -> None:
        self._board, self.moves = board, board.move_stack

    @property
    def label(self) -> str:
        return move_label(self._board)

    @property
    def number(self) -> int:
        return self._board.fullmove_number

    @property
    def is_mate(self) -> bool:
        return self._board.is_checkmate()

    @property
    def is_over(self) -> bool:
        return self._board.is_game_over() or self._board.is_repetition()

    def play(self, word: str) -> None:
        play_recorded(self._board, word)


def parse_pgn(text: str) -> ChessHistory:
    tags = read_tags(text)
    variant = tags.get("variant", "").strip()
    chess960 = bool(_CHESS960.fullmatch(variant.lower()))
    if not chess960 and variant.lower() not in _STANDARD and not _FROM_A_POSITION.fullmatch(variant.lower()):
        raise unplayed_variant(variant)
    board = first_board(tags.get("fen") or START_FEN, chess960=chess960)
    PGN.play(text, tags, _Replay(board))
    return history_of(board)


def annotate_pgn(text: str, notes: Mapping[int, Note]) -> str:
    history = parse_pgn(text)

    def written(ply: int, line: Sequence[str]) -> list[str]:
        return line_words(board_of(history.at(ply)), line).split()

    return annotate(text, notes, history.moves, written)


def annotate_fen(text: str, notes: Mapping[int, Note]) -> str:
    return annotate_pgn(as_pgn(board_of(parse_fen(text))) or "", notes)


def as_pgn(thing: object) -> str | None:
    """From python-chess: a board with its moves, a game, or the line that leads to a node of one."""
    import chess.pgn

    if isinstance(thing, chess.pgn.GameNode):
        thing = thing.board() if thing.parent else thing.end().board()
    if not isinstance(thing, chess.Board):
        return None
    game = chess.pgn.Game.from_board(thing)
    game.headers["FEN"], game.headers["SetUp"] = game.board().fen(), "1"
    return str(game)
