"""FEN and EPD, as people paste them."""

import re
from collections.abc import Iterable

import chess

from adapters.games.chess.history import ChessHistory
from adapters.games.chess.moves import push_move
from adapters.games.chess.validity import read_board
from adapters.records.fens import bare
from adapters.records.text import MAX_MOVES, check_limit
from explain.errors import InputError

_RANK = re.compile(r"[1-9pnbrqkPNBRQK]+")
_VARIANT_MARKS = {"Crazyhouse": re.compile(r"\A\S*\[[A-Za-z-]*\]"), "Three-check": re.compile(r"\s\+?\d\+\d(\s|\Z)")}


def resembles_fen(text: str) -> bool:
    """True for a mistyped FEN too, and false for a path."""
    ranks = bare(text).partition(" ")[0].split("/")
    return len(ranks) >= 4 and sum(bool(_RANK.fullmatch(rank)) for rank in ranks) > len(ranks) / 2


def parse_fen(text: str) -> ChessHistory:
    """A FEN, with or without counters; an EPD line; or a FEN followed by `moves`, as in UCI."""
    position, _, operations = bare(text).partition(";")
    for variant, mark in _VARIANT_MARKS.items():
        if mark.search(position):
            raise unplayed_variant(variant)
    fields = position.split()
    if len(fields) < 2:
        raise InputError("the FEN does not say whose move it is; add w or b after the board, and quote the whole")
    count = next((i for i, field in enumerate(fields) if field == "moves" or (i >= 4 and field[0].isalpha())), 6)
    fields, rest = fields[: min(count, 6)], fields[min(count, 6) :]
    if len(fields) == 4:
        stated = dict(re.findall(r"\b(hmvc|fmvn) (\d+)", f"{position};{operations}"))
        fields += [stated.get("hmvc", "0"), stated.get("fmvn", "1")]
    return replay(" ".join(fields), rest[1:] if rest[:1] == ["moves"] else [])


def first_board(fen: str, *, chess960: bool = False) -> chess.Board:
    """The board of a record. Its castling rights can show that it is Chess960 where nothing else says so."""
    return read_board(fen, chess960=chess960 or _is_chess960(fen))


def replay(fen: str, moves: Iterable[str]) -> ChessHistory:
    board = first_board(fen)
    for move in moves:
        play_recorded(board, move)
    return history_of(board)


def play_recorded(board: chess.Board, move: str) -> None:
    push_move(board, move)
    check_limit(len(board.move_stack), MAX_MOVES, "moves")


def history_of(board: chess.Board) -> ChessHistory:
    moves = tuple(move.uci() for move in board.move_stack)
    return ChessHistory(board.root().fen(shredder=board.chess960), moves, board.chess960)


def unplayed_variant(name: str) -> InputError:
    return InputError(f"the variant {name:.40} is not supported; only chess, Chess960 and Xiangqi are")


def _is_chess960(fen: str) -> bool:
    """Rights by file letter, or odd ones that both sides hold alike. Any other odd right is merely stale."""
    try:
        board = chess.Board(fen, chess960=True)
    except ValueError:
        return False
    if not board.has_chess960_castling_rights():
        return False
    rights = board.castling_rights
    alike = rights == board.clean_castling_rights() == chess.flip_vertical(rights)
    return bool(re.search("[A-Ha-h]", fen.split()[2])) or (alike and board.kings == chess.flip_vertical(board.kings))


def board_of(history: ChessHistory) -> chess.Board:
    """With the game's moves on its stack."""
    board = first_board(history.fen, chess960=history.chess960)
    for move in history.moves:
        board.push_uci(move)
    return board
