"""`advantage` with Stockfish, and with a chess network."""

import json
import re

import chess
import pytest

from adapters.games.chess.position import ChessPosition
from engine_proxy import Explainer, Settings, read_cases, score_methods
from engine_proxy.render.selection import strength
from engine_proxy.render.text import describe_point, headline, reasons, text_lines
from explain.driver import Driver
from explain.errors import InputError
from explain.explanation import Explanation

BACK_RANK = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"
SCHOLAR = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
PINS = "4k3/4r3/8/b7/8/2N5/4R3/4K3 w - - 0 1"


def test_a_back_rank_mate_needs_the_file_the_pawns_and_the_king(engine, ask):
    found = ask(engine, BACK_RANK, "d1d8")
    assert all(found.role(square) == "required" and square not in found.measured for square in ("d1", "d2", "d8"))
    assert all(found.role(square) == "for" and found.scores[square] > 0.1 for square in ("g7", "h7"))
    assert found.evidence["g8"]["edit"].startswith("move the black king") and found.scores["a3"] < 0.1
    assert sorted(found.scores) == sorted(chess.SQUARE_NAMES)
    assert Explanation.from_record(json.loads(json.dumps(found.to_record(), allow_nan=False))) == found


def test_a_pawn_that_nobody_can_put_there_is_no_threat(engine, ask):
    found = ask(engine, "r2qk2r/ppp2pp1/5n2/8/7Q/8/PPP2PPP/R3K2R w KQkq - 0 1", "h4h8")
    assert found.role("h6") == "required" and "threat" not in map(found.role, found.scores)
    assert not strength(found, "b3")


def test_a_mistake_shows_what_punishes_it(engine, ask):
    found = ask(engine, SCHOLAR, "g8f6")
    men = [square for square in found.top(64) if chess.Board(SCHOLAR).piece_at(chess.parse_square(square))]
    assert {*[square for square in men if found.role(square) == "against"][:2]} == {"h5", "c4"}
    assert found.raw["h5"] < 0 and found.assessment["best"] != "g8f6"
    assert "The white bishop on c4 backs up 4.Qxf7#: without it, there would be no mate." in describe_point(found, "c4")


def test_versus_swaps_signs_with_the_moves(engine, ask):
    good, bad = ask(engine, SCHOLAR, "g7g6", "g8f6"), ask(engine, SCHOLAR, "g8f6", "g7g6")
    assert (good.role("c4"), bad.role("c4")) == ("for", "against")
    assert good.assessment["margin"]["lead"] == -bad.assessment["margin"]["lead"] > 30
    assert reasons(good)[-1] == reasons(bad)[-1] and reasons(bad)[-1].startswith("The white bishop on c4 backs up")
    with pytest.raises(InputError, match="g7g6 cannot be compared with itself"):
        ask(engine, SCHOLAR, "g7g6", "g7g6")


@pytest.mark.parametrize("driver", ["engine", "maia"])
def test_kings_and_their_shields_are_tested(request, driver, ask):
    found = ask(request.getfixturevalue(driver), PINS, "e2e7")
    assert {"e1", "e8", "e7", "c3"} <= set(found.scores)
    assert found.evidence["c3"]["edit"] == "turn the white knight into a pawn" and found.evidence["c3"]["legal"]


def test_a_shield_is_not_credited_with_the_step_of_its_king(engine, ask):
    fen = "6rk/6pp/7N/8/8/8/1B6/K7 w - - 0 1"
    found = ask(engine, fen, "h6f7")
    assert "put its king on" in found.evidence["g7"]["edit"] and found.evidence["g7"]["value"] < 40
    assert found.evidence["g7"]["terms"]["margin"] < 0.2 < found.evidence["h8"]["terms"]["margin"]


@pytest.mark.parametrize("driver", ["engine", "maia"])
def test_the_only_move_is_called_forced(request, driver, ask):
    found = ask(request.getfixturevalue(driver), "7k/8/8/8/8/8/6q1/7K w - - 0 1", "h1g2")
    assert reasons(found)[0] == "1.Kxg2 is the only legal move." and found.scores["g2"] > 0.3


def test_a_quiet_move_stays_pale_and_says_so(engine, ask):
    found = ask(engine, "rn1qkbnr/ppp1pppp/8/3p4/6b1/5NP1/PPPPPP1P/RNBQKB1R w KQkq - 1 3", "b2b3")
    assert any(line.startswith("No point matters much") for line in headline(found))
    assert {square for square, score in found.scores.items() if score > 0.4} == {"b2", "b3"}


def test_a_network_finds_what_the_mate_rests_on(maia, ask):
    found = ask(maia, ChessPosition.from_fen(SCHOLAR, ["g8f6"]), "h5f7")
    assert (found.role("c4"), found.role("e6")) == ("for", "open") and found.measured["c4"] > 6
    assert found.scores["a2"] < 0.1


def test_no_search_values_every_move(engine, ask):
    requests = []

    class Spy:
        info, searches, batch_size = engine.evaluator.info, True, 4096

        def evaluate(self, batch, stopped):
            requests.extend(batch)
            return engine.evaluator.evaluate(batch, stopped)

    driver, position = Driver(Spy()), ChessPosition.from_fen(SCHOLAR)
    ask(driver, position, position.move_name(driver.best_move(position)))
    assert {request.top for request in requests} == {1}
    assert sum(request.effort for request in requests if request.position.key != position.key) < 33


def test_every_line_is_safe_for_both_protocols(engine, ask):
    found = ask(engine, SCHOLAR, "g8f6", "d8e7")
    for line in [*text_lines(found), *(describe_point(found, square) for square in found.scores)]:
        assert line.strip() and line.isascii() and not re.search(r'[{}"\n]|->|\bpv\b', line)


@pytest.mark.parametrize(("name", "measure", "least"), [("pieces", "auc", 0.88), ("squares", "auc_all", 0.8)])
def test_labelled_points_stand_out(stockfish, shared, name, measure, least):
    with Explainer(Settings(engine=[stockfish])) as explainer:
        card = score_methods(explainer, read_cases(shared / f"data/chess-{name}.json")[:8], ["advantage"], ["auc"])
    assert card.estimates["advantage"][measure].value > max(least, card.estimates["geometry"][measure].value)


def test_with_maia_the_default_finds_the_labelled_pieces_best(shared):
    with Explainer(Settings(model=str(shared / "models/maia-1900.pb.gz"))) as explainer:
        card = score_methods(explainer, shared / "data/chess-pieces.json", ["advantage", "iyer"], ["auc"])
    assert card.estimates["advantage"]["auc"].value > card.estimates["iyer"]["auc"].value + 0.04


def test_the_whole_file_of_a_discovered_attack_must_stay_open(engine, ask):
    found = ask(engine, "r1b2rk1/pp3ppp/2n5/3q4/8/3B4/PPP2PPP/R1BQ1RK1 w - - 0 1", "d3h7")
    assert (found.role("d2"), found.role("d4")) == ("open", "open")
