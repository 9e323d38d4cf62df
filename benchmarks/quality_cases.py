"""The positions and evaluators of the quality benchmark."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_evaluator
from adapters.games.chess.edits import make_edit
from adapters.games.chess.position import ChessPosition
from adapters.games.go.coordinates import move_index
from adapters.games.go.history import GoHistory
from adapters.games.go.position import GoPosition
from adapters.games.go.steps import Setup
from adapters.games.reading import read_game
from adapters.support.processes import EngineCommand
from explain.driver import Driver
from explain.evaluation import Answers, Request, Result
from explain.explanation import EvaluatorInfo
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


def open_random_agent(seed: int, *, searches: bool = False) -> Driver:
    """A linear policy with random weights: unlike mere noise, it answers alike on boards that are alike."""

    @cache
    def weights(moves: int, cells: int) -> NDArray[np.float32]:
        return np.random.default_rng(seed).standard_normal((cells, moves), np.float32)

    class RandomAgent:
        info, batch_size = EvaluatorInfo("engine", f"random agent {seed}"), 256

        def __init__(self) -> None:
            self.searches = searches

        def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
            for position, moves, *_ in requests:
                cells = np.array(
                    [(cell != ".") * (ord(cell) % 7 - 3.5) for cell in "".join(position.describe()["board"])],
                    np.float32,
                )
                values = cells @ weights(len(position.legal), len(cells)) / 4
                asked = np.isin(np.arange(len(values)), moves) if moves else position.legal
                yield Result(np.where(asked, values, np.float32(np.nan)))

        def close(self) -> None:
            pass

    return Driver(RandomAgent())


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


def without(case: Case, points: list[str]) -> Case | None:
    """None unless the position stays valid and the move legal."""
    position = case.position
    edited: Position | None
    if isinstance(position, GoPosition):
        edited = position.edited(move_index(point, *position.terms.grid) for point in points)
    else:
        assert isinstance(position, ChessPosition)
        edited = make_edit(position, dict.fromkeys(map(chess.parse_square, points)), "").position
    return Case(edited, case.move) if edited and edited.legal[case.move] else None


def turned(case: Case) -> tuple[Case, dict[str, str]]:
    """A square Go board after a quarter turn, and the old name of each of its points."""
    position = case.position
    assert isinstance(position, GoPosition)
    size = position.terms.grid.size
    old = [*np.rot90(np.arange(size).reshape(position.terms.grid)).ravel().tolist(), size]
    ko = old.index(position.ko) if position.ko < size else position.ko
    stones, bans = bytes(position.stones[point] for point in old[:-1]), tuple(sorted(map(old.index, position.bans)))
    names = {position.move_name(new): position.move_name(point) for new, point in enumerate(old)}
    return Case(GoPosition(position.terms, stones, ko, bans), old.index(case.move)), names
