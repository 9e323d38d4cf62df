"""The memory that building a report takes, its size, and how soon Chromium shows its first board.

Usage: python -m benchmarks.report_size LOG [MOVES_PER_GAME]. The log's explanations are repeated to fill the games.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from engine_proxy.service.log import as_json, read_log
from tests.support.resources import find_program

BUILD = """
import pathlib, re, sys, time
from engine_proxy.web.report import write_report
write_report(*map(pathlib.Path, sys.argv[1:]))
# Linux only. getrusage would also count the peak of the process that started this one.
peak = re.search("VmHWM:[^0-9]*([0-9]+)", pathlib.Path("/proc/self/status").read_text())[1]
print(f"{int(peak) / 1024:.0f} MiB peak, {time.process_time():.1f} CPU s")
"""


def main(source: str, moves: str = "20") -> None:
    records = itertools.cycle(record for record in read_log(source) if "scores" in record)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        log, report = Path(folder, "log.jsonl"), Path(folder, "report.html")
        for games in (100, 1000):
            with log.open("w") as file:
                for game, ply in itertools.product(range(games), range(int(moves))):
                    print(as_json(next(records) | {"id": f"{game}-{ply}", "game_id": str(game), "ply": ply}), file=file)
            cost = subprocess.check_output([sys.executable, "-c", BUILD, log, report], text=True).strip()
            with playwright.chromium.launch(executable_path=find_program("chromium")) as browser:
                page, start = browser.new_page(), time.perf_counter()
                page.goto(report.as_uri(), wait_until="commit")
                page.wait_for_selector("#men g")
                opened = time.perf_counter() - start
            print(f"{games} games: {cost}, {report.stat().st_size / 1e6:.1f} MB, first board after {opened:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
