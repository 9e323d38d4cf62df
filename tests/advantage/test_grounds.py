"""What a move is said to rest on."""

import json
import re
import statistics
from itertools import chain

import pytest

from adapters.games.chess.position import ChessPosition
from benchmarks.quality_cases import chess_cases, game_cases, ladder_cases
from engine_proxy.render.board import draw_legend, evidence
from engine_proxy.render.selection import notable_points
from engine_proxy.render.sentences import caveats, grounds
from engine_proxy.render.text import text_lines
from engine_proxy.research.baselines import RandomAgent
from explain.driver import Driver
from explain.method import Question

MATE = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4"
JARGON = re.compile(r"logit|\bedge\b|evaluator|advantage|method|sarfa|[a-h][1-8][a-h][1-8]", re.IGNORECASE)


@pytest.fixture(scope="module")
def fault(shared, engine, ask):
    cases = [json.loads(line) for line in (shared / "data/chess-faults.jsonl").read_text().splitlines()]

    def explain(said):
        case = next(case for case in cases if said in case["said"])
        return ask(engine, case["fen"], case["move"], case["versus"])

    return explain


@pytest.mark.parametrize(
    ("fen", "move", "sentence"),
    [
        (MATE, "h5f7", "The white bishop on c4 guards f7: without it, 4.Qxf7+ would fail to 4...Kxf7."),
        (
            "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1",
            "d1d8",
            r"The black pawn on (..) hems in its own king: without it, Black could answer 1.Rd8\+ with 1...K\1.",
        ),
        (
            "r3k1r1/p4pP1/1p2pn1B/7Q/3bR3/6P1/PP3q1P/R6K w - - 0 21",
            "e4e6",
            "The white queen on h5 pins the black pawn on f7: without it, 21.Rxe6+ would fail to 21...fxe6.",
        ),
    ],
)
def test_the_sentence_says_what_the_man_does(engine, ask, fen, move, sentence):
    (told,) = grounds(ask(engine, fen, move))
    assert told == sentence or re.fullmatch(sentence, told)


@pytest.mark.parametrize(
    "said",
    [
        "Without the white rook on e1, d4g4",
        "With a black knight on h8 instead of b8",
        "With a white pawn on b3",
        "Without the black pawn on h7, g7g6",
        "With a black pawn on f4",
        "Without the white knight on g1, e4e5",
        "With a black pawn on d3, h2h3",
    ],
)
def test_no_mere_material_no_added_man_and_one_baseline(fault, said):
    found = fault(said)
    told = " ".join(grounds(found))
    assert not re.search(r"^With|on (e1|h8|b3|g1|h1|f4|d3|d7) ", told)
    root = found.assessment["move"]
    assert {(each["value_before"], each["win_before"]) for each in found.evidence.values()} == {
        (root["value"], root["win"])
    }
    words = [*text_lines(found), *chain(*evidence(found)), *(meaning for _, meaning in draw_legend(found))]
    assert not JARGON.search(" ".join(words))


@pytest.mark.parametrize(("move", "point"), [("e3e4", "e2"), ("d8h4", "f3")])
def test_a_point_that_matters_is_not_denied(fault, move, point):
    found = fault(f"no edit that leaves {move} legal")
    assert not any("No point" in line for line in caveats(found))
    assert move == "e3e4" or point in notable_points(found)
    assert "threat" not in map(found.role, found.scores)


def test_a_published_method_calls_no_dropped_man_a_threat(maia, ask):
    found = ask(maia, "rnb1kbnr/ppp1pppp/8/q7/8/P1N5/1PPP1PPP/R1BQKBNR w KQkq - 0 5", "b2b4", method="paper")
    words = " ".join([*text_lines(found), *chain(*evidence(found))])
    assert "threat" not in words and "%" not in words and not JARGON.search(words)
    assert {found.role(point) for point in ("e2", "b1", "d3")} == {"open"} and found.role("b2") == "required"


@pytest.mark.parametrize("effort", [0.25, 1, 4])
def test_every_search_grows_with_the_effort_and_the_check_is_the_roots_size(engine, effort):
    requests = []

    class Spy:
        info, searches, batch_size = engine.evaluator.info, True, 4096

        def evaluate(self, batch, stopped):
            requests.extend(batch)
            return engine.evaluator.evaluate(batch, stopped)

    position = ChessPosition.from_fen(MATE)
    found = Driver(Spy()).explain(Question(position, position.parse_move("h5f7"), effort=effort), "advantage")
    check = found.evidence["c4"]["check"]
    assert check["effort"] == found.assessment["effort"] and check["move"]["value"] == found.evidence["c4"]["value"]
    edits = [request for request in requests if request.position.key != position.key]
    assert {request.effort for request in edits} == {0.025 * effort, 0.1 * effort, effort, check["effort"]}
    assert {request.position.fen for request in edits if request.effort > effort} == {check["position"]["fen"]}


def test_a_ladder_breaker_is_confirmed(network, shared):
    case = list(ladder_cases())[-1]
    (told,) = grounds(network.explain(Question(case.position, case.move), "advantage"))
    assert told == "The black stone on C14 decides the ladder: without it, K7 would be a mistake."


@pytest.mark.parametrize("searches", [False, True])
def test_two_random_agents_measure_nothing_alike(network, shared, searches):
    agents = [Driver(RandomAgent(seed, searches=searches)) for seed in (1, 2)]
    cases = list(chess_cases("chess-tactics"))[:12] if searches else list(game_cases(network))[:4]
    maps = [
        [agent.explain(Question(case.position, case.move), "advantage").measured for agent in agents] for case in cases
    ]
    pairs = [(first[point], second[point]) for first, second in maps for point in first]
    assert abs(statistics.correlation(*zip(*pairs, strict=True))) < 0.3
