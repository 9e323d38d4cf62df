"""The queries and results of the protocol, as far as we read them. It does no I/O."""

import json
import re
from typing import Any

import msgspec

from adapters.games.go.coordinates import move_index, move_names
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import parse_rules
from adapters.games.go.steps import Move, Setup
from engine_proxy.fronts.query import COLOURS, Query
from engine_proxy.fronts.subject import Choice, Situation
from explain.errors import InputError
from explain.methods import check_method
from explain.position import Colour, opponent

_PAIR = re.compile(r"\((\d{1,3}), *(\d{1,3})\)")


class Asking(msgspec.Struct, rename="camel"):
    id: str
    moves: list[tuple[str, str]]
    rules: str | dict[str, Any]
    board_x_size: int
    board_y_size: int
    initial_stones: list[tuple[str, str]] = []
    initial_player: str | None = None
    komi: float | None = None
    white_handicap_bonus: str | int | None = None
    analyze_turns: list[int] | None = None
    max_visits: int = 0
    priority: int = 0
    override_settings: dict[str, Any] = {}
    avoid_moves: list[Any] = []
    allow_moves: list[Any] = []

    @property
    def turns(self) -> list[int]:
        return [len(self.moves)] if self.analyze_turns is None else self.analyze_turns

    def history(self, turn: int) -> GoHistory:
        """Raises InputError for a query that KataGo will refuse too."""
        rules = parse_rules(self.rules if isinstance(self.rules, str) else json.dumps(self.rules))
        if self.white_handicap_bonus is not None:
            rules = rules.with_rule("whiteHandicapBonus", self.white_handicap_bonus)
        usual_komi = 6.5 if rules.scoring == "territory" else 7.0 if rules.button else 7.5
        komi = usual_komi if self.komi is None else self.komi
        stones = self._moves(self.initial_stones)
        black, white = (tuple(each.point for each in stones if each.colour == side) for side in ("black", "white"))
        is_handicap = len(black) > 1 and not white
        first = _colour(self.initial_player or (self.moves[0][0] if self.moves else "w" if is_handicap else "b"))
        steps = (Setup(black, white, ()),) if stones else ()
        played = self._moves(self.moves[:turn])
        mover = opponent(played[-1].colour) if played else first
        return GoHistory(self.board_x_size, self.board_y_size, komi, rules, (*steps, *played), mover)

    def _moves(self, pairs: list[tuple[str, str]]) -> list[Move]:
        width, height = self.board_x_size, self.board_y_size

        def name(text: str) -> str:
            pair = _PAIR.fullmatch(text)
            is_on_board = pair and int(pair[1]) < width <= 25 and int(pair[2]) < height <= 25
            return move_names(width, height)[int(pair[2]) * width + int(pair[1])] if pair and is_on_board else text

        return [Move(_colour(colour), move_index(name(point), width, height)) for colour, point in pairs]


class Wish(msgspec.Struct, forbid_unknown_fields=True):
    """The value of a query's `explain`."""

    move: str | None = None
    versus: str | None = None
    method: str | None = None

    def as_query(self) -> Query:
        if self.method:
            check_method(self.method)
        return Query(self.move or "next", versus=self.versus, method=self.method)


class Candidate(msgspec.Struct, rename="camel"):
    move: str
    order: int
    visits: int
    winrate: float
    score_lead: float
    pv: list[str]


class Result(msgspec.Struct, rename="camel"):
    id: str = ""
    turn_number: int | None = None
    is_during_search: bool = False
    error: str | None = None
    move_infos: list[Candidate] = []

    @property
    def top_move(self) -> str | None:
        return min(self.move_infos, key=lambda each: each.order).move if self.move_infos else None


def situation(asking: Asking, result: Result, point_of_view: str | None) -> Situation[GoHistory]:
    """With the search as a line of `kata-analyze`, from the `point_of_view` that the engine's config names."""
    history = asking.history(result.turn_number or 0)
    if not result.top_move:
        return Situation(history)
    stated = str(asking.override_settings.get("reportAnalysisWinratesAs", point_of_view))
    sides = COLOURS.get(stated.lower(), history.to_move), point_of_view or history.to_move
    sign = 1 if sides[0] == sides[1] else -1
    line = " ".join(
        f"info move {each.move} visits {each.visits} winrate {0.5 + sign * (each.winrate - 0.5)} "
        f"scoreLead {sign * each.score_lead} order {each.order} pv {' '.join(each.pv)}"
        for each in result.move_infos
    )
    heard = () if asking.avoid_moves or asking.allow_moves else (line,)
    return Situation(history, analysis=Choice(history, result.top_move, heard))


def _colour(text: str) -> Colour:
    if text.lower() not in COLOURS:
        raise InputError(f"{text!r:.20} is not a player")
    return COLOURS[text.lower()]
