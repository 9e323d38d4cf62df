"""Photographs the maps in Sabaki's own board and in real XBoard: `python -m tests.guis.screenshots FOLDER`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tests.guis.readers import NODE, Sabaki, entries, sabaki_entries
from tests.support import resources
from tests.support.clients import PROXY

COLUMNS = "ABCDEFGHJKLMNOPQRST"
GAME = "Q16 D4 Q4 D16 R14 C6 F17 C14 K16 R6 O3 R3 R4 S4 S5 S3 R5"
FEN = "r1b2rk1/pp3ppp/2n1p3/3pP3/1b1P2q1/2NB1N2/PP3PPP/R2QK2R w KQ - 0 12"


def shudan(folder):
    config, moves = folder / "gtp.cfg", GAME.split()
    config.write_text(resources.KATAGO_CONFIG)
    engine = [resources.find_program("katago"), "gtp", "-model", resources.SMALL_NETWORK, "-config", config]
    with Sabaki("node", [PROXY, "gtp", "--", *engine]) as sabaki:
        sabaki.act("attach")
        sabaki.act("sync", size=19, moves=moves)
        sabaki.act("analyse", text="kata-analyze W 50")
        sabaki.drawn_until(entries)
        first, *_, line = sabaki.type("explain w").splitlines()
        board = sabaki.record()["position"]["board"]
    print(first)
    found = sabaki_entries(line)
    weights = {point: int(entry["visits"]) * int(entry["winrate"]) for point, entry in found.items()}

    def heat(point):
        if point not in found:
            return None
        visits, winrate = int(found[point]["visits"]), int(found[point]["winrate"]) / 100
        text = f"{winrate:.1f}%\n{visits}" if visits >= 10 else ""
        return {"strength": round(8 * weights[point] / max(weights.values())) + 1, "text": text}

    shown = {
        "signMap": [[{"X": 1, "O": -1, ".": 0}[cell] for cell in row] for row in board],
        "heatMap": [[heat(f"{column}{19 - y}") for column in COLUMNS] for y in range(19)],
    }
    loaders = ["--loader:.svg=dataurl", "--loader:.png=dataurl"]
    subprocess.run(
        [NODE / "node_modules/.bin/esbuild", "board.js", "--bundle", *loaders, f"--outdir={folder}"],
        cwd=NODE,
        check=True,
    )
    page = folder / "shudan.html"
    scripts = f"<script>window.shown = {json.dumps(shown)}</script><script src=board.js></script>"
    page.write_text(f"<!doctype html><link rel=stylesheet href=board.css><body>{scripts}")
    flags = ["--headless", "--no-sandbox", "--window-size=820,960", f"--screenshot={folder / 'shudan.png'}"]
    subprocess.run(["chromium", *flags, page.as_uri()], check=True, capture_output=True, timeout=60)


def xboard(folder):
    from PIL import ImageGrab

    position = folder / "position.fen"
    position.write_text(FEN + "\n")
    screen = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1100x800x24"], stdout=subprocess.PIPE)
    display = f":{int(screen.stdout.readline())}"
    environment = os.environ | {"DISPLAY": display, "PATH": f"{os.environ['PATH']}:/usr/games"}
    command = f"{PROXY} uci --every-move --log {folder / 'xboard.jsonl'} -- stockfish"
    flags = ["-fUCI", "-testLegality", "false", "-mode", "Analysis", "-lpf", position, "-saveSettingsOnExit", "false"]
    board = subprocess.Popen(["xboard", "-fcp", command, *flags, "-size", "72"], env=environment, cwd=folder)
    try:
        time.sleep(25)
        ImageGrab.grab(xdisplay=display).save(folder / "xboard.png")
    finally:
        for process in (board, screen):
            process.terminate()
            process.wait()


if __name__ == "__main__":
    output = Path(sys.argv[1]).absolute()
    output.mkdir(parents=True, exist_ok=True)
    shudan(output)
    xboard(output)
