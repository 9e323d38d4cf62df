"""A quick share of the random sessions."""

import pytest

from tests.faults.transparency import cases


@pytest.mark.parametrize("name", ["GNU Go", "KataGo", "Stockfish"])
def test_random_commands_get_the_engines_own_replies_and_board(name, gnugo, katago_command, stockfish, small_network):
    check, engine, flags = cases(gnugo, katago_command, stockfish, small_network)[name]
    counts = check(engine, flags, seed=1, count=500)
    assert counts["boards compared"] >= 5 and counts["replies compared"] > 400
