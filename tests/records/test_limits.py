import random

import pytest

from adapters.games.reading import read_game, read_games
from adapters.records import text as record_file
from adapters.records.text import MAX_CHARACTERS, MAX_MOVES, MAX_NESTING, MAX_TOKENS
from explain.errors import InputError

SAMPLES = {
    "a.sgf": "(;CA[UTF-8]SZ[9:7]KM[6.5]RU[koSIMPLEsui1]HA[2]AB[aa:bb]PL[W];W[cc]C[x\\]](;B[])(;B[dd]))",
    "a.pgn": '[FEN "4k3/8/8/8/8/8/4P3/R3K3 w Q - 0 1"]\n[PlyCount "3"]\n1. e4 {x} (1. e3) Ke7 $1 2. O-O-O *',
    "a.epd": "4k3/8/8/8/8/8/4P3/R3K3 w Q - hmvc 3; bm e4;\n4k3/8/8/8/8/8/4P3/R3K3 w Q - 0 1 moves e2e4",
    "a.gib": "\\HS\n\\[GAMEBLACKNAME=a (1D)\\]\n\\HE\n\\GS\nINI 0 1 2 &4\nSTO 0 2 2 15 15\n\\GE\n",
    "a.ngf": "Game\n19\nwhite\nblack\nsite\n2\n0\n0\n20170316\n5\nWhite wins\n1\nPMABWQRRQ\n",
}


@pytest.mark.parametrize(
    ("name", "start", "repeated", "count", "unit"),
    [
        ("a.sgf", "(;C[", "x", MAX_CHARACTERS, "characters"),
        ("a.sgf", "(;B[]", "(;B[]", MAX_NESTING, "variations"),
        ("a.sgf", "(;B[]", ";", MAX_TOKENS, "moves, comments"),
        ("a.pgn", "1. e4 ", "(", MAX_NESTING + 1, "variations"),
        ("a.pgn", "1. e4 ", "-- ", MAX_MOVES, "moves"),
        ("a.fen", "8", "8", MAX_CHARACTERS, "characters"),
        ("a.ngf", "\n", "\n", MAX_MOVES, "lines"),
    ],
)
def test_a_game_past_a_limit_is_refused(saved, name, start, repeated, count, unit):
    with pytest.raises(InputError, match=f"more than [0-9,]+ {unit}"):
        read_game(saved(name, start + repeated * count))


def test_a_variation_for_every_move_is_within_the_limits(saved):
    assert read_game(saved("a.sgf", "(;SZ[9]" + "(;B[]" * 5000 + ")" * 5001)).ply == 5000


@pytest.mark.parametrize(("name", "game"), [("a.pgn", '[Event "x"]\n1. e4 e5 *\n'), ("a.sgf", "(;B[aa];W[bb])\n")])
def test_a_file_may_be_far_longer_than_a_game(saved, monkeypatch, name, game):
    monkeypatch.setattr(record_file, "MAX_CHARACTERS", 100)
    assert [record.history().ply for record in read_games(saved(name, game * 200))] == [2] * 200
    assert read_game(saved(name, game * 2 + "(" * 100_000)).ply == 2


@pytest.mark.parametrize("name", SAMPLES)
def test_mangled_files_give_only_one_line_refusals(saved, name):
    sample, chance, refused = SAMPLES[name], random.Random(3), 0
    assert read_game(saved(name, sample)).game in ("go", "chess")
    for _ in range(300):
        text = sample
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice([*sample, "", "\0", "²", "-"]) + text[at + chance.randrange(3) :]
        try:
            for record in read_games(saved(name, text)):
                record.history()
        except InputError as error:
            refused += 1
            assert "\n" not in str(error)
    assert refused
