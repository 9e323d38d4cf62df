"""Times the proxies beside the peers, through the protocols: python -m benchmarks.speed [PART...]

Every explanation is warm, and of a position that nothing has cached. Times are medians.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, chdir, closing
from functools import partial
from pathlib import Path

from sgfmill import common, sgf

from benchmarks import devices
from benchmarks.measuring import header, peak_megabytes, recorded_positions, row, seconds, set_up, timed
from explain.methods import DEFAULT_METHOD
from tests.support import resources
from tests.support.clients import PROXY, Gtp, Uci
from tests.support.peers import load_peer

METHODS = ("paper", DEFAULT_METHOD)
ON_THE_CPU = ("--device", "cpu", "--seconds", "none")
SLOW = 3600


def compare(work, peer, ours, target, memory=""):
    ratio = statistics.median(peer) / statistics.median(ours)
    row(work, seconds(*peer), seconds(*ours), f"{ratio:.1f}x", target, memory)


def _held(quick, whole):
    leaders = [set(sorted(scores, key=scores.get, reverse=True)[:10]) for scores in (quick, whole)]
    notable = {point for point, score in whole.items() if score >= 0.1}
    return len(set.intersection(*leaders)), len(notable & quick.keys()), len(notable)


class GoGui(Gtp):
    """Notes when each live map arrives."""

    def _read_errors(self):
        self.errors.extend((time.perf_counter(), line.decode()) for line in self.process.stderr)

    def time_to_the_top_ten(self):
        """If fewer than ten points are drawn in the end, four fifths of those count."""
        self.errors.clear()
        start = time.perf_counter()
        reply = self.do("explain gfx")
        lines = [*self.errors, *((time.perf_counter(), line) for line in reply.splitlines())]
        drawn = [(when - start, line.split()[1::2]) for when, line in lines if line.startswith("LABEL")]
        final = set(drawn[-1][1][:10])
        return next(when for when, points in drawn if len(final.intersection(points)) >= 0.8 * len(final))


class Bench:
    def __init__(self, folder, seed, count):
        self.folder, self.seed, self.count = folder, seed, count
        self.katago, self.stockfish = map(resources.find_program, ("katago", "stockfish"))
        self.go_peer = load_peer("katago_peer")
        (folder / "gtp.cfg").write_text(resources.KATAGO_CONFIG)

    def engine(self, network=resources.SMALL_NETWORK):
        return [self.katago, "gtp", "-model", str(network), "-config", str(self.folder / "gtp.cfg")]

    def whole_maps(self, name, network, positions, target="2x"):
        """The contenders take turns on each position, so that a slow spell of the machine meets them all."""
        boards = [self.go_peer.position(*position) for position in positions]
        times = {contender: [] for contender in ("peer", *METHODS)}
        with ExitStack() as stack:
            peer = stack.enter_context(closing(self.go_peer.KataGoPeer(self.katago, str(network), boards[0][0].side)))
            proxies = {m: stack.enter_context(Gtp.proxy(self.engine(network), *ON_THE_CPU)) for m in METHODS}
            for method, proxy in proxies.items():
                set_up(proxy, positions[0][0], 5)
                proxy.ask(f"explain method {method}", SLOW)
            for position, board in zip(positions, boards, strict=True):
                times["peer"].append(peer.explain(*board)["seconds"])
                for method, proxy in proxies.items():
                    set_up(proxy, *position)
                    elapsed, reply = timed(proxy.ask, f"explain json method {method}", SLOW)
                    assert json.loads(reply[1:])["complete"]
                    times[method].append(elapsed)
            for method, proxy in proxies.items():
                compare(
                    f"{name}, `{method}`", times["peer"], times[method], target, peak_megabytes(proxy, self.engine())
                )
        return times["peer"]

    def go(self):
        positions = recorded_positions(self.count, self.seed)
        peer = self.whole_maps("19x19, b6c96", resources.SMALL_NETWORK, positions, "2x; aim for 4x")
        with GoGui.proxy(self.engine(), *ON_THE_CPU) as proxy:
            proxy.do("play b D4", "explain")
            times = []
            for position in positions:
                set_up(proxy, *position)
                times.append(proxy.time_to_the_top_ten())
        compare("First drawn map with 8 of the top 10", peer, times, "10x")

    def small(self):
        for size in (13, 9):
            positions = []
            with Gtp([resources.find_program("gnugo"), "--mode", "gtp", "--level", "0"]) as player:
                for number in range(self.count):
                    player.do(f"boardsize {size}", "clear_board", f"set_random_seed {self.seed * 100 + number + 1}")
                    plies = size + 3 * number
                    moves = [player.do(f"genmove {'bw'[ply % 2]}") for ply in range(plies)]
                    positions.append((self._as_sgf(size, number, moves), plies))
            self.whole_maps(f"{size}x{size}, b6c96", resources.SMALL_NETWORK, positions)

    def _as_sgf(self, size, number, moves):
        game, path = sgf.Sgf_game(size), self.folder / f"{size}-{number}.sgf"
        for ply, move in enumerate(moves):
            game.extend_main_sequence().set_move("bw"[ply % 2], common.move_from_vertex(move, size))
        path.write_bytes(game.serialise())
        return path

    def large(self):
        network, positions = resources.find_large_network(), recorded_positions(2, self.seed)
        peer = self._efforts(network, positions)
        with Gtp.proxy(self.engine(network), "--device", "cpu") as proxy:
            proxy.do("play b D4", "explain method sarfa", "explain on")
            set_up(proxy, *positions[1])
            colour = "bw"[positions[1][1] % 2]
            elapsed, _ = timed(lambda: (proxy.send(f"kata-analyze {colour} 50"), proxy.until("info move", SLOW)))
        compare("First drawn map, b28c512nbt, the engine analysing", peer, [elapsed], "under 5 s")

    def middle(self):
        self._efforts(resources.find_middle_network(), recorded_positions(self.count, self.seed))

    def _efforts(self, network, positions):
        """Whole and quick maps, and how much of the one the other holds. Gives the peer's times."""
        times, held = defaultdict(list), []
        asked = {"`paper`": ("--method", "paper"), "`--effort quick`": ("--effort", "quick"), "default": ()}
        with ExitStack() as stack:
            peer = stack.enter_context(closing(self.go_peer.KataGoPeer(self.katago, str(network), 19)))
            proxies = {n: stack.enter_context(Gtp.proxy(self.engine(network), *ON_THE_CPU, *asked[n])) for n in asked}
            for proxy in proxies.values():
                proxy.do("play b D4")
                proxy.ask("explain method sarfa", SLOW)
            for position in positions:
                times["peer"].append(peer.explain(*self.go_peer.position(*position))["seconds"])
                maps = []
                for name, proxy in proxies.items():
                    set_up(proxy, *position)
                    elapsed, reply = timed(proxy.ask, "explain json", SLOW)
                    times[name].append(elapsed)
                    maps.append(json.loads(reply[1:])["scores"])
                held.append(_held(*maps[1:]))
            memory = {name: peak_megabytes(proxy, self.engine(network)) for name, proxy in proxies.items()}
        for name in asked:
            target = "7x; 10x with AVX-512" if "quick" in name else "3x"
            compare(f"19x19, {network.name.split('-')[1]}, {name}", times["peer"], times[name], target, memory[name])
        top, tested, notable = map(sum, zip(*held, strict=True))
        kept = f"{top / len(held):.1f}; {tested / max(1, notable):.1%}"
        row("Of the top ten; of the points that score 10 or more", "", kept, "", "9.5; 95%", "")
        return times["peer"]

    def analysis(self):
        """The engine's visits in the first half second on a new position, with and without a map being made."""
        visits = {}
        for overlay in ([], ["--overlay"]):
            with Gtp.proxy(self.engine(), "--device", "cpu", "--gui", "lizzie", *overlay) as proxy:
                proxy.do("play b D4", "explain json")
                for position in recorded_positions(self.count, self.seed):
                    set_up(proxy, *position)
                    proxy.send("kata-analyze 10")
                    time.sleep(0.55)
                    proxy.send("name")
                    last = proxy.reply().splitlines()[-1]
                    proxy.reply()
                    visits.setdefault(bool(overlay), []).append(sum(map(int, re.findall(r" visits (\d+)", last))))
        alone, beside = (statistics.median(visits[key]) for key in (False, True))
        row(
            "The engine's visits while a b6c96 map is made",
            f"{alone:.0f}",
            f"{beside:.0f}",
            f"{beside / alone:.0%}",
            "",
            "",
        )

    def chess(self):
        puzzles = json.loads((resources.SHARED / "data" / "chess-tactics.json").read_text())
        warm_up, *cases = [
            (p["fen"], p["line"][0]) for p in random.Random(self.seed).sample(puzzles, 3 * self.count + 1)
        ]
        peer, faulty = (
            load_peer("sarfa_peer").SarfaPeer(self.stockfish),
            resources.ROOT / "tests/engines/faulty_engine.py",
        )
        plain, wrapped = [self.stockfish], [sys.executable, str(faulty), self.stockfish]
        contenders = {  # Each with its engine, its method, and what it is compared with.
            "default": (plain, DEFAULT_METHOD, "peer", "2x"),
            "`sarfa`": (plain, "sarfa", "peer", "2x"),
            "`paper`": (plain, "paper", "peer", "1x"),
            "with `SyzygyPath`": (plain, DEFAULT_METHOD, "default", "0.87x"),
            "behind a script": ([*wrapped, "none"], DEFAULT_METHOD, "default", ""),
            "whose `ucinewgame` takes 15 ms": (
                [*wrapped, "slow to forget"],
                DEFAULT_METHOD,
                "behind a script",
                "0.87x",
            ),
        }
        times = defaultdict(list)
        with ExitStack() as stack, chdir(self.folder):
            proxies = {n: stack.enter_context(Uci.proxy(e, "--method", m)) for n, (e, m, _, _) in contenders.items()}
            proxies["with `SyzygyPath`"].send(f"setoption name SyzygyPath value {self.folder}")
            for fen, move in (warm_up, *cases):
                times["peer"].append(timed(peer.explain, fen, move)[0])
                for name, proxy in proxies.items():
                    proxy.send(f"position fen {fen}")
                    times[name].append(timed(proxy.explain, move)[0])
            for name, (engine, _, rival, target) in contenders.items():
                memory = peak_megabytes(proxies[name], engine)
                compare(f"Stockfish {name}, beside {rival}", times[rival][1:], times[name][1:], target, memory)

    def relay(self):
        gnugo = [resources.find_program("gnugo"), "--mode", "gtp"]
        for client, engine, greeting, ping in (
            (Gtp, gnugo, ("name", "$"), ("name", "$")),
            (Uci, [self.stockfish], ("uci", "uciok"), ("isready", "readyok")),
        ):
            bare, proxied = (
                self._latencies(partial(start, engine), greeting, ping) for start in (client, client.proxy)
            )
            for work, target, before, after in zip(
                ("handshake", "relay"), ("0.3 s", "0.3 ms"), bare, proxied, strict=True
            ):
                name = f"{client.__name__.upper()} {work}, beside the bare engine"
                row(
                    name, seconds(before), seconds(after), f"adds {seconds(after - before)}", f"adds under {target}", ""
                )

    def _latencies(self, start, greeting, ping):
        def exchange(process, command, ending):
            process.send(command)
            process.until(ending)

        handshakes, relays = [], []
        for _ in range(5):
            began = time.perf_counter()
            with start() as process:
                exchange(process, *greeting)
                handshakes.append(time.perf_counter() - began)
                relays += [timed(exchange, process, *ping)[0] for _ in range(400)]
        return statistics.median(handshakes), statistics.median(relays)

    def process(self):
        def run(*words):
            return timed(partial(subprocess.run, [str(word) for word in words], capture_output=True, check=True))[0]

        network, script = resources.SMALL_NETWORK, resources.SHARED / "baselines" / "katago_peer.py"
        positions = recorded_positions(self.count, self.seed)
        peer, ours = [], []
        for path, ply in positions[:1] + positions:  # The first fills the caches.
            peer.append(run(sys.executable, script, self.katago, network, path, ply))
            ours.append(run(PROXY, "explain", path, "--at", ply, "--model", network))
        compare("`engine-proxy explain`, b6c96, whole process", peer[1:], ours[1:], "faster")


def main():
    parts = ("go", "small", "middle", "large", "analysis", "chess", "relay", "process", "devices")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--seed", type=int, default=1, help="chooses the positions")
    parser.add_argument("--positions", type=int, default=7)
    arguments = parser.parse_args()
    header("Work", "Peer", "engine-proxy", "Ratio", "Target", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.seed, arguments.positions)
        for part in arguments.parts or parts:
            if part == "devices":
                print()
                devices.report(arguments.seed, arguments.positions)
            else:
                getattr(bench, part)()


if __name__ == "__main__":
    main()
