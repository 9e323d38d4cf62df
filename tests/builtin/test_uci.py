import re

import chess
import chess.engine
import pytest

from engine_proxy.config.builtin_agent import builtin_engine
from engine_proxy.config.settings import Settings
from tests.support.clients import Uci

COMMAND = builtin_engine("chess", Settings(visits=16)).words


@pytest.fixture(scope="module")
def client():
    with chess.engine.SimpleEngine.popen_uci(list(COMMAND), timeout=60) as engine:
        yield engine


@pytest.fixture(scope="module")
def engine():
    with Uci(COMMAND) as process:
        process.send("uci", "isready")
        process.until("readyok")
        yield process


def nodes(engine, limit):
    engine.send("position startpos", f"go {limit}")
    return int(re.search(r"nodes (\d+)", engine.until("bestmove")[-2])[1])


def test_every_limit_ends_the_search(engine):
    assert [nodes(engine, limit) for limit in ("", "nodes 40", "depth 5", "depth 5 nodes 7")] == [16, 40, 50, 7]
    assert nodes(engine, "wtime 600000 btime 1 winc 10 movestogo 5") == 16
    assert nodes(engine, "wtime -5 btime 600000") == nodes(engine, "movetime 0") == 1
    engine.send("setoption name Visits value 3")
    assert nodes(engine, "") == 3
    engine.send("setoption name Visits value many")
    assert nodes(engine, "") == 16


@pytest.mark.parametrize(("start", "end"), [("infinite", "stop"), ("ponder nodes 5", "ponderhit"), ("ponder", "stop")])
def test_waits_for_the_gui_even_when_it_has_found_mate(engine, start, end):
    engine.send("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", f"go {start}")
    lines = engine.until("info.* score mate 1 ")
    engine.send("isready")
    assert not any(line.startswith("bestmove") for line in lines + engine.until("readyok"))
    engine.send(end)
    assert engine.until("bestmove")[-1] == "bestmove a1a8"


@pytest.mark.parametrize(
    ("position", "said"),
    [
        ("fen R5k1/5ppp/8/8/8/8/8/K7 b - - 0 1", "score mate 0"),
        ("fen nonsense", "bad FEN"),
        ("startpos moves e2e5", "e2e5 is illegal"),
    ],
)
def test_says_why_there_is_no_move(engine, position, said):
    engine.send(f"position {position}", "go nodes 5")
    reason, last = engine.until("bestmove")
    assert said in reason and last == "bestmove 0000"


def test_multipv_and_searchmoves(client):
    allowed = [chess.Move.from_uci(move) for move in ("e2e4", "g2g4", "b1a3")]
    lines = client.analyse(chess.Board(), chess.engine.Limit(nodes=50), multipv=5, root_moves=allowed)
    assert lines[0]["pv"][0] == allowed[0]
    assert len(lines) == 3 and {line["pv"][0] for line in lines} == set(allowed)


def test_mate_scores_for_both_sides(client):
    board = chess.Board("7k/8/5K2/8/8/8/8/R7 w - - 0 1")
    found = client.analyse(board, chess.engine.Limit(mate=2))
    assert found["score"].relative == chess.engine.Mate(2)
    board.push(found["pv"][0])
    assert client.analyse(board, chess.engine.Limit(mate=2))["score"].relative == chess.engine.Mate(-1)


def test_castles_in_chess960(client):
    board = chess.Board("1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w HBhb - 0 1", chess960=True)
    castling = chess.Move.from_uci("g1b1")
    assert client.play(board, chess.engine.Limit(nodes=5), root_moves=[castling]).move == castling


def test_mates_an_opponent_that_plays_its_first_legal_move(client):
    board = chess.Board()
    while not board.is_game_over(claim_draw=True):
        limit = chess.engine.Limit(nodes=30)
        board.push(client.play(board, limit).move if board.turn else next(iter(board.legal_moves)))
    assert board.result() == "1-0"


def test_maia_is_a_complete_engine(shared):
    settings = Settings(model=str(shared / "models/maia-1900.pb.gz"), visits=0)
    with Uci.proxy(builtin_engine("chess", settings).words) as proxy:
        assert proxy.search("startpos moves e2e4 e7e5 d1h5 b8c6 h5e5", "movetime 5000") == "c6e5"
        record = proxy.explain()
    assert record["move"] == "c6e5" and "maia" in record["evaluator"]["name"]
