import json
import runpy

import numpy as np
import pytest

from adapters.agents.engines.uci.lines import depth_reached, final_variations
from adapters.agents.engines.uci.visits import read_visits
from adapters.games.chess.position import ChessPosition
from explain.analysis import human_chance
from explain.evaluation import Failure, Request

ITALIAN = ChessPosition.from_fen("r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4")
# Rd8 mates, Rxa1 wins the queen, and most other moves lose the rook.
TACTIC = ChessPosition.from_fen("6k1/5ppp/8/8/8/7P/5PPK/q2R4 w - - 0 1")
SHUFFLED = ChessPosition.from_fen("1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1", chess960=True)


def ask(pool, *requests):
    return list(pool.evaluate(requests, lambda: False))


def named(position, result):
    return {position.move_name(move): result.values[move] for move in np.flatnonzero(np.isfinite(result.values))}


def test_values_equal_the_peers(open_pool, stockfish, shared):
    peer = runpy.run_path(shared / "baselines/sarfa_peer.py")["SarfaPeer"](stockfish, 6)
    puzzles = json.loads((shared / "data/chess-pieces.json").read_text())[:8]
    positions = [ChessPosition.from_fen(puzzle["fen"]) for puzzle in puzzles]
    results = ask(open_pool(stockfish, depth=6, processes=2), *map(Request, positions))
    expected = [peer._values(position.board) for position in positions]
    peer._local.engine.communicate("quit\n")
    for position, result, values in zip(positions, results, expected, strict=True):
        assert named(position, result) == pytest.approx(values)


@pytest.mark.parametrize("name", ["stockfish", "fairy-stockfish", "ethereal-chess", "toga2"])
def test_answers_repeat_whatever_came_before(open_pool, program, name):
    requests = [Request(ITALIAN), Request(TACTIC), Request(ITALIAN, top=2)]
    first = ask(open_pool(program(name)), *requests)
    later = ask(open_pool(program(name), processes=2), *requests[::-1], *requests)[3:]
    for one, other in zip(first, later, strict=True):
        np.testing.assert_array_equal(one.values, other.values)
        assert one[1:] == other[1:]


@pytest.mark.parametrize(
    "engine",
    ["stockfish", "fairy-stockfish", "ethereal-chess", "toga2", "gnuchess --uci", "no searchmoves", "no multipv"],
)
def test_every_kind_of_request_is_right_whatever_the_engine_lacks(open_pool, program, faulty, engine):
    name, *arguments = engine.split()
    pool = open_pool(*(faulty(engine) if name == "no" else (program(name), *arguments)))
    mate, blunder = TACTIC.parse_move("Rd8"), TACTIC.parse_move("Rb1")
    others = tuple(int(move) for move in np.flatnonzero(TACTIC.legal) if move != mate)
    forced = ChessPosition.from_fen("7k/8/8/8/8/8/P5q1/R6K w")
    every, alone, rest, only = ask(
        pool, Request(TACTIC), Request(TACTIC, (blunder,), 1), Request(TACTIC, others, 1), Request(forced)
    )
    assert (np.isfinite(every.values) == TACTIC.legal).all()
    assert (every.values[mate], every.lead, every.line) == (40, 40, ("d1d8",)) and every.win > 0.99
    assert list(named(TACTIC, alone)) == ["d1b1"] and alone.lead < -3 and alone.win < 0.25
    assert alone.win == pytest.approx(human_chance(alone.lead))
    assert rest.line[0] == "d1a1" and 2 < rest.lead < 40 and np.isnan(rest.values[mate])
    assert list(named(forced, only)) == ["h1g2"] and only.lead > 3


def test_top_limits_the_moves_and_effort_changes_the_search(open_pool, stockfish):
    quick, slow = ask(open_pool(stockfish), Request(ITALIAN, top=3, effort=0.2), Request(ITALIAN, top=3, effort=20))
    assert len(named(ITALIAN, quick)) == len(named(ITALIAN, slow)) == 3
    assert named(ITALIAN, slow) != named(ITALIAN, quick)


def test_chess960_follows_the_position(open_pool, stockfish, program):
    as_960 = ChessPosition.from_fen(ITALIAN.fen, chess960=True)
    shuffled, standard, renamed = ask(open_pool(stockfish), Request(SHUFFLED), Request(ITALIAN), Request(as_960))
    assert {"f1g1", "f1b1"} <= set(named(SHUFFLED, shuffled))
    assert named(ITALIAN, standard)["e1g1"] == named(as_960, renamed)["e1h1"]
    refused, answered = ask(open_pool(program("toga2")), Request(SHUFFLED), Request(as_960))
    assert "does not play Chess960" in refused.reason
    assert (np.isfinite(answered.values) == as_960.legal).all()


def test_a_request_with_nothing_to_value_fails(open_pool, stockfish):
    mated = TACTIC.play(TACTIC.parse_move("Rd8"))
    answers = ask(open_pool(stockfish), Request(mated), Request(TACTIC, ()))
    assert answers == [Failure("checkmate"), Failure("none of the moves to value is legal")]


def test_only_evaluation_options_are_mirrored(open_pool, stockfish, tmp_path):
    log = tmp_path / "log"
    ignored = {"Threads": "4", "Hash": "512", "Skill Level": "0", "UCI_LimitStrength": "true", "MultiPV": "3"}
    ignored |= {"Debug Log File": str(log), "Clear Hash": "", "Unheard Of": "1"}
    plain = open_pool(stockfish, options=tuple(ignored.items()))
    classical = open_pool(stockfish, options=(("use nnue", "false"),))
    assert (plain.info.kind, plain.info.unit) == ("engine", "pawns") and plain.info.name.startswith("Stockfish")
    assert plain.info.settings.pop("reason")
    assert plain.info.settings == {"depth": 4, "nodes": 10_000, "options": {}} and not log.exists()
    if not classical.info.settings["options"]:
        pytest.skip("this Stockfish has no classical evaluation")
    assert named(ITALIAN, *ask(plain, Request(ITALIAN))) != named(ITALIAN, *ask(classical, Request(ITALIAN)))


def test_only_the_last_exact_line_of_each_rank_counts():
    lines = [
        "info depth 1 multipv 1 score cp 90 pv a2a3",
        "info depth 2 multipv 1 score cp 20000 pv e2e4 e7e5",
        "info depth 2 multipv 2 score cp 5 pv h2h3",
        "info multipv 2 depth 2 score mate -3 wdl 0 500 500 pv d2d4 time 3",
        "info depth 3 multipv 1 score cp 70 lowerbound pv g1f3",
        "info string score cp 1 pv b2b3",
    ]
    found = final_variations(lines, 2)
    assert [(line.line, line.lead) for line in found.values()] == [(("e2e4", "e7e5"), 40), (("d2d4",), -40)]
    assert found["d2d4"].win < 0.001 and found["d2d4"].mate == -3
    assert final_variations(lines, 2, own_odds=True)["d2d4"].win == 0.25


def test_lc0s_statistics_rank_moves_by_visits_and_then_by_prior():
    row = "info string {} (322 ) N: {:>7} (+ 0) (P: {:5.2f}%) (WL:  -.-----) (D: -.---) (Q:  0.10000) (V:  -.----)"
    lines = [row.format(*stated) for stated in [("a2a3", 0, 1), ("b2b4", 0, 9), ("c2c3", 25, 60), ("e1h1", 75, 30)]]
    lines += [row.format("node ", 101, 100), "info depth 4 nodes 101 score cp 25 wdl 300 600 100 pv e1g1 g8f6"]
    result = read_visits(ITALIAN, lines)
    values = named(ITALIAN, result)
    assert sorted(values, key=values.get, reverse=True)[:4] == ["e1g1", "c2c3", "b2b4", "a2a3"]
    assert np.exp(values["e1g1"]) == pytest.approx(0.78) and len(values) == ITALIAN.legal.sum()
    assert result[1:4] == (0.6, 0.25, ("e1g1", "g8f6"))
    assert isinstance(read_visits(ITALIAN, lines[-1:]), Failure)


def test_an_engine_with_statistics_searches_for_the_visits_asked_for(open_pool, faulty):
    pool = open_pool(*faulty("statistics"), visits=30, processes=None)
    values = named(ITALIAN, *ask(pool, Request(ITALIAN)))
    assert np.exp(values["a2a3"]) == pytest.approx(0.35)
    assert (pool.searches, pool.processes, pool.info.unit) == (False, 1, "logit")


def test_the_depth_that_a_number_of_nodes_reaches_is_read_from_a_search():
    lines = ["info depth 4 seldepth 9 nodes 900", "info depth 7", "info nodes 950", "info depth 5 nodes 1100"]
    assert [depth_reached(lines, nodes) for nodes in (10, 1000, 2000)] == [0, 4, 5]
