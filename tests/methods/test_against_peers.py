"""Whole maps, against the independent scripts that drive KataGo and Stockfish themselves."""

import json

import numpy as np
import pytest

from engine_proxy import Explainer, Settings
from tests.support.peers import load_peer


@pytest.mark.parametrize(("game", "moves"), [("cgos-406844", 100), ("cgos-407354", 31)])
def test_the_go_map_is_the_peers(katago, small_network, shared, tmp_path, game, moves):
    script, path = load_peer("katago_peer"), shared / "data" / "games" / f"{game}.sgf"
    peer = script.KataGoPeer(katago, str(small_network))
    expected = peer.explain(*script.position(path, moves))
    peer.close()
    same_terms = tmp_path / "game.sgf"
    same_terms.write_text(path.read_text().replace("RU[Chinese]", "RU[Tromp-Taylor]"))
    with Explainer(Settings(model=str(small_network), method="paper")) as explainer:
        found = explainer.explain(same_terms, at=moves)
    assert found.move == expected["move"]
    assert set(found.scores) == set(expected["scores"])
    pairs = np.array([(found.scores[point], score) for point, score in expected["scores"].items()])
    assert np.corrcoef(pairs.T)[0, 1] > 0.9999


def test_the_chess_scores_are_the_peers(stockfish, shared):
    peer = load_peer("sarfa_peer").SarfaPeer(stockfish, depth=4)
    with Explainer(Settings(engine=[stockfish], method="sarfa", depth=4)) as explainer:
        for puzzle in json.loads((shared / "data" / "chess-pieces.json").read_text())[:3]:
            found = explainer.explain(puzzle["fen"], move=puzzle["move"])
            expected = peer.explain(puzzle["fen"], puzzle["move"])
            assert {square: found.raw.get(square, 0) for square in expected} == pytest.approx(expected, abs=1e-4)
