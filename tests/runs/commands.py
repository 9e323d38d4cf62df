"""Runs the installed command, and reads what it leaves."""

import json
import subprocess
import time

from tests.support.clients import PATIENCE, PROXY


def lines_of(folder):
    """Strictly: every line must be JSON, and no id may stand twice."""
    lines = [json.loads(line) for line in (folder / "explanations.jsonl").read_text().splitlines()]
    assert len({line["id"] for line in lines}) == len(lines)
    return lines


def games_and_moves(folder):
    lines = lines_of(folder)
    games = sorted((line for line in lines if line.get("kind") == "game"), key=lambda line: line.get("number", 0))
    return games, [line for line in lines if "scores" in line]


def assert_every_move_is_explained(folder):
    games, moves = games_and_moves(folder)
    played = [(game["game_id"], ply, move) for game in games for ply, move in enumerate(game["moves"])]
    assert played and sorted(played) == sorted((line["game_id"], line["ply"], line["move"]) for line in moves)


def start(*words, **options):
    return subprocess.Popen([PROXY, *map(str, words)], stderr=subprocess.PIPE, text=True, **options)


def wait_for_lines(folder, count, process):
    log, deadline = folder / "explanations.jsonl", time.monotonic() + PATIENCE
    while not (log.exists() and log.read_bytes().count(b"\n") >= count):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
