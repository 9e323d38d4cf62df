"""Compares our evaluation of a network with the real program's `kata-raw-nn`."""

import json
import random
import subprocess
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sgfmill import sgf

from adapters.games.go.coordinates import move_names
from adapters.games.go.rules import RULE_SETS, rules_as_json
from adapters.games.go.steps import Setup
from tests.support.go_games import game, play_randomly

SIZES = [(3, 3), (4, 3), (2, 5), (5, 5), (7, 6), (9, 9), (6, 11), (13, 13), (19, 19), (19, 8)]
_RULE_NAMES = list({rules: name for name, rules in RULE_SETS.items()}.values())
_SETTINGS = "numEigenThreadsPerModel=1,rootPolicyOptimism=0,maxVisits=1"


class Errors(NamedTuple):
    policy: float
    win: float
    lead: float
    ownership: float


def random_histories(count, seed, sizes=SIZES):
    """All rule sets in turn, with handicaps, passes, and an ending at a ko wherever a game has one."""
    chance = random.Random(seed)
    for number in range(count):
        size = sizes[number * len(sizes) // count]
        handicap = chance.sample(move_names(*size)[:-1], chance.choice([0, 0, 0, 2, 3]))
        komi, rules = chance.choice([7.5, 7, 6.5, 6, 0.5, 0, -4.5, 40]), _RULE_NAMES[number % len(_RULE_NAMES)]
        start = game(
            size=size, rules=rules, komi=komi, black=" ".join(handicap), to_move="white" if handicap else "black"
        )
        longest = max(40, size[0] * size[1] * 3 // 2)
        history = play_randomly(start, chance.randrange(longest) if number % 3 else longest, chance.random())
        if number % 3 == 0:
            history = _until_last_ban(history)
        for _ in range(chance.choice([0] * 7 + [1, 1, 2]) if number % 3 else 0):
            history = history.then("pass")
        yield history


def _until_last_ban(history):
    position, last = history.at(0).position(), history.ply
    for ply in range(history.ply):
        position = position.play(position.parse_move(history.move_at(ply)))
        last = ply + 1 if position.bans else last
    return history.at(last)


def recorded_histories(folder, seed):
    chance = random.Random(seed)
    for number, path in enumerate(sorted(folder.glob("*.sgf"))):
        points = [node.get_move()[1] for node in sgf.Sgf_game.from_bytes(path.read_bytes()).get_main_sequence()[1:]]
        names = [move_names(19, 19)[(18 - point[0]) * 19 + point[1]] if point else "pass" for point in points]
        moves = " ".join(names[: chance.randrange(20, len(names))])
        yield game(moves, size=(19, 19), rules=_RULE_NAMES[number % len(_RULE_NAMES)])


def ladder_histories(path):
    for entry in json.loads(path.read_text()):
        stones = {colour: " ".join(entry[colour]) for colour in ("black", "white")}
        yield game(size=(19, 19), to_move="black" if entry["to_move"] == "B" else "white", **stones)


def as_set_up(position):
    """The same stones with no past, which is how KataGo can be shown an edited position."""
    black, white = (tuple(n for n, cell in enumerate(position.stones) if cell == colour) for colour in (1, 2))
    terms = position.terms
    return replace(game(size=terms.grid, to_move=terms.mover), steps=(Setup(black, white),), rules=terms.rules)


def _commands(history, symmetry):
    rules, names = history.rules, move_names(history.width, history.height)
    yield f"rectangular_boardsize {history.width} {history.height}"
    yield "clear_board"
    yield f"kata-set-rules {rules_as_json(rules)}"
    yield f"komi {history.komi}"
    for step in history.steps:
        if isinstance(step, Setup):
            stones = [f"b {names[point]}" for point in step.black] + [f"w {names[point]}" for point in step.white]
            yield f"set_position {' '.join(stones)}"
        else:
            yield f"play {step.colour} {names[step.point]}"
    if history.ply == 0 and history.to_move == "white":
        # The one way to put White on move without a move of Black's: search for White.
        yield "kata-search w"
    yield f"kata-raw-nn {symmetry}"


def ask_katago(katago, config, network, histories, symmetry=0):
    """For each history: the policy (NaN where illegal), and the mover's expected result, lead and ownership."""
    script = "".join(f"{command}\n" for history in histories for command in _commands(history, symmetry))
    command = [katago, "gtp", "-model", network, "-config", config, "-override-config", _SETTINGS]
    done = subprocess.run(command, input=script, capture_output=True, text=True, cwd=config.parent)
    assert done.returncode == 0, done.stderr
    replies = [reply.split() for reply in done.stdout.split("\n\n") if reply.strip()]
    refusals = [" ".join(reply) for reply in replies if reply[0] == "?"]
    assert not refusals, refusals[0]
    for history, words in zip(histories, [reply for reply in replies if "policyPass" in reply], strict=True):
        number = {word: words[index + 1] for index, word in enumerate(words[:-1])}
        policy = [*words[words.index("policy") + 1 : words.index("policyPass")], number["policyPass"]]
        white = history.to_move == "white"
        win = float(number["whiteWin" if white else "whiteLoss"]) + float(number["noResult"]) / 2
        ownership = np.array(words[words.index("whiteOwnership") + 1 :][: len(policy) - 1], float)
        sign = 1 if white else -1
        yield np.array(policy, float), win, float(number["whiteLead"]) * sign, ownership * sign


def probabilities(result):
    odds = np.exp(result.values.astype(float) - np.nanmax(result.values))
    return odds / np.nansum(odds)


def largest_errors(results, answers):
    errors = []
    for number, (result, (policy, win, lead, ownership)) in enumerate(zip(results, answers, strict=True)):
        assert np.array_equal(np.isnan(result.values), np.isnan(policy)), f"position {number} has other legal moves"
        gaps = probabilities(result) - policy, result.win - win, result.lead - lead, result.ownership - ownership
        errors.append([np.nanmax(np.abs(gap)) for gap in gaps])
    return Errors(*np.max(errors, axis=0).tolist())
