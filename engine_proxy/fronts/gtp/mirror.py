"""Follows the engine's board through the commands that it accepts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from adapters.games.go.coordinates import move_index, move_names
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import parse_rules
from adapters.games.go.steps import Move, Setup
from engine_proxy.fronts.gtp.engine_view import EngineView, read_diagram
from engine_proxy.fronts.gtp.lines import Exchange
from engine_proxy.fronts.query import COLOURS
from engine_proxy.fronts.relay.streams import decoded
from engine_proxy.fronts.subject import Choice, Situation, unknown_position
from explain.errors import InputError
from explain.position import Colour, opponent

ANALYSIS_COMMANDS = ("analyze", "lz-analyze", "kata-analyze")
SILENT_MOVES = ("go", "auto")
"""Leela Zero plays on these without a reply."""


# Points stay names until a position is wanted: the client may never say how large the board is.
class _Played(NamedTuple):
    colour: Colour
    point: str


class _Placed(NamedTuple):
    black: Sequence[str] = ()
    white: Sequence[str] = ()
    empty: Sequence[str] = ()


_Steps = Sequence[_Played | _Placed]
_Choice = tuple[_Steps, _Played, dict[object, str]]
"""The game, the move, and the analysis that came with it, by the komi and rules under which it holds."""


class GtpMirror:
    def __init__(self, start: GoHistory, folder: Path) -> None:
        """`folder` is the engine's, in which it looks for the files of `loadsgf`."""
        self._start, self._folder = start, folder
        self._size: tuple[int, int] | None = None
        self._komi, self._rules = start.komi, start.rules
        self._turned = False
        self._lost: str | None = None
        self.game_number = 0
        self._before_resize: tuple[list[_Played | _Placed], Colour, str | None, int] | None = None
        self._forget_choices()
        self.clear()

    def follow(self, exchange: Exchange) -> None:
        name = exchange.command.name
        try:
            if exchange.accepted is None and (name in CHANGES or name in SILENT_MOVES):
                raise InputError("it got no reply")
            if not exchange.accepted:
                return
            if name in _HANDLERS:
                self._before_resize = None
                _HANDLERS[name](self, exchange)
            elif name == "showboard":
                self._check_emptiness(exchange)
            elif name.startswith(_LEELA_PREFIXES) or not name.isascii():  # KataGo skips such letters.
                raise InputError("it is not a known command")
        except Exception as error:  # Whatever the cause, the game goes on.
            cause = error if isinstance(error, InputError) else "its form is unusual"
            self._lost = f"{name} could not be followed ({cause})"

    def situation(self, view: EngineView) -> Situation[GoHistory]:
        if self._lost:
            raise unknown_position(self._lost)
        shown = (len(view.diagram[0]), len(view.diagram)) if view.diagram else (self._start.width, self._start.height)
        width, height = self._size or shown
        komi = self._komi if view.komi is None else view.komi

        def history(steps: _Steps, to_move: Colour) -> GoHistory:
            indexed = tuple(
                Move(step.colour, move_index(step.point, width, height))
                if isinstance(step, _Played)
                else Setup(*(tuple(move_index(point, width, height) for point in points) for points in step))
                for step in steps
            )
            return type(self._start)(width, height, komi, view.rules or self._rules, indexed, to_move)

        def choice(made: _Choice | None) -> Choice | None:
            if made is None:
                return None
            line = made[2].get((self._komi, self._rules))
            return Choice(history(made[0], made[1].colour), made[1].point, (line,) if line else ())

        try:
            now = history(self._steps, self._to_move)
        except InputError as error:
            raise unknown_position(str(error)) from error
        return Situation(now, choice(self._decision), choice(self._analysis), None if self._turned else view.diagram)

    def clear(self, _: Exchange | None = None) -> None:
        self._steps: list[_Played | _Placed] = []
        self._to_move: Colour = "black"
        self._lost = None
        self.game_number += 1

    def _check_emptiness(self, exchange: Exchange) -> None:
        """KataGo keeps its game if `boardsize` changes nothing. Other stones come from a file or a refused handicap."""
        if self._steps or not "".join(read_diagram(exchange.lines) or ()).strip("."):
            return
        if self._before_resize:
            self._steps, self._to_move, self._lost, self.game_number = self._before_resize
        else:
            self._lost = self._lost or "the engine shows another board than the empty one that was expected"

    def _forget_choices(self) -> None:
        """They outlive `clear_board`, with which a GUI starts to replay the same game."""
        self._decision: _Choice | None = None
        self._analysis: _Choice | None = None
        self.analysis_line = b""
        """The `info` line from which the analysis's top move was taken."""

    def resize(self, exchange: Exchange) -> None:
        numbers = [int(number) for word in exchange.command.arguments for number in word.split(":")]
        if self._steps and self._size in (None, (numbers[0], numbers[-1])):
            self._before_resize = self._steps, self._to_move, self._lost, self.game_number
        self._set_size(numbers[0], numbers[-1])

    def _set_size(self, width: int, height: int) -> None:
        if self._size != (width, height):
            self._size = width, height
            self._forget_choices()
        self.clear()

    def orient(self, exchange: Exchange) -> None:
        """GNU Go keeps the client's coordinates, but draws its board turned."""
        self._turned = int(exchange.command.arguments[0]) != 0
        self.clear()

    def play(self, exchange: Exchange) -> None:
        colour, arguments = _mover(exchange)
        self._add(_Played(colour, arguments[0]))

    def play_sequence(self, exchange: Exchange) -> None:
        for played in _pairs(exchange.command.arguments):
            self._add(played)

    def decide(self, exchange: Exchange) -> None:
        colour = _mover(exchange, self._to_move)[0]
        words = exchange.lines[-1].split()[1:] if exchange.command.streams else exchange.words
        move = words[0]
        if move.lower() != "cancelled":
            self._decision = None if move.lower() == "resign" else self._chosen(_Played(colour, move), exchange)

    def generate(self, exchange: Exchange) -> None:
        self._decision = None
        self.decide(exchange)
        if self._decision:
            self._add(self._decision[1])

    def analyse(self, exchange: Exchange) -> None:
        self._to_move = _mover(exchange, self._to_move)[0]
        words = exchange.analysis.split(maxsplit=3)
        if words[1:2] == [b"move"] and len(words) > 2:
            self._analysis = self._chosen(_Played(self._to_move, decoded(words[2])), exchange)
            self.analysis_line = exchange.analysis

    def _chosen(self, move: _Played, exchange: Exchange) -> _Choice:
        line = "" if exchange.command.is_restricted else decoded(exchange.analysis)
        return tuple(self._steps), move, {(self._komi, self._rules): line}

    def undo(self, exchange: Exchange) -> None:
        counted = exchange.command.name == "gg-undo" and exchange.command.arguments
        for _ in range(int(exchange.command.arguments[0]) if counted else 1):
            if not self._steps or not isinstance(last := self._steps.pop(), _Played):
                raise InputError("it took back a move that was never seen")
            self._to_move = last.colour

    def place_handicap(self, exchange: Exchange) -> None:
        chosen = exchange.command.name == "set_free_handicap"
        self._steps.append(_Placed(black=exchange.command.arguments if chosen else exchange.words))
        self._to_move = "white"

    def set_position(self, exchange: Exchange) -> None:
        self.clear()
        self.add_stones(exchange)

    def add_stones(self, exchange: Exchange) -> None:
        stones = _pairs(exchange.command.arguments)
        if stones:
            self._steps.append(_Placed(*([s.point for s in stones if s.colour == c] for c in ("black", "white"))))

    def set_mover(self, exchange: Exchange) -> None:
        self._to_move = _mover(exchange)[0]

    def load(self, exchange: Exchange) -> None:
        from adapters.games.go.sgf import load_sgf  # Few clients need it, and the handshake must not wait for it.

        name, *number = exchange.command.arguments
        game = load_sgf(self._folder / name, komi=self._komi, rules=self._rules, is_scored=self._start.is_scored)
        if number:
            game = game.at(min(max(int(number[0]) - 1, 0), game.ply))
        self._set_size(game.width, game.height)
        names = move_names(game.width, game.height)
        self._steps = [
            _Played(step.colour, names[step.point])
            if isinstance(step, Move)
            else _Placed(*([names[point] for point in points] for points in step))
            for step in game.steps
        ]
        self._komi, self._rules, self._to_move = game.komi, game.rules, game.to_move

    def set_komi(self, exchange: Exchange) -> None:
        self._komi = float(exchange.command.arguments[0])

    def set_rules(self, exchange: Exchange) -> None:
        name = " ".join(exchange.command.arguments)
        on_kgs = exchange.command.name == "kgs-rules" and name.lower() == "chinese"
        self._rules = parse_rules("chinese-kgs" if on_kgs else name)

    def set_rule(self, exchange: Exchange) -> None:
        key, value = exchange.command.arguments
        self._rules = self._rules.with_rule(key, value)

    def _add(self, played: _Played) -> None:
        if played.point.lower() != "resign":
            self._steps.append(played)
            self._to_move = opponent(played.colour)


def _mover(exchange: Exchange, default: Colour | None = None) -> tuple[Colour, list[str]]:
    """The colour that a command acts for, and its other arguments. GNU Go has commands with it in their names."""
    _, name, arguments = exchange.command
    if (ending := name.rpartition("_")[2]) in ("black", "white"):
        return COLOURS[ending], arguments
    if default and not (arguments and arguments[0].lower() in COLOURS):
        return default, arguments
    return COLOURS[arguments[0].lower()], arguments[1:]


def _pairs(words: Sequence[str]) -> list[_Played]:
    return [_Played(COLOURS[colour.lower()], point) for colour, point in zip(words[::2], words[1::2], strict=True)]


_HANDLERS: dict[str, Callable[[GtpMirror, Exchange], None]] = {
    name: handler
    for handler, names in {
        GtpMirror.resize: "boardsize rectangular_boardsize",
        GtpMirror.clear: "clear_board",
        GtpMirror.orient: "orientation",
        GtpMirror.play: "play black white trymove tryko",
        GtpMirror.play_sequence: "gogui-play_sequence play_sequence",
        GtpMirror.generate: "genmove genmove_black genmove_white genmove_debug kgs-genmove_cleanup gomill-genmove_ex "
        "genmove_analyze lz-genmove_analyze kata-genmove_analyze",
        GtpMirror.decide: "reg_genmove gg_genmove restricted_genmove kata-search kata-search_cancellable "
        "kata-search_debug kata-search_analyze kata-search_analyze_cancellable",
        GtpMirror.analyse: " ".join(ANALYSIS_COMMANDS),
        GtpMirror.undo: "undo gg-undo popgo",
        GtpMirror.place_handicap: "fixed_handicap place_free_handicap set_free_handicap",
        GtpMirror.set_position: "set_position",
        GtpMirror.add_stones: "gogui-setup",
        GtpMirror.set_mover: "gogui-setup_player",
        GtpMirror.load: "loadsgf",
        GtpMirror.set_komi: "komi",
        GtpMirror.set_rules: "kata-set-rules kgs-rules",
        GtpMirror.set_rule: "kata-set-rule",
    }.items()
    for name in names.split()
}
DECISIONS = frozenset(name for name, handler in _HANDLERS.items() if handler in (GtpMirror.generate, GtpMirror.decide))
CHANGES = frozenset(name for name, handler in _HANDLERS.items() if handler is not GtpMirror.analyse)
"""The commands after which work on the earlier position is unwanted."""
MOVES = DECISIONS | {name for name, handler in _HANDLERS.items() if handler in (GtpMirror.play, GtpMirror.undo)}
"""Those of them that leave the board's size, the komi and the rules alone."""
RESIZES = frozenset(name for name, handler in _HANDLERS.items() if handler is GtpMirror.resize)
_LEELA_PREFIXES = ("boardsize", "clear_board", "genmove", "komi", "loadsgf", "play", "undo")
"""Leela Zero takes any longer name for the command that it starts with."""
