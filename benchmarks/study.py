"""How soon the study board shows a map in Chromium, from the key or click to the first mark on the board.

Usage: python -m benchmarks.study GAME [OPTIONS] [-- ENGINE...]
"""

import random
import sys
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from tests.support.pages import study
from tests.support.resources import find_program

JUMPS = 20
TIME = """async (id) => {
    const start = performance.now(), node = id ? state.game.nodes[id] : nextOf(state.node);
    go(node);
    while (!document.querySelector("#under *")) await new Promise((resume) => setTimeout(resume, 2));
    const first = performance.now() - start;
    while (!nextOf(node).isExplained) await new Promise((resume) => setTimeout(resume, 50));
    await new Promise((resume) => setTimeout(resume, 300));
    return first / 1000;
}"""


def main() -> None:
    with study(*sys.argv[1:]) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_program("chromium")).new_page()
        page.goto(url)
        page.wait_for_function("() => state.game?.nodes[1].isExplained")
        places = random.Random(0).sample(range(3, page.evaluate("state.game.nodes.length") - 2, 3), JUMPS)
        pairs = [(page.evaluate(TIME, place), page.evaluate(TIME, 0)) for place in places]
    for name, times in zip(("a move that was jumped to", "the next move"), zip(*pairs, strict=True), strict=True):
        print(f"{name}: median {median(times):.3f} s, nine in ten within {quantiles(times, n=10)[-1]:.3f} s")


if __name__ == "__main__":
    main()
