"""The Python API, as a researcher meets it."""

import io
import json
import math
import os

import chess
import chess.pgn
import chess.variant
import numpy as np
import pytest
from sgfmill import boards, sgf

from engine_proxy import (
    Case,
    Explainer,
    Explanation,
    InputError,
    Method,
    ModelAgent,
    Selection,
    Settings,
    find_pairs,
    read_explanations,
    read_log,
    review,
    score_methods,
    side_by_side,
)
from engine_proxy.research.statistics import estimate, mean, roc_auc
from tests.support.clients import Uci, run_proxy
from tests.support.resources import ROOT

FORK = "r3k3/5ppp/8/3N4/8/8/5PPP/6K1 w - - 0 1"
KO = "(;SZ[5]RU[Japanese]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb])"


def greedy(board):
    return {move: float(board.points[move[2:4]] != ".") + ord(move[0]) / 500 for move in board.moves}


def value_drop(before, after):
    return max(0, before.value - after.value)


@pytest.fixture(scope="module")
def engine(stockfish):
    with Explainer(Settings(engine=[stockfish])) as explainer:
        yield explainer


@pytest.mark.parametrize("values", ["policy", "lookahead"])
def test_an_agent_whose_weights_change_is_never_stale(values):
    weights, asked = {"file": "g"}, []

    def agent(board):
        asked.append(board)
        return {move: 9.0 * (move[0] == weights["file"]) for move in board.moves}, 0.5

    with Explainer(Settings(values=values, candidates=1, method="iyer"), agent=agent) as explainer:
        assert explainer.explain(FORK).move[0] == explainer.evaluate(FORK).best[0] == "g"
        weights["file"] = "h"
        with explainer.unchanging():
            assert explainer.explain(FORK).move[0] == "h"
            asked.clear()
            assert explainer.explain(FORK, method="sarfa").move[0] == "h" and not asked


def test_chess_as_objects_and_as_text():
    text, board = "1. e4 e5 2. Nf3 *", chess.Board()
    game = chess.pgn.read_game(io.StringIO(text))
    for move in game.mainline_moves():
        board.push(move)
    with Explainer(Settings(method="iyer"), agent=greedy) as explainer:
        for source in (text, str(game), board, game, game.end(), explainer.board(text)):
            found = explainer.explain(source, move=chess.Move.from_uci("b8c6"))
            assert (found.move, found.position["fen"]) == ("b8c6", board.fen())
        assert explainer.explain(board, at=1, move="played").move == "e7e5"
        assert explainer.board(chess.Board()).rows == explainer.board(game, at=0).rows
        for source, reason in (
            (chess.variant.AtomicBoard(), "variant Atomic"),
            (7, "int is not a"),
            ("x.pgn", "no such"),
        ):
            with pytest.raises(InputError, match=reason):
                explainer.explain(source)


def test_go_as_objects_and_as_text():
    text, board = "(;SZ[9];B[cg])", boards.Board(9)
    board.play(2, 2, "b")
    with Explainer(Settings(method="paper")) as explainer:
        for source in (text, sgf.Sgf_game.from_string(text), board):
            found = explainer.explain(source, move=(0, 8))
            assert (found.move, found.position["to_move"], found.position["board"][6]) == ("J1", "white", "..X......")


def test_a_board_keeps_its_ko_ban_while_the_ko_stands():
    with Explainer() as explainer:
        board = explainer.board(KO)
        assert board.details["ko"] == board.edited({"E1": "X"}).details["ko"] == "B4" not in board.moves
        assert explainer.explain(board, method="iyer").position["ko"] == "B4"
        assert explainer.evaluate(board.edited({})) == explainer.evaluate(KO)
        assert board.without("C5").details["ko"] is None


def test_logits_may_be_masked_with_minus_infinity():
    def masked(board):
        return {move: 1.0 if move[0] == "d" else -math.inf for move in [*board.moves, "a1a8", "d1d2"][:-1]}

    model = ModelAgent(
        lambda batch: np.tile([0, -np.inf], (len(batch), 1)), lambda _: [0], lambda _, m: int(m[0] != "g")
    )
    with Explainer(agent=masked) as first, Explainer(agent=model) as second:
        assert first.evaluate(FORK).best[0] == "d" and second.explain(FORK).move[0] == "g"
        assert sum(p for move, p in second.evaluate(FORK).policy.items() if move[0] != "g") < 1e-3


def test_results_as_arrays_rows_and_pictures(engine, tmp_path):
    found = engine.explain(FORK)
    assert len(repr(found)) < 120 and found._repr_svg_().startswith("<svg")
    assert found.to_array()[0, 4] == found.scores["e8"] and found.to_array("measured")[0, 0] == found.measured["a8"]
    assert found.to_array("required")[3, 3] == 1 and np.isnan(found.to_array("measured")[3, 3])
    rows = found.to_rows()
    assert len(rows) == 64 and (rows[0]["point"], rows[0]["content"], rows[0]["score"]) == (
        "a8",
        "r",
        found.scores["a8"],
    )
    with Explainer(agent=greedy) as other:
        picture = side_by_side(found, other.explain(FORK))
        with pytest.raises(InputError, match="same position"):
            side_by_side(found, other.explain(chess.Board()))
    picture.save(tmp_path / "two.png")
    assert "Stockfish" in picture.svg and "greedy" in picture.svg and (tmp_path / "two.png").stat().st_size


def test_many_positions_share_their_batches():
    sizes = []

    def model(batch):
        sizes.append(len(batch))
        return batch

    agent = ModelAgent(
        model, lambda board: list(map(ord, "".join(board.rows))), lambda _, m: ord(m[2]) % 8, batch_size=999
    )
    fens = [FORK, chess.STARTING_FEN, FORK.replace(" w ", " b ")]
    with Explainer(Settings(method="paper"), agent=agent) as explainer:
        together = explainer.explain_many(fens)
        assert len(sizes) == 2 and max(sizes) > 128
        assert [each.scores for each in together] == [explainer.explain(fen).scores for fen in fens]


def test_an_edited_board_is_evaluated(engine):
    board = engine.board(FORK)
    whole, edited = engine.evaluate_many([board, board.edited({"a8": ".", "c8": "r"})])
    assert whole.best == "d5c7" and whole.values["d5c7"] > edited.values["d5c7"] + 3
    assert sum(whole.policy.values()) == pytest.approx(1) and whole.values.keys() == set(board.moves)
    with pytest.raises(InputError, match="no king"):
        board.without("e8")


def test_a_method_and_a_perturbation_of_ones_own(engine, tmp_path):
    own, published = engine.explain(FORK, method=value_drop), engine.explain(FORK, method="iyer")
    assert own.method == "value_drop" and len(own.scores) > 40 and own.raw["a8"] == max(0, published.raw["a8"])

    def weaken(board, point):
        return board.edited({point: "b"}) if board.points[point] in "rk" else None

    found = engine.explain(FORK, method=Method(lambda before, after: before.value - after.value, perturb=weaken))
    assert found.method == "weaken" and found.evidence["a8"]["edit"] == "put b on a8" and list(found.raw) == ["a8"]
    assert "no king" in found.untested["e8"]
    with pytest.raises(InputError, match="one number for each edit"):
        engine.explain(FORK, method=lambda before, after: None)

    game, chosen = ROOT / "examples/first-game.pgn", Selection(every_move=True, last=2)
    result = review([game], tmp_path, agent=greedy, methods=[value_drop], selection=chosen)
    assert [each.method for each in read_explanations(result.log)] == ["value_drop"] * 2
    with pytest.raises(InputError, match="describes a whole game"):
        Explanation.from_record(read_log(result.log)[0])


def test_an_installed_method_works_in_commands_and_proxies(stockfish, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("def odds(before, after):\n    return before.probability - after.probability\n")
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    (tmp_path / "mine-1.dist-info/entry_points.txt").write_text(
        "[engine_proxy.methods]\nodds = mine:odds\nbad = no:x\n"
    )
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{os.environ['PYTHONPATH']}")
    assert json.loads(run_proxy("explain", FORK, "--method", "odds", "--json").stdout)["method"] == "odds"
    with Uci.proxy([stockfish], "--depth", "3") as uci:
        uci.send("uci", f"position fen {FORK}")
        assert any("var odds" in line for line in uci.until("uciok"))
        assert uci.explain("method odds")["raw"]["a8"] > 0
        uci.send("explain method bad")
        assert "cannot be loaded" in uci.explanation()[0]


def test_two_defenders_that_stand_in_for_each_other_show_only_as_a_pair():
    def agent(board):
        is_guarded = board.points["b2"] == "P" or board.points["d2"] == "P"
        return {move: 5.0 * (move == "b1c3" and is_guarded) for move in board.moves}

    with Explainer(agent=agent) as explainer:
        found = explainer.explain(chess.Board())
        first, second, *_ = find_pairs(explainer, found)
    assert found.measured["b2"] == found.measured["d2"] == second.interaction == 0
    assert ({first.first, first.second}, *first[2:]) == ({"b2", "d2"}, 0, 0, 5, 5)


def test_auc_and_its_interval():
    assert roc_auc([1, 1, 0, 0], [3, 1, 1, 0]) == 0.875
    low, high = estimate(mean, [[(value,)] for value in np.random.default_rng(0).normal(size=400)])[1:]
    assert high - low == pytest.approx(2 * 1.96 / 20, rel=0.15)


def test_the_measures_prefer_the_method_that_finds_what_the_agent_uses():
    def agent(board):
        return {move: 6.0 * (move == "b1c3" and board.points["h7"] == "p") for move in board.moves}

    def perverse(before, after):
        return 9 - value_drop(before, after)

    with Explainer(agent=agent) as explainer:
        card = score_methods(explainer, [Case(chess.Board(), "b1c3", ["h7", "b1"])], ["iyer", perverse])
    good, bad = card.estimates["iyer"], card.estimates["perverse"]
    assert good["auc"].value == 1 > bad["auc"].value and "auc_all" not in good
    assert (
        good["deletion"].value < 0.3 < bad["deletion"].value and good["insertion"].value > 0.7 > bad["insertion"].value
    )
    assert card.curves["iyer"]["deletion"][:2] == pytest.approx([math.exp(6) / (math.exp(6) + 19), 1 / 20], abs=0.01)
    assert good["stability"].value == 1 and abs(good["randomisation"].value) < 0.9


def test_the_command_prints_the_table(tmp_path):
    (tmp_path / "game.sgf").write_text("(;SZ[7];B[cc];W[cd];B[dd];W[ee])")
    entries = [{"file": "game.sgf", "at": 3, "move": "played", "labels": ["D4"]}, {"record": KO}]
    (path := tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, entries)), "utf-16")
    done = run_proxy("evaluate", path, "--method", "sarfa,iyer")
    assert done.returncode == 0 and all(f"| {name} " in done.stdout for name in ("sarfa", "iyer", "geometry")), (
        done.stderr
    )
    path.write_text(json.dumps([entries[1], entries[1] | {"labels": ["Z9"]}]))
    assert "position 2: the label 'Z9' is not a point" in run_proxy("evaluate", path).stderr


def test_a_faulty_set_is_refused_with_its_place(tmp_path):
    good = json.dumps({"fen": FORK})
    for text, reason in (
        (f"{good}\r\n\r\n{good[:-1]},}}\r\n", "line 3 is not a position"),
        ('{"file": "missing.sgf"}', "position 1: "),
        (json.dumps({"fen": FORK, "label": ["d5"]}), "auc needs positions with labels"),
    ):
        (path := tmp_path / "set.jsonl").write_bytes(text.encode())
        assert reason in run_proxy("evaluate", path, "--measure", "auc, auc").stderr


def test_a_baseline_never_hides_a_method_of_its_name():
    with Explainer(agent=greedy) as explainer, pytest.raises(InputError, match="name of a baseline"):
        score_methods(explainer, [Case(FORK)], [Method(value_drop, name="random")])
