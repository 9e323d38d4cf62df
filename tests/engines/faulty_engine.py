"""Passes UCI through to a real engine, and misbehaves once it is given a position at move 77.

Usage: faulty_engine.py ENGINE FAULT
"""

import os
import subprocess
import sys
import time
from pathlib import Path

program, fault = sys.argv[1:]
engine = subprocess.Popen([program], stdin=subprocess.PIPE, text=True, bufsize=1)
for line in sys.stdin:
    if line.startswith("position") and line.split()[-1] == "77":
        if fault == "crash":
            print("out of luck", file=sys.stderr, flush=True)
            engine.kill()
            os._exit(3)
        elif fault == "hang":
            time.sleep(600)
        elif fault == "error":
            os.write(1, b"error bad position\n")
            continue
        elif fault == "noise":
            os.write(1, b"info string \xff\xfe score cp 999 pv e2e4\r\n\n")
            sys.stderr.write("noise\n" * 100_000)
        elif fault == "endless line":
            sys.stdout.write("x" * 3_000_000)
            sys.stdout.flush()
    if fault == "statistics" and line == "uci\n":
        print("option name VerboseMoveStats type check default false", flush=True)
    if fault == "statistics" and line == "isready\n":
        print("readyok", flush=True)  # Ahead of the statistics.
        continue
    if fault == "statistics" and line.startswith("go nodes"):
        print(f"info string a2a3 (1 ) N: {line.split()[2]} (+ 0) (P: 50.00%)\ninfo string b2b3 (2 ) N: 70 (P: 1.00%)")
        sys.stdout.flush()
    if fault == "slow to forget" and line == "ucinewgame\n":
        time.sleep(0.015)
        with Path("new games").open("a") as tally:
            tally.write("|")
    if fault == "no searchmoves" and "searchmoves" in line:
        line = line.partition(" searchmoves")[0] + "\n"
    if fault == "no multipv" and "MultiPV" in line:
        continue
    engine.stdin.write(line)
