import json

import chess.pgn
import pytest

from engine_proxy import InputError, Settings, read_log
from engine_proxy.runs.review import review
from engine_proxy.runs.survey import Selection
from tests.runs.commands import games_and_moves, lines_of
from tests.support.clients import Uci, run_proxy
from tests.support.logs import pending_records

BLUNDER = """[Event "One"]
[White "Ann"]
[Black "Bo"]
[Result "1-0"]

1. e4 { her comment } e5 (1... c5 2. Nf3) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

"""
BROKEN = '[Event "Two"]\n\n1. e4 e5 2. Ke3 *\n\n'
GO = "(;SZ[5]KM[0.5]PB[Ann]PW[Bo]C[her comment];B[cc](;W[cb];B[bb];W[dc];B[];W[bc])(;W[aa]))"


def centre_first(board):
    """It gives no chance to win."""
    return {move: -abs(ord(move[0]) - ord("C")) - abs(int(move[1]) - 3) for move in board.moves if move != "pass"}


def test_the_blunder_is_found_and_one_bad_game_spares_the_others(stockfish, tmp_path):
    (source := tmp_path / "games.pgn").write_text(BROKEN + BLUNDER)
    flags = ["--mistakes", 1, "--method", "advantage,sarfa", "--depth", 2, "--processes", 1]
    done = run_proxy("review", source, "--out", tmp_path, *flags, "--", stockfish)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "games.pgn, game 1" in done.stderr
    (game,), moves = games_and_moves(tmp_path)
    assert (game["mistakes"], game["white"], game["wins_for"], game["wins"][-1]) == ([5], "Ann", "white", 1)
    better = game["best"][5]
    assert {(line["method"], line["move"], line["versus"]) for line in moves} == {
        ("advantage", "g8f6", better),
        ("sarfa", "g8f6", None),
        ("sarfa", better, None),
    }
    assert source.read_text() == BROKEN + BLUNDER
    with (tmp_path / "games-reviewed.pgn").open() as file:
        copy = chess.pgn.read_game(file)
    assert all(text in str(copy) for text in ("her comment", "1... c5 2. Nf3", '"Ann"'))
    blunder, ours = list(copy.mainline())[4].variations
    assert blunder.nags == {chess.pgn.NAG_BLUNDER} and "allows mate" in blunder.comments[0]
    assert ours.move.uci() == better and "Black (Bo): 1 blunder" in copy.comments[0]


@pytest.mark.parametrize(
    ("flags", "plies"),
    [(["--every-move"], range(6)), (["--moves", "2-4"], [1, 2, 3]), (["--moves", "3-", "--player", "bo"], [3, 5])],
)
def test_choosing_moves(flags, plies, small_network, tmp_path):
    (source := tmp_path / "game.sgf").write_text(GO)
    assert run_proxy("review", source, "--out", tmp_path, "--model", small_network, *flags).returncode == 0
    assert sorted(line["ply"] for line in games_and_moves(tmp_path)[1]) == list(plies)
    copy = (tmp_path / "game-reviewed.sgf").read_text()
    assert copy.count("TR[") == len(set(plies) - {4}) and "her comment" in copy and "(;W[aa])" in copy


def test_a_second_run_adds_only_what_is_new_and_refuses_another_agent(tmp_path):
    (source := tmp_path / "game.sgf").write_text(GO)
    out = tmp_path / "out"
    review([source], out, agent=centre_first, selection=Selection(mistakes=1))
    first = lines_of(out)
    assert first[0]["mistakes"] == [4] and first[1]["move"] == "pass"
    assert review([source, source], out, agent=centre_first, selection=Selection(mistakes=1)).explanations == 1
    assert lines_of(out) == first
    review([source], out, agent=centre_first, selection=Selection(mistakes=2, threshold=0.01))
    game, *moves = read_log(out / "explanations.jsonl")
    assert sorted(line["ply"] for line in moves) == game["mistakes"] == [2, 4] and moves[0] == first[1]
    with pytest.raises(InputError, match="other engines or settings"):
        review([source], out, agent=lambda board: "pass")


def test_inputs_of_one_name_get_a_copy_each_and_none_is_overwritten(tmp_path):
    sources = [tmp_path / "game.sgf", tmp_path / "sub" / "Game.sgf"]
    sources[1].parent.mkdir()
    for source in sources:
        source.write_text(GO)
    assert review(sources, tmp_path, agent=centre_first, selection=Selection(mistakes=0)).games == 2
    assert (tmp_path / "Game-2-reviewed.sgf").exists()
    with pytest.raises(InputError, match="it is an input"):
        review([sources[0], tmp_path / "game-reviewed.sgf"], tmp_path, agent=centre_first)


def test_a_bare_position_and_a_null_move(stockfish, tmp_path):
    (tmp_path / "a.epd").write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - -\n")
    (tmp_path / "b.pgn").write_text("1. e4 -- 2. d4 *")
    settings = Settings(engine=[stockfish], method="iyer", depth=1, processes=1)
    selection = Selection(every_move=True, mistakes=0)
    assert not review([tmp_path / "a.epd", tmp_path / "b.pgn"], tmp_path, settings, selection=selection).failures
    assert [line["move"] for line in games_and_moves(tmp_path)[1]] == ["a1a8", "e2e4", "d2d4"]


def test_a_proxys_pending_lines_are_completed(stockfish, tmp_path):
    log = tmp_path / "log.jsonl"
    with Uci.proxy([stockfish], "--every-move", "--log", log, "--depth", "1", "--method", "iyer") as proxy:
        move = proxy.search("startpos", "wtime 200 btime 200")
        proxy.send("quit")
        proxy.finish()
    log.write_text(pending := log.read_text().splitlines()[0] + "\n")
    refused = run_proxy("review", log)
    assert refused.returncode == 2 and "--trust" in refused.stderr and "stockfish" in refused.stderr

    assert run_proxy("review", log, "--trust", "--out", tmp_path / "out").returncode == 0
    (line,) = lines_of(tmp_path / "out")
    assert (line["id"], line["move"], line["complete"]) == (json.loads(pending)["id"], move, True)
    assert log.read_text() == pending
    assert run_proxy("review", log, "--trust").returncode == 0
    assert not pending_records(log) and read_log(log)[0]["scores"] == line["scores"]
    assert (tmp_path / "log.html").exists()
