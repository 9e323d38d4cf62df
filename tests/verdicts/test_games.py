from contextlib import closing

import pytest

from adapters.agents.evaluators import open_driver
from adapters.games.reading import read_game
from engine_proxy import Explanation, Settings
from engine_proxy.config.locate import locate_agent
from engine_proxy.render.summary import summary_lines
from engine_proxy.runs.review import review
from engine_proxy.service import surveying
from explain.analysis import FAULTS
from explain.evaluation import never
from tests.runs.commands import games_and_moves
from tests.verdicts.test_grades import assert_consistent

SMALL_GAME = "(;SZ[7]KM[7]RU[Chinese];B[dd];W[de];B[aa];W[cd];B[ce];W[cc])"


def surveyed(settings, history):
    with closing(open_driver(locate_agent(settings, history.game))) as driver:
        return list(surveying.survey(driver, history, settings.effort, never))[-1]


def test_mate_the_queen_and_a_repetition_all_count(stockfish, shared, tmp_path):
    files = [shared / "awkward" / f"{name}.pgn" for name in ("mate-allowed", "queen-given", "threefold")]
    review(files, tmp_path, Settings(engine=[stockfish], effort="quick"))
    games, moves = games_and_moves(tmp_path)
    by_id = {game["game_id"]: game for game in games}
    for game, ply in zip(sorted(games, key=lambda game: game["title"]), (9, 9, 7), strict=True):
        assert game["grades"][ply] == "blunder" and ply in game["mistakes"] and None not in game["grades"]
    assert next(game for game in games if game["title"] == "threefold")["wins"][-1] == 0.5
    for line in moves:
        game, ply, said = by_id[line["game_id"]], line["ply"], line["assessment"]
        chances = [win if line["position"]["to_move"] == "white" else 1 - win for win in game["wins"][ply : ply + 2]]
        assert chances == pytest.approx([said["win"], said["move"]["win"]], abs=2e-4)
        assert said["grade"] == game["grades"][ply] and line["loss"] == pytest.approx(-said["margin"]["win"], abs=2e-4)
        assert_consistent(Explanation.from_record(line))
    assert summary_lines(next(game for game in games if game["title"] == "queen-given"))[1].startswith(
        "Black: 1 blunder"
    )


def test_what_is_found_late_in_a_sharp_game_flows_back(stockfish, shared, tmp_path):
    history = read_game(str(shared / "data/kasparov-topalov.pgn"))
    (start := tmp_path / "combination.pgn").write_text(
        f'[FEN "{history.at(46).position().fen}"]\n\n' + " ".join(history.moves[46:76])
    )
    line = surveyed(Settings(engine=[stockfish]), read_game(str(start)))
    assert line["grades"][1] in FAULTS[1:] and line["best"][1] == "a7b6"  # 24...cxd4 lost the game.
    assert not set(line["grades"][2::2]) & set(FAULTS) and min(line["wins"][2:]) > 0.55
    assert line["hard_moves"] and all(line["grades"][ply] == "best" for ply in line["hard_moves"])


def test_a_slow_network_gets_fewer_visits_and_the_review_says_so(small_network, tmp_path, monkeypatch):
    (source := tmp_path / "game.sgf").write_text(SMALL_GAME)
    settings = Settings(model=str(small_network), device="cpu")
    full = surveyed(settings, read_game(str(source)))
    assert full["effort_share"] == 1 and full["grades"][2] == "blunder" and len(summary_lines(full)) == 2
    monkeypatch.setattr(surveying, "SECONDS", 0.02)
    review([source], tmp_path, settings)
    (cut,), moves = games_and_moves(tmp_path)
    assert cut["effort_share"] < 1 and "searches were cut to" in summary_lines(cut)[-1] and 2 in cut["mistakes"]
    assert all(line["assessment"]["effort"] < 5 for line in moves)
