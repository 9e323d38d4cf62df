"""The live view, behind real proxies and engines."""

import re
import socket
import time
from contextlib import contextmanager

import pytest

from tests.support.clients import PATIENCE, Gtp, Uci

CLOCKS = "wtime 600 btime 600"


@contextmanager
def watched(player, protocol, engine, *flags):
    with protocol.proxy(engine, "--view", "--no-browser", "--effort", "quick", *flags) as proxy:
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search("the live page is at (.*)", "\n".join(proxy.errors))):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        player.page.goto(found[1])
        yield proxy


def test_chess_with_pondering_take_backs_and_a_second_game(player, stockfish, tmp_path):
    with watched(player, Uci, [stockfish]) as uci:
        player.sees("#status", "Waiting for your GUI")
        uci.send("uci", "ucinewgame")
        uci.search("startpos moves e2e4", "depth 10")
        uci.send("position startpos moves e2e4 c7c5", "explain next")
        uci.explanation()
        player.sees("#title", re.compile(r"2\. .*Not played yet"))
        player.finds("c5", "p")
        assert player.moves() == ["1. e4", "1... c5"]
        # The later map is still being made when the client goes back.
        uci.send("position startpos moves e2e4 c7c5 d2d4", "explain next", "position startpos moves e2e4")
        uci.explanation()
        player.awaits_words("1. e4")
        player.finds("c5", None)
        player.sees("#status", "Live")

        reply = uci.search("startpos moves e2e4 a7a6", f"{CLOCKS} searchmoves d2d4")
        player.finds("d4", "P")
        uci.send(f"position startpos moves e2e4 a7a6 {reply} h7h6", f"go ponder {CLOCKS}", "isready")
        uci.until("readyok")
        player.sees("#moves .undone", re.compile(r"Taken back.*c5.*d4"))
        player.counts("#moves > button", 3)
        player.finds("h6", None)
        uci.send("stop")
        uci.until("bestmove")
        uci.search("startpos moves e2e4 a7a6 d2d4 b7b5", f"{CLOCKS} searchmoves g1f3")
        uci.send(
            "position startpos moves e2e4 a7a6 d2d4 b7b5 g1f3 c8b7", f"go ponder {CLOCKS} searchmoves f1d3", "ponderhit"
        )
        uci.until("bestmove")
        player.finds("d3", "B")
        player.counts("#moves > .mapped", 7)
        assert "h6" not in player.page.inner_text("#moves")

        uci.send("position startpos moves e2e5")
        player.sees("#trouble", "e2e5 is illegal")
        player.counts("#men g:visible", 0)
        uci.send("ucinewgame")
        player.finds("e2", "P")
        uci.send("position startpos moves f2f3 e7e5 g2g4 d8h4")
        player.sees("#words", "checkmate")
        player.counts("#moves > .mapped", 4)
        player.counts("#games option", 2)
        uci.send("quit")
        assert uci.process.wait(PATIENCE) == 0

    player.sees("#status", "has stopped")
    player.presses("ArrowLeft")
    player.awaits_words("2. g4??")
    player.sees("#reasons", "mate in 1")
    player.page.select_option("#games", index=0)
    player.chooses("1... a6", "#moves")
    player.awaits_words("1... a6")
    player.page.goto(player.saves("Report", tmp_path).as_uri())
    player.counts("#moves > .mapped", 7)


def test_a_gui_that_sends_bare_positions_has_one_game(player, stockfish):
    with watched(player, Uci, [stockfish]) as uci:
        for fen in ("4k3/8/8/8/8/8/4P3/4K3 w", "4k3/8/8/8/4P3/8/8/4K3 b", "8/4k3/8/8/4P3/8/8/4K3 w"):
            uci.send(f"position fen {fen} - - 0 1")
        player.awaits_words("Ke7")
        assert len(player.moves()) == 2 and not player.page.is_visible("#games")


def test_go_with_quick_moves_an_undo_and_other_commands(player, katago_command, tmp_path):
    with watched(player, Gtp, katago_command) as gtp:
        gtp.do("boardsize 9", "clear_board")
        gtp.send("play b E5", "genmove w", "genmove b", "genmove w")
        last = [gtp.reply() for _ in range(4)][-1].split()[1]
        player.counts("#moves > .mapped", 4)
        player.awaits_words(f"4. {last}")
        assert gtp.ask("play b E5").startswith("?")
        gtp.do("undo", "play w A1")
        player.sees("#moves .undone", last)
        player.finds(last, None)
        player.presses("ArrowLeft")
        player.sees("#status", "Looking back")
        gtp.do("play b B1")
        player.counts("#moves > button", 5)
        player.finds("B1", None)
        player.chooses("Follow the game")
        player.finds("B1", "X")
        gtp.do("komi 0.5")
        player.counts("#moves .undone", 0)
        player.awaits_words("5. B1")

        (tmp_path / "game.sgf").write_text("(;SZ[7]KM[7];B[dd];W[cc])")
        gtp.do(f"loadsgf {tmp_path / 'game.sgf'}")
        player.awaits_words("2. C5")
        player.counts("#men g", 2)
        player.counts("#games option", 2)
        gtp.do("clear_board")
        player.counts("#men g", 0)


def test_a_damaged_model_is_named_beside_the_position(player, gnugo, tmp_path):
    (tmp_path / "damaged.bin.gz").write_text("no network")
    with watched(player, Gtp, [gnugo, "--mode", "gtp"], "--model", tmp_path / "damaged.bin.gz") as gtp:
        gtp.do("boardsize 9", "play b E5")
        player.finds("E5", "X")
        player.sees("#words .warning", "damaged.bin.gz")
        port = int(player.page.url.split(":")[2].strip("/#"))
        with socket.create_connection(("127.0.0.1", port)) as link:
            link.sendall(b"nonsense\r\n\r\n")
            assert b"400" in link.recv(99)
        gtp.send("quit")
        assert gtp.finish() == ["= ", ""] and len(gtp.errors) == 1
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
