"""Short GTP and UCI conversations, spoilt on both sides, through all that reads or mirrors them."""

import json
from contextlib import suppress

from adapters.agents.engines.uci import lines as uci_lines
from adapters.games.game import game_named
from adapters.games.go.history import GoHistory
from engine_proxy.fronts.gtp import info, lizzie
from engine_proxy.fronts.gtp import mirror as gtp_mirror
from engine_proxy.fronts.gtp.engine_view import read_view
from engine_proxy.fronts.gtp.guis import Gui
from engine_proxy.fronts.gtp.lines import Exchange, Replies, parse_command, reply
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.relay.streams import decoded
from engine_proxy.fronts.subject import resolve
from engine_proxy.fronts.uci import mirror as uci_mirror
from explain.errors import InputError
from tests.limits.fuzzers.text import as_line, sometimes_spoilt

ANALYSIS = "info move @ visits 9 winrate 0.51 scoreLead -1.5e-2 prior 0.2 order 0 pv @ @ rootInfo visits 9"
RULES = '{"ko": "SIMPLE", "scoring": "AREA", "suicide": false}'
BOARD = "A B C\n 3 . . .\n 2 . . .\n 1 . . ."
GTP = (
    *((command, "") for command in ("boardsize 9", "boardsize 3", "rectangular_boardsize 7 9", "boardsize 9:5")),
    *((command, "") for command in ("clear_board", "undo", "gg-undo 2", "komi 6.5", "orientation 1", "# interrupt")),
    *((command, "") for command in ("play b @", "7 play W @", "play b pass", "black @", "play_sequence b @ w @") * 2),
    *((command, "") for command in ("set_position b @ w @", "gogui-setup b @", "gogui-setup_player w", "12")),
    *((command, "") for command in ("set_free_handicap @ @", "kgs-rules chinese", "kata-set-rule ko SIMPLE")),
    *((f"kata-set-rules {RULES}", ""), ("loadsgf game.sgf 2", "white"), ("fixed_handicap 2", "@ @")),
    *(("genmove b", "@"), ("3 genmove w", "resign"), ("reg_genmove w", "@"), ("version", "0.17")),
    *(("lz-analyze b 10", f"\n{ANALYSIS}"), ("kata-genmove_analyze w 10", f"\n{ANALYSIS}\nplay @")),
    *(("showboard", f"\n{BOARD}"), ("get_komi", "7.5"), ("kata-get-rules", RULES)),
)
UCI_COMMANDS = (
    *("position startpos", "position startpos moves e2e4 e7e5 g1f3", "ucinewgame", "stop", "ponderhit", "flip"),
    "position fen r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 0 1 moves e5d6 e8c8 b7b8q",
    "position fen r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w HAha - 0 1 moves e1a1 0000",
    *("go depth 3", "go infinite", "go ponder wtime 10 btime 10", "go perft 1"),
    *("setoption name UCI_Chess960 value true", "setoption name UCI_Variant value chess", "setoption name Clear Hash"),
)
UCI_OUTPUT = (
    *("bestmove e2e4 ponder e7e5", "bestmove (none)", "option name Hash type spin default 16 min 1 max 1024"),
    "info depth 3 multipv 1 score cp -20 wdl 10 900 90 nodes 77 pv e2e4 e7e5",
    *("info depth 9 multipv 2 score mate 3 nodes 5 pv b7b8q", "info string ERROR: x"),
)
QUERIES = (Query(), Query("last"), Query("next"), Query(colour="white"))


def prepare(folder):
    (folder / "game.sgf").write_text("(;SZ[9];B[cc];W[dd];B[ee])")
    return lambda dice: gtp(dice, folder) if dice.random() < 0.6 else uci(dice)


def gtp(dice, folder):
    def line(text):
        while "@" in text:
            text = text.replace("@", dice.choice("ABCDE") + dice.choice("12345"), 1)
        return as_line(dice, sometimes_spoilt(dice, text, 0.15))

    mirror, gui, exchanges = gtp_mirror.GtpMirror(GoHistory(), folder), Gui("auto"), []
    replies = Replies(mirror.follow)
    for asked, answer in dice.choices(GTP, k=dice.randint(1, 8)):
        if (command := parse_command(line(asked))) is None:
            continue
        assert reply(command, ["text"]).count(b"\n") == 2
        gui.hear(command)
        gui.draws_visits(command)
        exchanges.append(Exchange(command))
        replies.awaited.append(exchanges[-1])
        for output in map(line, f"{dice.choice('=======?')}{command.id} {answer}\n".split("\n")):
            replies.read(output)
            lizzie.acceptable_version(decoded(output)[2:])
            if output.startswith(b"info "):
                info.top_move(decoded(output))
                info.entry("A1", 1, 0.5, 0, info.Outlook.read(decoded(output)), decimal=False)
    name_a_move(dice, mirror.situation(read_view(exchanges)))


def uci(dice):
    mirror, printed = uci_mirror.UciMirror(game_named("chess")), []
    for text in dice.choices(UCI_COMMANDS + UCI_OUTPUT, k=dice.randint(1, 8)):
        line = as_line(dice, sometimes_spoilt(dice, text))
        if text in UCI_COMMANDS:
            mirror.follow_command(decoded(line))
            continue
        mirror.follow_output(line)
        printed.append(decoded(line))
        uci_lines.read_option(printed[-1])
    uci_lines.depth_reached(printed, uci_lines.nodes_searched(printed))
    assert all(0 <= variation.win <= 1 for variation in uci_lines.final_variations(printed, 2).values())
    name_a_move(dice, mirror.snapshot().situation())


def name_a_move(dice, situation):
    subject = resolve(dice.choice(QUERIES), situation)
    position = subject.history.position()
    json.dumps(position.describe(), allow_nan=False)
    with suppress(InputError):
        position.parse_move(subject.move or "pass")
