"""Fairy-Stockfish's play behind the manners of an engine that cannot be installed. Ranks are 0 to 9.

Usage: strict_engine.py FAIRY pikafish|ucci [LOG]

`pikafish` has no UCI_Variant, and exits on any position that the real one refuses. `ucci` exits on any other greeting,
gives bare scores, and has `banmoves` in place of MultiPV and `searchmoves`.
"""

import os
import re
import subprocess
import sys
import threading

import pyffish

program, manner, *log = sys.argv[1:]
START = pyffish.start_fen("xiangqi")
HOMES = {
    "K": "d0 e0 f0 d1 e1 f1 d2 e2 f2",
    "A": "d0 f0 e1 d2 f2",
    "B": "c0 g0 a2 e2 i2 c4 g4",
    "P": " ".join(f"{x}{y}" for x in "abcdefghi" for y in range(3, 10) if y > 4 or x in "acegi"),
}
engine = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)


def say(line):
    os.write(1, f"{line}\n".encode())


def die(reason):
    say(f"info string CRITICAL ERROR: {reason}")
    for path in log:
        with open(path, "a") as file:  # noqa: PTH123
            file.write(f"{reason}\n")
    engine.kill()
    os._exit(1)


def shift(text, by):
    return re.sub(r"\b([a-i])(\d+)([a-i])(\d+)\b", lambda m: f"{m[1]}{int(m[2]) + by}{m[3]}{int(m[4]) + by}", text)


def check(fen):
    if not (found := re.fullmatch(r"((?:[1-9kabnrcpKABNRCP]+/){9}[1-9kabnrcpKABNRCP]+) ([wb])( - - (\d+) \d+)?", fen)):
        die(f"bad FEN {fen}")
    rows = re.sub(r"\d", lambda gap: "." * int(gap[0]), found[1]).split("/")
    men = {(x, 9 - y): man for y, row in enumerate(rows) for x, man in enumerate(row) if man != "."}
    for (x, y), man in men.items():
        point, count = f"{'abcdefghi'[x]}{y if man.isupper() else 9 - y}", found[1].count(man)
        if point not in HOMES.get(man.upper(), point) or count > {"K": 1, "P": 5}.get(man.upper(), 2):
            die(f"{man} in {fen}")
    if {*"Kk"} - {*men.values()} or int(found[4] or 0) > 119:
        die(fen)
    files = ("".join(row[x] for row in rows).replace(".", "") for x in range(9))
    if any("kK" in file for file in files) or pyffish.gives_check("xiangqi", f"{found[1]} {'wb'[found[2] == 'w']}", []):
        die(f"the general can be taken in {fen}")


def relay():
    for line in engine.stdout:
        line = shift(line.rstrip(), -1)
        if line.startswith("id name"):
            line = "id name Strict engine"
        if manner == "ucci":
            line = re.sub(
                r"score mate (-?\d+)",
                lambda m: f"score {(10001 - 2 * int(m[1])) if int(m[1]) > 0 else -10000 - 2 * int(m[1])}",
                line,
            )
            line = re.sub(r"score cp (-?\d+)", lambda m: f"score {int(m[1]) // 3}", line).replace(" multipv 1", "")
            line = {
                "uciok": "option usemillisec type check default false\nucciok",
                "bestmove (none)": "nobestmove",
            }.get(line, line)
        kept = manner == "pikafish" and re.match("option name (Hash|MultiPV|Threads)", line)
        if kept or not line.startswith(("option name", "info string")):
            say(line)


threading.Thread(target=relay, daemon=True).start()
fen, moves, banned = START, [], []
for number, line in enumerate(sys.stdin):
    word, _, rest = line.strip().partition(" ")
    if not number:
        if word != ("uci" if manner == "pikafish" else "ucci") and manner == "ucci":
            sys.exit()
        line = "uci\nsetoption name UCI_Variant value xiangqi\n"
    elif word == "position":
        start, _, played = rest.partition(" moves")
        fen, moves, banned = START if start == "startpos" else start.removeprefix("fen "), shift(played, 1).split(), []
        check(fen)
        try:
            moves and pyffish.get_fen("xiangqi", fen, moves)
        except (SystemError, ValueError):
            die(f"an illegal move in {rest}")
        line = f"position fen {fen} moves {' '.join(moves)}\n"
    elif word == "banmoves":
        banned = shift(rest, 1).split()
        continue
    elif manner == "ucci" and re.match("ucinewgame|setoption name|go .*(searchmoves|wtime|movetime)", line):
        die(f"not UCCI: {line}")
    elif word == "go":
        allowed = [move for move in pyffish.legal_moves("xiangqi", fen, moves) if move not in banned] if banned else []
        line = (
            re.sub(r"\btime \d+.*", "movetime 20", shift(line.strip(), 1))
            + f" searchmoves {' '.join(allowed)}" * bool(allowed)
            + "\n"
        )
    elif line.startswith("setoption newgame"):
        line = "ucinewgame\n"
    engine.stdin.write(line)
    if word == "quit":
        break
