"""Stands for `ssh HOST ENGINE`: a real GTP engine whose network is out of sight, and which may list fewer commands.

Usage: wrapper.py SPEC.json [ignored arguments]
SPEC holds `engine` (its command line), `hide` (a pattern of commands) and `quirk`:
  pachi    follows what Pachi's source does with `lz-analyze`
  banner   writes text between its replies
  crash, hang, garble   when asked for a move with a stone on A1
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

spec = json.loads(Path(sys.argv[1]).read_text())
hidden, quirk = re.compile(spec["hide"] or "$^"), spec["quirk"]
engine = subprocess.Popen(spec["engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)


def relay():
    for line in engine.stdout:
        if quirk == "pachi" and line.startswith("info "):
            line = re.sub(r" lcb \S+", "", line)
        if not (re.fullmatch(r"[\w-]+\n", line) and hidden.match(line)):
            print(line + ("===== banner =====\r\n" if quirk == "banner" and line == "\n" else ""), end="", flush=True)
    os._exit(0)


threading.Thread(target=relay).start()
cursed = False
for line in sys.stdin:
    if quirk == "pachi" and not line.partition("#")[0].strip():
        continue  # Such a line does not stop its analysis.
    cursed = not line.startswith("clear_board") and (cursed or line.rstrip().endswith(" A1"))
    command = line.lstrip("0123456789 ")
    if hidden.match(command) or (quirk == "pachi" and re.match(r"lz-analyze(?!( [bw])? \d+$)", command)):
        line = line.removesuffix(command) + "unheard-of\n"
    if cursed and "genmove" in line:
        if quirk == "crash":
            engine.kill()
        elif quirk == "hang":
            time.sleep(600)
        elif quirk == "garble":
            line = "name\n"
    engine.stdin.write(line)
engine.stdin.close()
