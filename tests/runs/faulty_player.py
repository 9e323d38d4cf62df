"""A UCI player that plays the first legal move, and goes wrong as its argument says at its second move as Black."""

import sys
import time

import chess

for line in sys.stdin:
    word, *rest = line.split()
    if word == "position":
        board = chess.Board()
        for move in rest[2:]:
            board.push_uci(move)
    if word == "go":
        fault = sys.argv[1] if board.ply() == 3 else None
        if fault == "crash":
            sys.exit("out of memory")
        if fault == "time":
            time.sleep(60)
        print("info depth 1 score cp -900 pv", move := min(map(str, board.legal_moves)))
        print("bestmove", "e1e8" if fault == "illegal move" else move, flush=True)
    elif word in ("uci", "isready"):
        print({"uci": "uciok", "isready": "readyok"}[word], flush=True)
