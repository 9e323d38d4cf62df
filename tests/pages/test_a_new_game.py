"""The page names no game: it serves one that is added to a copy of the source."""

import json
import re

from tests.games.test_a_new_game import FIGHT, engine, source  # noqa: F401


def test_clobber_is_studied(player, engine, tmp_path):  # noqa: F811
    from tests.support.pages import study

    record = {"history": {"fen": FIGHT, "moves": ["a10a9", "i1h1"]}, "heading": []}
    (tmp_path / "a.clobber").write_text(json.dumps(record))
    with study(tmp_path / "a.clobber", "--effort", "quick", "--", engine) as url:
        player.page.goto(url)
        player.sees("#summary", "White")
        player.drags("j1", "i1")
        player.awaits_words("1. j1i1")
        player.finds("i1", "P")
        player.clicks("a10")
        player.sees("#words", re.compile("Without a stone on a10.*White would play"))
        player.chooses("Add a white P")
        player.clicks("c9")
        player.sees("#words", re.compile("with a white P on c9.*White would play"))
        assert "notes" in json.loads(player.saves("Annotated game", tmp_path).read_text())
