import subprocess
import sys
from pathlib import Path

import pytest
from sgfmill import sgf

from adapters.games.go.history import GoHistory
from adapters.games.go.rules import RULE_SETS, Rules
from adapters.games.go.sgf import load_sgf, parse_sgf
from adapters.games.go.steps import Move, Setup
from adapters.games.reading import read_game, read_games
from explain.errors import InputError


def moves(history):
    return [history.move_at(ply) for ply in range(history.ply)]


@pytest.mark.parametrize(
    "text",
    [
        "(;SZ[9];B[cc];W[];B[gh])",
        "From: a friend (;-)\n\n( ;SZ[ 9 ]\r\n;B[cc]\n;W[tt]\u00a0;B[gh]\n)\nBye",
        "(;GaMe[1]SiZe[9]Black[cc];White[tt];Black[gh])",
        "(;SZ[9](;B[cc]C[(;B[aa\\])](;W[];B[gh])(;W[aa]))(;B[bb]))",
    ],
)
def test_sgf_as_programs_write_it(saved, text):
    (record,) = read_games(saved("game.sgf", text))
    assert record.history() == GoHistory(9, 9).then("C7").then("pass").then("G2")


def test_setups_players_and_rectangles():
    history = parse_sgf("(;SZ[5:3]AB[aa:bb];W[ec];AE[aa]AW[ca]PL[W])")
    assert (history.width, history.height, history.to_move) == (5, 3, "white")
    assert history.steps == (Setup(black=(0, 1, 5, 6)), Move("white", 14), Setup(white=(2,), empty=(0,)))
    assert moves(history) == ["E1"]


@pytest.mark.parametrize("text", ["(;HA[2]AB[pd][dp])", "(;HA[2])", "(;HA[2];W[aa])"])
def test_handicaps(text):
    start = parse_sgf(text).at(0)
    assert (start.steps, start.to_move, start.komi) == ((Setup(black=(72, 288)),), "white", 0.5)


@pytest.mark.parametrize(
    ("stated", "komi"),
    [
        ("", 7.5),
        ("KM[]", 7.5),
        ("KM[0]", 0),
        ("KM[6,5]", 6.5),
        ("KM[-1.5]", -1.5),
        ("KM[375]", 7.5),
        ("KM[325]", 6.5),
        ("KM[650]", 6.5),
        ("KM[3.75]", 7.5),
        ("KM[50]", 50),
        ("KM[50]AP[foxwq]", 0.5),
    ],
)
def test_komi(stated, komi):
    assert parse_sgf(f"(;GM[1]{stated})").komi == komi


@pytest.mark.parametrize(
    ("stated", "rules"),
    [
        ("", Rules()),
        ("Japanese (1989)", RULE_SETS["japanese"]),
        ("Japanese Rules", RULE_SETS["japanese"]),
        ("jp", RULE_SETS["japanese"]),
        ("中国规则", RULE_SETS["chinese"]),
        ("Ing's SST Laws", RULE_SETS["ing"]),
        ("AGA (Chinese counting)", RULE_SETS["aga"]),
        ("chinese-kgs", RULE_SETS["chinese-kgs"]),
        ("Simple", Rules()),
        ("cn", RULE_SETS["chinese"]),
        ("koSIMPLEscoreTERRITORYtaxSEKIsui0", RULE_SETS["japanese"]),
        ("koSITUATIONALscoreAREAtaxNONEsui0button1whbN-1fpok1", RULE_SETS["aga-button"]),
    ],
)
def test_rules(stated, rules, caplog):
    assert parse_sgf(f"(;RU[{stated}])").rules == rules
    assert not caplog.text


@pytest.mark.parametrize("stated", ["Tibetan", "koODD", pytest.param('{"a":' * 5000, id="nested")])
def test_unknown_rules_count_as_unstated_with_a_warning(stated, caplog):
    assert parse_sgf(f"(;RU[{stated}])").rules == Rules()
    assert "unknown, so Tromp-Taylor rules are used" in caplog.text
    assert parse_sgf(f"(;RU[{stated}])", rules=RULE_SETS["aga"]).rules == RULE_SETS["aga"]


@pytest.mark.parametrize(("tenths", "komi"), [(0, 0), (5, 0.5), (65, 6.5)])
def test_a_gib_keeps_its_passes_and_komi(saved, tenths, komi):
    lines = ["INI 0 1 0 &4", "STO 0 2 1 15 3", "SKI 0 3", "STO 0 4 1 3 3", "SKI 0 5", "SKI 0 6", "\\GE"]
    history = read_game(saved("a.gib", "\n".join([f"\\[GAMEGONGJE={tenths}\\]", *lines])))
    assert moves(history) == ["Q16", "pass", "D16", "pass", "pass"]
    assert [step.colour for step in history.steps] == ["black", "white", "black", "white", "black"]
    assert (history.komi, history.rules) == (komi, RULE_SETS["korean"])


def test_an_ngf_without_komi_or_stones(saved):
    history = read_game(saved("a.ngf", "Game\n19\nw\nb\nsite\n1\n0\n0\n20170316\n5\nWhite wins\n1\nPMABBQRRQ\n"))
    assert history == GoHistory(komi=0.5, rules=RULE_SETS["korean"]).then("Q3")


def test_a_long_file_in_utf_16(saved):
    assert moves(read_game(saved("a.sgf", f"(;SZ[9]C[{'這' * 200_000}];B[aa])", "utf-16"))) == ["A9"]


@pytest.mark.parametrize(
    ("declared", "encoding", "comment"),
    [
        # The last byte of each of the first three comments is a backslash or a closing bracket.
        ("Shift_JIS", "cp932", "囲碁の棋譜と表"),
        ("Big5", "big5", "這一手很成功"),
        ("GB2312", "gbk", "这是一步好棋乚"),
        ("", "cp932", "これは囲碁の棋譜です。黒の表"),
        ("GB2312", "utf-8", "好"),
        ("ISO-8859-1", "latin-1", "é"),
        ("UTF-8", "latin-1", "très joué"),
        ("no-such", "utf-16", "好"),
    ],
)
def test_an_encoding_hides_no_move(saved, declared, encoding, comment):
    text = f"(;CA[{declared}]SZ[9];B[aa]C[{comment}];W[bb]C[{comment}];B[cc])"
    assert moves(read_game(saved("game.sgf", text, encoding))) == ["A9", "B8", "C7"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;SZ[9];B[aa];W[bb];B[c", "cut off or damaged after move 2"),
        ("(;SZ[9];B[aa]);W[bb])", "closes the game after move 1"),
        ("(;SZ[9];B[aa]C[oops;W[bb];B[cc])", "before move 2 lacks its closing bracket"),
        ("(;PW[棋KM[5.5];B[aa])", "hides KM"),
        ("(;SZ[9];B[aa];W[kk])", "move 2: 'kk' is not a point of the 9x9 board"),
        ("(;SZ[9];B[aa]W[bb])", "move 1: two moves"),
        ("(;SZ[37])", "board size '37'"),
        ("(;GM[2])", "Othello"),
        ("(;KM[six])", "komi 'six'"),
        ("(;HA[13];W[aa])", "handicap of 13"),
        ("", "holds no SGF record"),
    ],
)
def test_a_damaged_sgf_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_game(saved("game.sgf", text))


def test_one_bad_game_spoils_no_other(saved):
    source = saved("games.sgf", "(;B[aa])\n(;B[aa]#;W[bb])\n(;B[cc])")
    assert [moves(read_game(source, number)) for number in (1, 3)] == [["A19"], ["C17"]]
    with pytest.raises(InputError, match="game 2: the SGF is cut off or damaged after move 1"):
        read_game(source, 2)


def test_load_sgf_fills_in_only_what_the_file_leaves_out(saved, tmp_path):
    given = {"komi": 5.5, "rules": RULE_SETS["aga"]}
    bare = load_sgf(Path(saved("bare.sgf", "(;B[aa])")), **given)
    full = load_sgf(Path(saved("full.sgf", "(;KM[0]RU[Korean])")), **given)
    assert (bare.komi, bare.rules, full.komi, full.rules) == (5.5, RULE_SETS["aga"], 0, RULE_SETS["korean"])
    with pytest.raises(InputError, match="no such file"):
        load_sgf(tmp_path / "absent.sgf", **given)


def test_load_sgf_imports_nothing_heavy():
    script = "import sys, adapters.games.go.sgf; print({'chess', 'numba', 'numpy', 'pysgf'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_real_files_agree_with_sgfmills_own_reader(shared):
    paths = sorted((shared / "data").glob("*/*.sgf"))
    assert len(paths) > 20
    for path in paths:
        game = sgf.Sgf_game.from_bytes(path.read_bytes())
        played = [point for colour, point in (node.get_move() for node in game.get_main_sequence()) if colour]
        expected = [f"{'ABCDEFGHJKLMNOPQRST'[point[1]]}{point[0] + 1}" if point else "pass" for point in played]
        assert moves(read_game(str(path))) == expected


@pytest.mark.parametrize(
    ("name", "plies", "komi", "first", "stones"),
    [("foxlike.sgf", 2, 6.5, "D17", 2), ("test.gib", 232, 6.5, "Q16", 0), ("handicap2.ngf", 189, 0.5, "Q3", 2)],
)
def test_server_files(shared, name, plies, komi, first, stones):
    history = read_game(str(shared / "data/files" / name))
    handicap = sum(len(step.black) for step in history.at(0).steps)
    assert (history.ply, history.komi, history.move_at(0), handicap) == (plies, komi, first, stones)


@pytest.mark.parametrize("name", ["test.gib", "handicap2.ngf"])
def test_a_server_file_that_is_cut_off_is_refused(shared, saved, name):
    lines = (shared / "data/files" / name).read_text("utf-8").splitlines()
    with pytest.raises(InputError, match="cut off after move"):
        read_game(saved(name, "\n".join(lines[:100])))
