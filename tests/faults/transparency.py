"""Sends seeded random commands to an engine, directly and through the proxy, and compares what comes back.

python -m tests.faults.transparency [COMMANDS [ENGINE...]]     # by default 100,000, shared among three engines
"""

import json
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import chess

from tests.support import resources
from tests.support.clients import Gtp, Uci

_COLUMNS = "ABCDEFGHJ"
_NONSENSE = ["never_heard_of 1 2", "play b", "play x A1", "play b Z99", "boardsize 0", "komi many", "genmove", "x白 黑"]
_HANDICAP = ["A1", "B2", "C3", "D4", "E1", "B5"]
_QUESTIONS = ["name", "version", "protocol_version", "get_komi", "known_command play", "known_command none"]
_GO_EXPLAINS = ["", "last", "next", "b", "w", "pass", "A1 versus B2", "gfx", "method", "on", "on last", "off", "off"]
_CHESS_EXPLAINS = ["", "last", "next", "e2e4", "Nf3 versus a3", "json", "method", "on", "off"]
_CHECK = "explain json pass"


def _go_commands(dice, is_katago):
    """For ever. They heed no rule, so many are refused."""
    size = 5

    def point():
        return "pass" if dice.random() < 0.04 else f"{dice.choice(_COLUMNS[:size])}{dice.randint(1, size)}"

    def colour():
        return dice.choice(["b", "w", "B", "W", "black", "WHITE"])

    def stones():
        return " ".join(f"{colour()} {point()}" for _ in range(dice.randint(0, 5)))

    handicaps = ["fixed_handicap"] if is_katago else ["fixed_handicap", "place_free_handicap"]  # KataGo's is random.
    makers = {
        lambda: f"play {colour()} {point()}": 50,
        lambda: "undo": 10,
        lambda: f"genmove {colour()}": 2,
        lambda: "clear_board": 0.7,
        lambda: f"komi {dice.randint(-4, 18) / 2}": 1,
        lambda: f"clear_board\n{dice.choice(handicaps)} {dice.randint(1, 4)}": 0.3,
        lambda: f"clear_board\nset_free_handicap {' '.join(dice.sample(_HANDICAP, dice.randint(2, 4)))}": 0.3,
        lambda: dice.choice(_NONSENSE): 3,
        lambda: dice.choice(_QUESTIONS): 5,
        lambda: f"explain {dice.choice(_GO_EXPLAINS)}": 1.5,
        lambda: f"{_CHECK}\nshowboard\nget_komi": 2,
    }
    if is_katago:
        rules = ["japanese", "chinese", "tromp-taylor", "new-zealand", "aga", "none"]
        makers |= {
            lambda: f"set_position {stones()}": 0.5,
            lambda: f"kata-set-rules {dice.choice(rules)}": 0.5,
            lambda: f"kata-search {colour()}": 0.5,
            lambda: "kata-get-rules": 0.3,
        }
    else:
        makers |= {
            lambda: f"{dice.choice(['black', 'white'])} {point()}": 2,
            lambda: f"gg-undo {dice.randint(0, 3)}": 1,
            lambda: f"reg_genmove {colour()}": 0.5,
            lambda: f"trymove {colour()} {point()}\npopgo": 1,
            lambda: "list_stones black": 1,
        }
    yield f"boardsize {size}"
    while True:
        if dice.random() < 0.004:
            size = dice.choice([5, 6, 7])
            yield f"boardsize {size}"
        yield from dice.choices(list(makers), list(makers.values()))[0]().split("\n")


def _dressed(dice, line):
    line = line.replace(" ", dice.choice([" ", " ", " ", "\t", "  "]))
    return dice.choice(["", "", "", " "]) + line + dice.choice(["", "", "", "\r", " "])


def _go_replies(client, lines):
    """By id. The commands go out in one burst."""
    with client:
        client.send(*lines)
        text = "\n".join(client.finish())
    assert client.process.returncode == 0, client.errors[-3:]
    parts = re.split(r"^[=?](\d+)", text, flags=re.MULTILINE)
    assert parts[0] == ""
    signs = re.findall(r"^([=?])\d", text, flags=re.MULTILINE)
    return [(int(n), sign + body.rstrip("\n")) for n, sign, body in zip(parts[1::2], signs, parts[2::2], strict=True)]


def _stones_shown(diagram):
    rows = [
        re.findall(r"[XO.+]", row.split("     ")[0]) for row in diagram.split("\n") if re.match(r" ?\d+ [XO.+]", row)
    ]
    return ["".join(row).replace("+", ".") for row in rows]


def check_go(engine, flags, seed, count):
    dice, counts = random.Random(seed), Counter()
    source = _go_commands(dice, "-model" in engine)
    commands = [*(next(source) for _ in range(count)), "showboard", "get_komi"]
    lines = [
        _dressed(dice, f"{n} {text}") + dice.choice([""] * 20 + [" # why", "\n", "\n# note"])
        for n, text in enumerate(commands)
    ]
    lines[0] = f"0 {commands[0]}"  # KataGo refuses doubled spaces, and would stay on a large board.
    own = _go_replies(Gtp(engine), [line for line in lines if "explain" not in line])
    relayed = _go_replies(Gtp.proxy(engine, *flags), lines)
    assert [number for number, _ in relayed] == list(range(len(commands)))
    for expected, found in zip(own, (r for r in relayed if "explain" not in commands[r[0]]), strict=True):
        assert found == expected, (seed, commands[max(0, found[0] - 8) : found[0] + 1], expected, found)
    for number, reply in relayed:
        assert "internal error" not in reply and "position is not known" not in reply, (
            seed,
            commands[: number + 1][-60:],
            reply,
        )
        if commands[number] == _CHECK and reply.startswith("="):
            position = json.loads(reply[1:])["position"]
            assert position["board"] == _stones_shown(relayed[number + 1][1]), (seed, number)
            if commands[number + 2] == "get_komi":
                assert position["komi"] == float(relayed[number + 2][1][1:]), (seed, number)
            counts["boards compared"] += 1
        elif commands[number] == _CHECK:
            assert "finished" in reply, (seed, number, reply)
    explains = sum("explain" in command for command in commands)
    return counts + Counter({"commands": len(commands), "explains": explains, "replies compared": len(own)})


def _chess_steps(dice):
    """For ever: lists of commands, after which the engine is idle again or soon will be."""
    root, board = "startpos", chess.Board()
    while True:
        kind = dice.choices(["move", "back", "new", "go", "noise", "explain", "check"], [30, 5, 1.5, 12, 10, 1, 2])[0]
        if kind == "new" or board.is_game_over():
            board = chess.Board.from_chess960_pos(dice.randrange(960)) if dice.random() < 0.3 else chess.Board()
            root = f"fen {board.shredder_fen()}" if board.chess960 else "startpos"
            yield [f"setoption name UCI_Chess960 value {str(board.chess960).lower()}", "ucinewgame"]
            kind = "back"
        if kind == "move":
            board.push(dice.choice(list(board.legal_moves)))
        elif kind == "back" and board.move_stack:
            board.pop()
        if kind in ("move", "back"):
            whole = f"position {root} moves {' '.join(move.uci() for move in board.move_stack)}"
            yield [
                whole
                if dice.random() < 0.8
                else f"position fen {board.shredder_fen() if board.chess960 else board.fen()}"
            ]
        elif kind == "go":
            go = dice.choice(["go depth 1", "go depth 3", "go nodes 300"])
            yield [go, "explain"] if dice.random() < 0.05 else [go]
        elif kind == "noise":
            yield [
                dice.choice(
                    [
                        "stop",
                        "d",
                        "never heard",
                        "UCI",
                        "setoption name None",
                        "白",
                        "go perft 1",
                        *(f"setoption name MultiPV value {n}" for n in (1, 2)),
                    ]
                )
            ]
        elif kind == "explain":
            yield [f"explain {dice.choice(_CHESS_EXPLAINS)}"]
        else:
            yield ["explain json next", "d"]


def _chess_step(client, lines):
    """The engine's lines, and the proxy's."""
    client.send(*lines)
    seen = []
    if re.match(r"\s*go\s+(depth|nodes)", lines[0]):
        seen += client.until("bestmove")
    elif "perft" in lines[0]:
        seen += client.until("Nodes searched")
        seen += client.until("$")
    if any("explain" in line for line in lines):
        seen += client.until("info string explain done")
    client.send("isready")
    seen += client.until("readyok")
    own = [re.sub(r" (nps|time) \d+", "", line) for line in seen if not line.startswith("info string explain")]
    return own, [line.removeprefix("info string explain ") for line in seen if line.startswith("info string explain")]


def check_chess(engine, flags, seed, count):
    dice, counts = random.Random(seed), Counter()
    with Uci(engine) as bare, Uci.proxy(engine, *flags) as proxy:
        for step in _chess_steps(dice):
            lines = [_dressed(dice, line) for line in step]
            expected, _ = _chess_step(bare, [line for line in lines if "explain" not in line] or [""])
            found, added = _chess_step(proxy, lines)
            assert found == expected, (seed, step, expected, found)
            assert not any("internal error" in line or "position is not known" in line for line in added), (
                seed,
                step,
                added,
            )
            if step[-1] == "d" and added:
                shown = next(line for line in found if line.startswith("Fen: ")).removeprefix("Fen: ")
                position = json.loads(added[0].removeprefix("json "))["position"]
                boards = (chess.Board(fen, chess960=True) for fen in (shown, position["fen"]))
                assert len({board.fen() for board in boards}) == 1, (seed, shown, position["fen"])
                counts["boards compared"] += 1
            explains = sum("explain" in line for line in step)
            counts += Counter({"commands": len(step), "explains": explains, "replies compared": len(step) - explains})
            if counts["commands"] >= count:
                return counts


def cases(gnugo, katago_command, stockfish, network):
    """The proxy's evaluators are made cheap, since the maps are not what is tested."""
    quick = ["--method", "sarfa", "--device", "cpu"]
    return {
        "GNU Go": (check_go, [gnugo, "--mode", "gtp", "--level", "0", "--seed", "1"], [*quick, "--model", network]),
        "KataGo": (check_go, katago_command, quick),
        "Stockfish": (check_chess, [stockfish], [*quick, "--depth", "1", "--processes", "1", "--seconds", "0.02"]),
    }


def main(total=100_000, names=(), session=5000):
    gnugo, katago, stockfish = map(resources.find_program, ("gnugo", "katago", "stockfish"))
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder) / "gtp.cfg").write_text(resources.KATAGO_CONFIG)
        katago_command = [katago, "gtp", "-model", resources.SMALL_NETWORK, "-config", config]
        for name, (check, engine, flags) in cases(gnugo, katago_command, stockfish, resources.SMALL_NETWORK).items():
            if names and name not in names:
                continue
            counts, seed = Counter(), 100
            while (left := -(-total // 3) - counts["commands"]) > 0:
                counts += check(engine, flags, seed := seed + 1, min(left, session))
            print(name, dict(counts), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), names=sys.argv[2:])
