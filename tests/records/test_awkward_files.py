"""Records as servers, old programs and web pages leave them."""

import random

import pytest

from adapters.games.go.sgf import parse_sgf
from adapters.games.reading import read_game, read_games, read_record
from adapters.records.markup import Note
from adapters.records.original import Original
from explain.errors import InputError

MATE = '[Result "1-0"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#'
NGF = "Game\n19\nwhite\nblack\nsite\n0\n0\n6\n20170316\n5\n{}\n1\nPMABBQRRQ\n"


def copy_of(record, note):
    return record.original.saved(record.annotated({0: note}))


@pytest.mark.parametrize("encoding", ["utf_8", "gb18030", "cp932", "cp949", "cp950", "cp1251", "cp1252"])
def test_any_bytes_come_back_whatever_the_guess(encoding):
    chance = random.Random(1)
    pairs = b" ".join(bytes([first, second]) for first in range(128, 256) for second in range(48, 256))
    for data in [pairs, *(chance.randbytes(chance.randrange(12)) for _ in range(2000))]:
        original = Original(data, [encoding], is_certain=True)
        assert original.saved(original.exact()) == data


@pytest.mark.parametrize("guess", [None, "cp1251", "euc-kr"])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("聂卫平", "gbk"), ("髙尾紳路", "shift_jisx0213"), ("이세돌", "cp949"), ("Élève", "cp1252"), ("柯洁", "utf-16")],
)
def test_a_copy_keeps_the_users_bytes(tmp_path, name, encoding, guess):
    name = name.encode(encoding, "ignore").decode(encoding)
    data = f"A title\r\n(;CA[x]PB[{name} ]\r\n;B[aa]C[{name} ];W[bb])\r\n".encode(encoding)
    (tmp_path / "a.sgf").write_bytes(data)
    assert copy_of(read_record(str(tmp_path / "a.sgf"), encoding=guess), Note()) == data


def test_names_are_read_and_written_in_the_files_encoding(tmp_path):
    name = b"\x8eR\xfa\xb1\xfa\x8c"  # Windows spells the last two in a way that Python would not.
    (tmp_path / "a.sgf").write_bytes(b"(;PB[" + name + b"];B[aa]C[\x95\\];W[bb])")
    record = read_record(str(tmp_path / "a.sgf"), encoding="shift-jis")
    assert record.heading().black == name.decode("cp932") and record.history().ply == 2
    copy = copy_of(record, Note(summary=["表 ]"]))
    assert b"PB[" + name + b"]" in copy and b"C[\x95\\ \\]];B[aa]C[\x95\\];W[bb])" in copy and b"CA" not in copy
    with pytest.raises(InputError, match="encoding rot13 is unknown"):
        read_record(str(tmp_path / "a.sgf"), encoding="rot13")


@pytest.mark.parametrize("padding", [0, 300_000])
def test_each_game_has_its_own_encoding(tmp_path, padding):
    names = {"Smith": "ascii", "Schüler": "utf-8", "Élève": "cp1252"}
    games = [f'[White "{name}"]\n{MATE} {{{" " * padding}}} 1-0\n\n'.encode(each) for name, each in names.items()]
    (tmp_path / "a.pgn").write_bytes(b"".join(games))
    records = list(read_games(str(tmp_path / "a.pgn")))
    assert [record.heading().white for record in records] == list(names)
    assert [copy_of(record, Note()) for record in records] == games


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("ending", [" 1-0", ""])
@pytest.mark.parametrize("title", ["Round 2 - e4 again", "Part 1. The rest", "e4 is best by test"])
def test_titles_between_games_are_kept_and_are_no_moves(saved, title, ending, newline):
    text = f"Round 1\n\n{MATE}{ending} ; mate\n\n{title}\n\n{MATE}{ending}\n\n".replace("\n", newline)
    records = list(read_games(saved("a.pgn", text)))
    assert [record.history().ply for record in records] == [7, 7]
    assert b"".join(copy_of(record, Note()) for record in records).decode() == text


@pytest.mark.parametrize(
    ("text", "plies"),
    [
        ("1.\u00a0 e4 e5 2.\u00a0 Nf3 *", 3),
        ('[Event\u00a0"x"]\n[FEN\u00a0"4k3/8/8/8/8/8/4P3/R3K3 w - - 0 1"]\n\u200b1.\u202fRa7\u00a0*', 1),
        ('[Variant "Odds Chess"]\n[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1"]\n1. Rb1 *', 1),
        ("Round 1\n\n1. e4 e5 *\n\nRound 2\n\n1. d4 *", 2),
        ('[Result "1-0"]\n[PlyCount "2"]\n1. e4 e5', 2),
        ('[Result "1/2-1/2"]\n[FEN "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1"]\n1. Qg6', 1),
    ],
)
def test_pgn_that_is_whole_is_read(saved, text, plies):
    assert read_game(saved("a.pgn", text)).ply == plies


@pytest.mark.parametrize(
    ("stated", "komi"),
    [
        ("KM[0]HA[0]RU[Japanese]AP[GNU Go:3.8]AP[foxwq]", 6.5),
        ("KM[0]RU[Chinese]AP[foxwq]", 7.5),
        ("KM[0]HA[1]RU[Chinese]AP[foxwq]", 0.5),
        ("KM[0]RU[Chinese]", 0),
        ("KO[6.5]", 6.5),
        ("KOmi[5.5]", 5.5),
        ("KO[]", 7.5),
        ("KO[6.5]KM[0.5]", 0.5),
    ],
)
def test_komi_as_it_is_meant(stated, komi):
    assert parse_sgf(f"(;GM[1]{stated})").komi == komi


@pytest.mark.parametrize(
    ("moves", "points"),
    [
        (";W[qp];B[oq];W[pp]", "D16, Q16, D4"),
        (";W[dd]", "Q16, D4, Q4"),
        (";W[op];B[aa];W[qp];B[ab];W[po];B[ac];W[pq];B[ad];W[pp]", "Q16, D4, Q4"),
    ],
)
def test_handicap_stones_stand_where_the_moves_allow(saved, caplog, moves, points):
    assert read_game(saved("a.sgf", f"(;SZ[19]HA[3]{moves})")).position()
    assert f"assumed to be on {points}" in caplog.text


def test_an_ngf_with_the_old_header(saved):
    header = ["A game", "Wen 1D", "Bo 5D", "", "", "2006-9-5", "19", "0", "0", "6", "2"]
    record = read_record(saved("a.ngf", "".join(f"GI{line}\r\n" for line in header) + "PMABBREER\r\nPMACWEEEE\r\n"))
    history = record.history()
    assert (history.width, history.komi, history.move_at(0), history.ply) == (19, 6.5, "R16", 2)
    assert record.heading()[:2] == ("Bo", "Wen") and "DT[2006-09-05]" in record.annotated({})


@pytest.mark.parametrize(
    ("words", "result"),
    [("White wins by 3.5!", "W+3.5"), ("Black\u00a0wins by  resign!", "B+R"), ("White loses on time", "B+T")],
)
def test_an_ngf_result_keeps_its_margin(saved, words, result):
    assert read_record(saved("a.ngf", NGF.format(words))).heading().result == result


def test_an_undone_move_gets_a_notice_and_another_line_can_be_chosen(saved, caplog):
    source = saved("a.sgf", "(;SZ[9];B[aa](;W[bb]C[undone])(;W[cc](;B[dd])(;B[ee];W[ff])))")
    for line, last in {1: "B8", 2: "D6", 3: "F4", "longest": "F4"}.items():
        history = read_record(source, line=line).history()
        assert history.move_at(history.ply - 1) == last
    assert not caplog.text
    assert read_game(source).ply == 2 and "line 3 of 3 goes on to move 4" in caplog.text
    copy = read_record(source, line="longest").annotated({})
    assert copy == "(;CA[UTF-8]SZ[9];B[aa](;W[cc](;B[ee];W[ff])(;B[dd]))(;W[bb]C[undone]))\n"
    with pytest.raises(InputError, match="no line 4: the game has 3"):
        read_record(source, line=4).history()
