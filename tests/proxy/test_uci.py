"""The UCI proxy in front of real Stockfish."""

import re

import chess
import chess.engine
import pytest

from tests.support.clients import PROXY, Uci

BACK_RANK = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"
MIDDLE_GAME = "2r2rk1/pp1bqpp1/2nppn1p/2p3N1/1bP5/1PN3P1/PBQPPPBP/3R1RK1 w - - 0 1"
QUICK = ("--depth", "2", "--method", "sarfa")
ENDLESS = ("--depth", "60", "--method", "paper", "--seconds", "1000")


@pytest.fixture(scope="module")
def running(stockfish):
    with Uci.proxy([stockfish], *QUICK) as proxy:
        yield proxy


@pytest.fixture
def uci(running):
    running.send("setoption name UCI_Chess960 value false", "ucinewgame", "isready")
    running.until("readyok")
    return running


def subject(record):
    return record["move"], record["position"]["to_move"], record["chosen_by"]


def test_a_session_is_the_engines_own_but_for_added_options(stockfish):
    def session(client):
        with client:
            client.send("uci", "setoption name MultiPV value 2", "nonsense", "position startpos moves e2e4", "isready")
            lines = client.until("readyok")
            client.send("go depth 6")
            return [re.sub(r" (nps|time) \d+", "", line) for line in lines + client.until("bestmove")]

    own, relayed = session(Uci([stockfish])), session(Uci.proxy([stockfish]))
    assert [line for line in relayed if line in own] == own
    assert all(line.startswith("option name ") for line in relayed if line not in own)


def test_explain_waits_for_a_limited_search_and_finishes_before_quit(stockfish):
    with Uci.proxy([stockfish], "--depth", "2") as proxy:
        proxy.send(f"position fen {BACK_RANK}", "go depth 12", "explain json method paper", "quit")
        assert proxy.until("bestmove")[-1].split()[1] == "d1d8"
        record = proxy.record()
        assert proxy.finish() == []
    assert subject(record) == ("d1d8", "white", "engine")
    assert record["complete"]
    assert set(record["scores"]) | set(record["untested"]) == set(chess.SQUARE_NAMES)
    assert record["scores"]["d1"] == 1
    assert (record["evaluator"]["kind"], proxy.process.returncode) == ("engine", 0)


def test_a_decision_holds_for_its_position_and_the_next(uci):
    board = chess.Board()
    board.push_uci(move := uci.search("startpos", "depth 4"))
    uci.send(f"position fen {board.fen()}")
    assert subject(uci.explain()) == (move, "white", "engine")
    uci.send(f"position startpos moves {move} a7a6")
    assert subject(uci.explain())[1:] == ("white", "evaluator")
    assert subject(uci.explain("last")) == ("a7a6", "black", "played")
    assert subject(uci.explain("Na3")) == ("b1a3", "white", "user")


def test_explain_works_during_an_infinite_search_and_does_not_stop_it(uci):
    uci.send(f"position fen {BACK_RANK}", "go infinite")
    uci.until("info depth 3 ")
    uci.send("explain")
    lines = uci.until("info string explain done")
    assert "1.Rd8#" in next(line for line in lines if "explain" in line)
    assert not any(line.startswith("bestmove") for line in lines)
    assert not any(re.search(r'\bpv\b|[{}"]', line) for line in lines if line.startswith("info string explain"))
    assert uci.explain()["chosen_by"] == "analysis"
    uci.send("stop")
    uci.until("bestmove d1d8")


def test_pondering_is_no_decision_until_it_is_a_hit(uci):
    uci.send("position startpos moves e2e4 e7e5", "go ponder depth 4", "stop")
    uci.until("bestmove")
    assert uci.explain()["chosen_by"] != "engine"
    uci.send("go ponder depth 4", "ponderhit")
    move = uci.until("bestmove")[-1].split()[1]
    assert subject(uci.explain()) == (move, "white", "engine")


@pytest.mark.parametrize("interruption", ["stop", "position startpos", "go depth 1"])
def test_isready_is_answered_in_mid_explanation_and_some_commands_end_it(stockfish, interruption):
    with Uci.proxy([stockfish], *ENDLESS) as proxy:
        proxy.send(f"position fen {MIDDLE_GAME}", "explain c3d5 json", "isready")
        assert not any("explain" in line for line in proxy.until("readyok"))
        proxy.send(interruption)
        record = proxy.record()
    assert (record["complete"], record["move"]) == (False, "c3d5")


def test_chess960_castling(uci):
    uci.send("setoption name UCI_Chess960 value true", "position fen 1r2k3/8/8/8/8/8/8/1R2K2R w HBb - 0 1 moves e1h1")
    record = uci.explain("last")
    assert (record["move"], record["position"]["chess960"]) == ("e1h1", True)


def test_the_users_evaluation_options_reach_the_probes(stockfish):
    with Uci.proxy([stockfish], *QUICK) as proxy:
        proxy.send(f"position fen {MIDDLE_GAME}")
        first = proxy.explain("c3d5")
        proxy.send("setoption name Use NNUE value false", "setoption name Threads value 2")
        second = proxy.explain("c3d5")
        proxy.send("setoption name Use NNUE value true")
        assert proxy.explain("c3d5")["raw"] == first["raw"]
    assert second["raw"] != first["raw"]
    assert second["evaluator"]["settings"]["options"] == {"Use NNUE": "false"}


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        (["position startpos moves e2e5", "explain"], "e2e5"),
        (["position startpos", "explain e2e5"], "e2e5"),
        (["position startpos", "explain last"], "no move"),
        (["position startpos", "flip", "explain"], "not known"),
        (["position startpos moves f2f3 e7e5 g2g4 d8h4", "explain"], "checkmate"),
        (["explain method"], "usage"),
    ],
)
def test_errors_are_closed_like_explanations(uci, commands, cause):
    uci.send(*commands)
    (line,) = uci.explanation()
    assert line.startswith("error ")
    assert cause in line


def test_the_steps_of_a_match_runners_compliance_check(stockfish):
    with Uci.proxy([stockfish]) as proxy:
        proxy.send("uci")
        assert {"id name", "id author"} <= {" ".join(line.split()[:2]) for line in proxy.until("uciok")}
        clocks = ["wtime 100 winc 100 btime 100 binc 100", "btime 100 binc 100 wtime 100 winc 100"]
        for position, limits in [("startpos", ["wtime 100", *clocks]), ("startpos moves e2e4", ["btime 100", *clocks])]:
            proxy.send("ucinewgame", f"position {position}", "isready")
            proxy.until("readyok")
            for limit in limits:
                proxy.send(f"go {limit}")
                assert any(re.match(r"info depth .* score (cp|mate) -?\d+ ", line) for line in proxy.until("bestmove"))


def test_python_chess_plays_a_game_with_pondering(stockfish):
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci([PROXY, "uci", "--", stockfish]) as engine:
        for _ in range(12):
            board.push(engine.play(board, chess.engine.Limit(depth=3), ponder=True).move)
    assert board.ply() == 12
