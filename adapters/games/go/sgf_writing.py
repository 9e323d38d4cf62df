"""Go in a match: the terms of a game, and its SGF."""

from dataclasses import replace
from datetime import date
from string import ascii_lowercase

from sgfmill import sgf_grammar

from adapters.agents.agent import EngineCommand
from adapters.agents.contestant import Limits, Player
from adapters.agents.engines.gtp_player import GtpPlayer
from adapters.games.go.history import GoHistory, Move
from adapters.games.go.rules import RULE_SETS, parse_rules
from adapters.games.go.scoring import conclude
from adapters.games.go.sgf import parse_sgf
from adapters.matches.arena import Board, Heading
from adapters.records.history import History
from engine_proxy.runs.matches.table import Outcome, Table
from explain.errors import InputError
from explain.position import Colour

_DEFAULT_RULES = "chinese"
_RULE_NAMES = {rules: name for name, rules in reversed(RULE_SETS.items()) if rules.tax != "all"}
_REASONS = {"resignation": "R", "time": "T"}


class GoArena:
    suffix = ".sgf"
    first_colour: Colour = "black"
    needs_limit = False

    def start(self, opening: History | None, board: Board) -> History:
        size = 19 if board.size is None else board.size
        history = opening or GoHistory(size, size)
        assert isinstance(history, GoHistory)
        if board.size and (history.width, history.height) != (size, size):
            raise InputError(f"its board is {history.width}x{history.height}, and the match's {size}x{size}")
        if (rules := parse_rules(board.rules or _DEFAULT_RULES)) not in _RULE_NAMES:
            raise InputError(f"a match can be scored only under these rules: {', '.join(sorted(_RULE_NAMES.values()))}")
        return replace(history, rules=rules, komi=history.komi if board.komi is None else board.komi)

    def open_player(self, engine: EngineCommand, limits: Limits) -> Player:
        return GtpPlayer(engine, limits)

    def conclude(self, table: Table, scorer: EngineCommand | None) -> Outcome:
        return conclude(table, scorer)

    def result(self, outcome: Outcome) -> str:
        if outcome.winner is None:
            return "0"
        how = _REASONS.get(outcome.termination, "F") if outcome.margin is None else f"{outcome.margin:g}"
        return f"{outcome.winner[0].upper()}+{how}"

    def write(self, history: History, heading: Heading, outcome: Outcome, number: int) -> str:
        assert isinstance(history, GoHistory)
        width, height = history.width, history.height

        def points(indices: tuple[int, ...]) -> list[str]:
            return [ascii_lowercase[i % width] + ascii_lowercase[i // width] for i in indices]

        root = {"FF": 4, "GM": 1, "CA": "UTF-8", "SZ": width if width == height else f"{width}:{height}"}
        root |= {"KM": f"{history.komi:g}", "RU": _RULE_NAMES[history.rules], "DT": date.today(), "RO": number}
        root |= {"PB": heading.black, "PW": heading.white, "RE": heading.result}
        root["GC"] = outcome.detail or outcome.termination
        nodes = [{name: [str(value)] for name, value in root.items()}]
        for step in history.steps:
            if isinstance(step, Move):
                nodes.append({step.colour[0].upper(): points((step.point,)) if step.point < width * height else [""]})
                continue
            if len(nodes) > 1:
                nodes.append({})
            nodes[-1] |= {name: points(stones) for name, stones in zip(("AB", "AW", "AE"), step, strict=True) if stones}
        tree = sgf_grammar.Coarse_game_tree()
        tree.sequence = [
            {name: [sgf_grammar.escape_text(value.encode(errors="replace")) for value in node[name]] for name in node}
            for node in nodes
        ]
        return str(sgf_grammar.serialise_game_tree(tree).decode())

    def read(self, text: str) -> History:
        return parse_sgf(text)

    def heading(self, text: str) -> Heading:
        try:
            root = sgf_grammar.parse_sgf_game(text.encode(errors="replace")).sequence[0]
        except ValueError:  # The reader of the moves forgives more.
            root = {}
        found = (sgf_grammar.simpletext_value(root.get(name, [b""])[0]) for name in ("PB", "PW", "RE"))
        return Heading(*(value.decode().strip() or None for value in found))


ARENA = GoArena()
