import random

import chess
import chess.pgn
import pytest

from adapters.games.chess.history import ChessHistory
from adapters.games.reading import read_game, read_games
from explain.errors import InputError

MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O"
GAME = ChessHistory(moves=("e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "f8c5", "e1g1"))
TAGS = '[Event "Café"]\n[White "Müller"]\n[Result "1-0"]\n'
BOARD = "4k3/8/8/8/8/8/4P3/R3K3"


@pytest.mark.parametrize(
    "text",
    [
        MOVES,
        f"{TAGS}{MOVES} 1-0",
        f"My best games\n\n{TAGS}\n\n\n{MOVES} 1-0\n\nExported in 2024.\x1a",
        TAGS.replace("\n", "\n\n\n") + MOVES.replace(" ", "\n\n") + " 1-0",
        f"{TAGS}\n{MOVES} 1-0".replace("\n", "\r"),
        '[White "a "b" c"][Variant "Standard"]\n' + MOVES.replace("O-O", "0-0") + " *",
        '1.e4! {a (\n\n[Event "x"] 1-0} 1...e5 $1 (1...c5 (1...e6) 2.Xx9) 2.Nf3 ; 2.f4\n2...Nc6?! 3.Bc4 += Bc5 4.o-o',
        "1. e4 e5 2. ♘f3 ♞c6 3. ♗c4 3… ♝c5 4.\u00a0O\u2013O ½\u2013½",
        "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1",
        "1. e2-e4 e7-e5 2. Ng1-f3 Nb8-c6 3. Bf1-c4 Bf8-c5 4. O-O",
    ],
)
def test_pgn_as_people_write_it(saved, text):
    assert [record.history() for record in read_games(saved("game.pgn", text))] == [GAME]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("name", ["棋 譜.PGN", "game.txt"])
def test_pgn_in_any_encoding_under_any_name(saved, name, encoding):
    assert read_game(saved(name, f"{TAGS}\n{MOVES} {{été}} 1-0\n", encoding)) == GAME


@pytest.mark.parametrize(
    ("encoding", "comment"), [("cp1251", "Белые жертвуют пешку за инициативу. "), ("gbk", "这是一步好棋")]
)
def test_comments_in_other_scripts_do_no_harm(saved, encoding, comment):
    assert read_game(saved("game.pgn", f"{{{comment * 50}}} {MOVES}", encoding)) == GAME


def test_null_moves_en_passant_and_a_fen_tag(saved):
    text = '[FEN "4k3/3p4/8/4P3/8/8/8/4K3 w - - 0 30"]\n\n1. -- d5 2. exd6e.p. Z0 *'
    history = read_game(saved("game.pgn", text))
    assert history.moves == ("0000", "d7d5", "e5d6", "0000")
    assert history.position().fen == "4k3/8/3P4/8/8/8/8/4K3 w - - 1 32"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1. e4 e5 2. Sf3 Sc6", "White's move 2: 'Sf3' is not a chess move"),
        ("1. e4 e5 2. Nf3 Nf3", "Black's move 2: Nf3 is illegal"),
        ("1. e4 e5 3. Bc4 Bc5", "White's move 2 is numbered 3"),
        (f"{TAGS}\n1. e4 e5 2. Nf3", "cut off at Black's move 2"),
        (f"{TAGS}\n1-0", "empty: White's move 1"),
        ("1. e4 {good e5 2. Nf3", "comment before Black's move 1 is never closed"),
        pytest.param("1. e4 " + "{" * 1_000_000, "never closed", id="a million open comments"),
        ("1. e4 (1. d4 e5 2. Nf3 *", "variation before Black's move 1 is never closed"),
        ("1. e4 e5) 2. Nf3", "closes no variation"),
        ("1. e4 e5 * 2. Nf3", "Nf3 stands after the game's result"),
        (f"[FEN {BOARD} w - - 0 1]\n\n1. e4", "the tag .* is damaged"),
        ('[Variant "Atomic"]\n\n1. e4', "variant Atomic"),
        ("Nothing here", "holds no PGN record"),
    ],
)
def test_a_pgn_that_would_parse_short_or_wrong_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_game(saved("game.pgn", text))


def test_one_bad_game_spoils_no_other(saved):
    source = saved("games.pgn", f'{TAGS}1. e5 1-0\n[Event "Empty"]\n{TAGS}{MOVES} 1-0\n1. d4 *')
    bad, empty, good, untagged = read_games(source)
    for record in (bad, empty):
        with pytest.raises(InputError, match=f"games.pgn, game {record.number}: "):
            record.history()
    assert (good.history(), untagged.history().moves) == (GAME, ("d2d4",))
    with pytest.raises(InputError, match="no game 5; the last is game 4"):
        read_game(source, 5)


@pytest.mark.parametrize(
    "name", ["chessbase-empty-line", "cutechess-fischerrandom", "kasparov-deep-blue-1997", "uci-moves", "utf8-bom"]
)
def test_real_files_agree_with_python_chess(shared, name):
    path = shared / f"data/files/{name}.pgn"
    with path.open() as file:
        expected = [game.end().board() for game in iter(lambda: chess.pgn.read_game(file), None)]
    boards = [record.history().position().board for record in read_games(str(path))]
    assert [(board.fen(), board.chess960) for board in boards] == [(board.fen(), board.chess960) for board in expected]


def test_whatever_python_chess_writes_is_read_as_it_was(saved):
    dice, games = random.Random(1), [chess.pgn.Game() for _ in range(30)]
    for game in games:
        game.setup(chess.Board.from_chess960_pos(dice.choice([518, dice.randrange(960)])))
        nodes = [game]
        for _ in range(80):
            parent = dice.choice(nodes) if dice.random() < 0.2 else game.end()
            if legal := list(parent.board().legal_moves):
                comment = dice.choice(["", "", "1. e4 (", "; 1-0", '[Event "x"]', "[%clk 0:01:00]"])
                nodes.append(parent.add_variation(dice.choice(legal), comment=comment, nags=[dice.randrange(140)]))
    text = "\n\n".join(game.accept(chess.pgn.StringExporter()) for game in games)
    found = [record.history().moves for record in read_games(saved("games.pgn", text))]
    assert found == [tuple(move.uci() for move in game.mainline_moves()) for game in games]


def test_a_real_variant_is_refused_by_name(shared):
    with pytest.raises(InputError, match="Antichess"):
        read_game(str(shared / "data/files/antichess-programfox.pgn"))


@pytest.mark.parametrize(
    ("text", "tail"),
    [
        (f"{BOARD} w Q - 3 9", "w Q - 3 9"),
        (f"{BOARD} b", "b - - 0 1"),
        (f'  "{BOARD}  w\tKQkq - "\n', "w Q - 0 1"),
        (f"\u201c{BOARD} w - - 3\u201d", "w - - 3 1"),
        (f"position fen {BOARD} w - - 0 1 moves a1b1 e8d8 b1a1 d8e8", "w - - 4 3"),
        (f'{BOARD} w - - bm e4; hmvc 7; id "{"a/b " * 200}";', "w - - 7 1"),
    ],
)
def test_fens_as_people_paste_them(saved, text, tail):
    for source in (text, saved("list.epd", f"# Positions\n\n{text}\n"), saved("list", text)):
        history = read_game(source)
        assert (history.position().fen, history.chess960) == (f"{BOARD} {tail}", False)


@pytest.mark.parametrize(
    ("fen", "chess960"),
    [
        ("bnrqkrnb/pppppppp/8/8/8/8/PPPPPPPP/BNRQKRNB w KQkq - 0 1", True),
        ("1r2k3/8/8/8/8/8/8/4K1R1 w Gb - 0 1", True),
        ("r3k2r/8/8/8/8/8/8/R4RK1 w KQkq - 0 1", False),
        ("r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1", False),
    ],
)
def test_castling_rights_show_chess960(fen, chess960):
    assert read_game(fen).chess960 == chess960


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("8/8/8/8/8/8/8/K7 w", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3R3 w", "Black is in check"),
        ("4k3/8/8/8/8/8/8/K3X3 w", "bad FEN"),
        (BOARD, "whose move"),
        (f"{BOARD}[Qn] w - - 0 1", "Crazyhouse"),
        (f"{BOARD} w - - 0 1 +0+0", "Three-check"),
        ("games/2024/1/2/best.pgn", "no such file"),
        ("absent", "no such file"),
    ],
)
def test_a_bad_source_gets_its_reason(source, message):
    with pytest.raises(InputError, match=message):
        read_game(source)


def test_a_finished_game_says_so():
    assert read_game("k7/1Q6/1K6/8/8/8/8/8 b").position().ending.reason == "checkmate"
