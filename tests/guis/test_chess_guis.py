"""Chess clients over real Stockfish: python-chess, polyglot, and En Croissant's traffic."""

import queue
import re
import urllib.request

import chess
import chess.engine
import pytest

from explain.methods import METHODS
from tests.guis.readers import eventually, finished_records, notable
from tests.support.clients import PATIENCE, PROXY, Process, Uci

FEN = "6k1/5ppp/8/3q4/8/2N5/5PPP/6K1 w - - 0 1"
OTHER = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"
QUICK = ["--depth", "3", "--processes", "1", "--method", "paper"]


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=PATIENCE) as response:
        return response.read().decode()


def test_python_chess_sets_the_options_and_gets_each_move_explained(stockfish, tmp_path):
    log = tmp_path / "my log" / "moves.jsonl"
    with chess.engine.SimpleEngine.popen_uci([PROXY, "uci", *QUICK, "--", stockfish], timeout=PATIENCE) as engine:
        assert engine.options["Explain"].type == "button"
        assert engine.options["Explain Method"].var == list(METHODS)
        engine.configure({"Explain Every Move": True, "Explain Method": "sarfa", "Explain Log": str(log)})
        board = chess.Board(FEN)
        for _ in range(3):
            played = engine.play(board, chess.engine.Limit(depth=4), info=chess.engine.INFO_ALL)
            assert played.info["string"] == "explain done"
            board.push(played.move)
    records = finished_records(log)
    assert [(r["ply"], r["move"], r["method"]) for r in records] == [
        (ply, move.uci(), "sarfa") for ply, move in enumerate(board.move_stack)
    ]
    assert len({record["game_id"] for record in records}) == 1


@pytest.fixture(scope="module")
def running(stockfish):
    with Uci.proxy([stockfish], *QUICK) as uci:
        uci.send("uci")
        uci.until("uciok")
        yield uci


@pytest.fixture
def uci(running):
    running.send("setoption name Explain Every Move value false", "explain off", "ucinewgame", "isready")
    running.until("readyok")
    return running


def test_on_a_clock_the_move_comes_before_its_explanation(uci):
    uci.send("setoption name Explain Every Move value true", f"position fen {FEN}", "go wtime 300 btime 300")
    lines = uci.until("bestmove")
    assert not any("explain" in line for line in lines)
    move = chess.Board(FEN).san(chess.Move.from_uci(lines[-1].split()[1]))
    assert uci.explanation()[0].startswith(f"Why White 1.{move} (the engine's decision)")


def test_stop_frees_a_move_that_waits_for_its_explanation(stockfish):
    with Uci.proxy([stockfish], "--every-move", "--depth", "40", "--method", "paper", "--processes", "1") as uci:
        uci.send("position startpos", "go depth 2")
        uci.until("info depth 2 ")
        uci.send("isready")
        assert not any(line.startswith("bestmove") for line in uci.until("readyok"))
        uci.send("stop")
        assert not any("explain" in line for line in uci.until("bestmove"))


def test_infinite_analysis_is_explained_without_a_bestmove(uci):
    uci.send("explain on", f"position fen {FEN}", "go infinite")
    assert uci.explanation()[0].startswith("on: ")
    lines = uci.until("info string explain done")
    assert any("Why White 1.Nxd5 (the top move" in line for line in lines)
    assert not any(line.startswith("bestmove") for line in lines)
    uci.send("explain on last", "stop", f"position fen {FEN} moves c3d5", "go infinite")
    uci.until("bestmove")
    assert uci.explanation()[0].startswith("Why White 1.Nxd5 (the move played)")
    uci.send("stop")
    uci.until("bestmove")


def test_the_button_in_chessx_form_and_a_bad_option(uci):
    uci.send(f"position fen {OTHER}", "setoption name Explain value %2")
    assert uci.explanation()[0].startswith("Why White 1.Rd8#")
    uci.send("setoption name Explain Method value nonsense", "isready")
    lines = uci.until("readyok")
    assert lines[0].startswith("info string explain error unknown method") and len(lines) == 3


def test_work_waits_while_a_clock_runs(uci):
    uci.send(f"position fen {OTHER} moves h2h3", "go ponder wtime 9000 btime 9000", "setoption name Explain")
    with pytest.raises(queue.Empty):
        uci.until("info string explain", patience=1.0)
    uci.send("stop")
    uci.until("bestmove")
    assert uci.explanation()[0].startswith("Why Black")


def test_en_croissant_needs_only_the_live_page_option(stockfish, browser, tmp_path):
    log = tmp_path / "log.jsonl"
    with Uci.proxy([stockfish], *QUICK, "--log", log) as uci:
        uci.send("uci", "setoption name Explain Live Page value true", "setoption name UCI_Chess960 value false")
        uci.send("setoption name MultiPV value 3", "isready", "position startpos", "go infinite")
        lines = uci.until("info depth 5")
        url = eventually(browser)
        assert f"info string explain page {url}" in lines
        uci.send("stop", f"position fen {FEN}", "go infinite")  # It does not wait for `bestmove`.
        eventually(lambda: any(record["move"] == "c3d5" for record in finished_records(log)))
        eventually(lambda: "Nxd5" in fetch(url + "state"))
        uci.send("stop", "quit")
        lines += uci.finish()
    assert sum(line.startswith("bestmove") for line in lines) == 2
    assert not any("browser" in line or "No such option" in line for line in lines)


def test_polyglot_passes_highlights_to_xboard(program, stockfish, uci):
    uci.send(f"position fen {FEN}")
    expected = set(notable(uci.explain("c3d5")))
    command = " ".join([PROXY, "uci", *QUICK, "--", stockfish])
    with Process([program("polyglot"), "-noini", "-ec", command]) as xboard:
        xboard.send("xboard", "protover 2")
        assert any('option="Explain -button"' in line for line in xboard.until("feature done=1"))
        xboard.send("new", "force", "post", f"setboard {FEN}", "analyze")
        xboard.until(r"\s*\d+ ")
        xboard.send("option Explain")
        *_, highlight = (line for line in xboard.until(".*explain done") if line.startswith("highlight"))
        xboard.send("exit", "quit")
    cells = re.sub(r"\d", lambda gap: "." * int(gap[0]), highlight.split()[1]).replace("/", "")
    assert cells.islower() and len(cells) == 64
    assert {chess.SQUARE_NAMES[index ^ 56] for index, cell in enumerate(cells) if cell != "."} == expected
