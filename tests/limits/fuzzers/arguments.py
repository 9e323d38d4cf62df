"""The arguments of `explain`, from the line to the moves that they name on a board."""

from adapters.games.chess.history import ChessHistory
from adapters.games.go.history import GoHistory
from engine_proxy.fronts.gtp.lines import parse_command
from engine_proxy.fronts.query import describe_overlay, parse_query
from engine_proxy.fronts.relay.streams import decoded
from engine_proxy.fronts.subject import Choice, Situation, resolve
from explain.methods import METHODS
from tests.limits.fuzzers.text import as_line, sometimes_spoilt

KEYWORDS = ("b", "w", "black", "last", "next", "json", "gfx", "on", "off", "versus", "method")
GO_MOVES = ("C3", "d4", "E5", "J9", "I5", "A0", "T19", "pass", "resign")
CHESS_MOVES = ("e2e4", "e7e5", "Nf6", "O-O", "0-0-0", "e1h1", "b7a8q", "b7b8k", "bxa8=N+", "0000", "--", "Q@e4", "a1a1")
PROMOTING = ChessHistory("r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 0 1")
GAMES = (
    (GoHistory(9, 9), "C3", GO_MOVES),
    (GoHistory(7, 5).then("C3").then("pass"), "D4", GO_MOVES),
    (ChessHistory(), "e2e4", CHESS_MOVES),
    (PROMOTING, "e1g1", CHESS_MOVES),
)


def prepare(folder):
    return case


def case(dice):
    before, decided, moves = dice.choice(GAMES)
    phrases = [*KEYWORDS, *dice.sample(moves, 5), *(f"versus {move}" for move in dice.sample(moves, 3))]
    phrases += [f"method {method}" for method in dice.sample(list(METHODS), 2)]
    line = as_line(dice, "explain " + sometimes_spoilt(dice, " ".join(dice.sample(phrases, dice.randrange(5))), 0.5))
    query = parse_query(parse_command(line).arguments if before.game == "go" else decoded(line).split()[1:])
    if query.switch:
        describe_overlay(query)
        return
    choices = [dice.choice([None, Choice(before, decided)]) for _ in range(2)]
    subject = resolve(query, Situation(dice.choice([before, before.then(decided)]), *choices))
    position = subject.history.position()
    for move in filter(None, (subject.move, query.versus)):
        assert position.legal[position.parse_move(move)]
