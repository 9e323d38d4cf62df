"""The positions and evaluators of the quality benchmark."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_evaluator
from adapters.games.chess.position import ChessPosition
from adapters.games.go.coordinates import move_index
from adapters.games.go.history import GoHistory
from adapters.games.go.steps import Setup
from adapters.games.reading import read_game
from adapters.support.processes import EngineCommand
from explain.driver import Driver
from explain.position import Colour, Position
from tests.support import resources

DATA = resources.SHARED / "data"


class Case(NamedTuple):
    position: Position
    move: int
    labels: tuple[str, ...] = ()
    """The points that should stand out."""


def open_stockfish() -> Driver:
    if not (program := resources.find_program("stockfish")):
        raise SystemExit("stockfish is not installed")
    return Driver(open_evaluator(Agent("chess", EngineCommand((program,), Path.cwd()))))


def open_small_network() -> Driver:
    return Driver(open_evaluator(Agent("go", model=resources.SMALL_NETWORK, device="cpu")))


def read_set(name: str) -> list[dict[str, Any]]:
    if not DATA.is_dir():
        raise SystemExit(f"there is no {DATA}; ENGINE_PROXY_SHARED names the folder with the labelled positions")
    entries: list[dict[str, Any]] = json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
    return entries


def chess_cases(name: str) -> Iterator[Case]:
    for entry in read_set(name):
        position = ChessPosition.from_fen(entry["fen"])
        move = position.parse_move(entry.get("move") or entry["line"][0])
        yield Case(position, move, tuple(entry.get("salient", ())))


def ladder_cases() -> Iterator[Case]:
    for entry in read_set("go-ladders"):
        stones = {colour: tuple(move_index(name, 19, 19) for name in entry[colour]) for colour in ("black", "white")}
        mover: Colour = "black" if entry["to_move"] == "B" else "white"
        position = GoHistory(19, 19, komi=7.5, steps=(Setup(**stones),), to_move=mover).position()
        yield Case(position, position.parse_move(entry["move"]), tuple(entry["breakers"]))


def game_cases(driver: Driver) -> Iterator[Case]:
    """The network's own move in one position of each game, from the opening to the endgame."""
    for number, path in enumerate(sorted((DATA / "games").glob("*.sgf"))):
        history = read_game(str(path), 1)
        position = history.at(min(20 + 7 * number, history.ply - 10)).position()
        yield Case(position, driver.best_move(position))


def places(position: Position) -> dict[str, tuple[int, int]]:
    described = position.describe()
    height = len(described["board"])
    return {f"{column}{height - y}": (x, y) for y in range(height) for x, column in enumerate(described["columns"])}


def removable(position: Position) -> list[str]:
    """The stones, or the pieces other than kings."""
    board = position.describe()["board"]
    return [point for point, (x, y) in places(position).items() if board[y][x] not in ".kK"]
