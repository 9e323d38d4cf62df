"""Glyphs, variations and comments, as python-chess and sgfmill read them; and annotating a copy again."""

import io
import random
from pathlib import Path

import chess.pgn
import pytest
from sgfmill import sgf

from adapters.games.chess.pgn import annotate_pgn
from adapters.games.go.markup import annotate_sgf
from adapters.games.go.sgf import parse_sgf
from adapters.records.markup import Drawing, Marker, Note, Remark

RELEASE = Path(__file__).parents[1] / "stored/0.1.0"
MATE = "1. e4 e5 2. Bc4 Nc6 3. Qh5 {} 4. Qxf7# 1-0"
DRAWING = Drawing("g8f6", "g7g6", [Marker("h5", "against", "90"), Marker("f7", "for", "50")], {"h5": "#102030"})
BLUNDER = Note([Remark(["g8f6", "h5f7"], ["It allows mate."], "??"), Remark(["g7g6", "h5f3", "g8f6"])], DRAWING)
GO = "(;SZ[5]C[hers];B[cc];W[aa]{};B[bb];W[dd])"
GO_DRAWING = Drawing("A5", "C4", [Marker("C3", "against", "70!")], {})
GO_FAULT = Note([Remark(["A5", "C4", "D3"], ["Too low.", "More."], "?"), Remark(["C4", "pass", "B3"])], GO_DRAWING)


def read_pgn(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return game


def said(node):
    return " ".join(" ".join(node.comments).split())


def resaved_sgf(text):
    return sgf.Sgf_game.from_string(text).serialise(wrap=40).decode()


def test_a_pgn_fault_gets_its_glyph_words_and_better_line_and_the_marks_stay_before_it():
    game = read_pgn(annotate_pgn(MATE.format("Nf6"), {0: Note(summary=["Black erred."]), 5: BLUNDER}))
    before, played = list(game.mainline())[4:6]
    assert said(game).startswith("Black erred.")
    assert played.nags == {chess.pgn.NAG_BLUNDER} and said(played).startswith("It allows mate.")
    assert len(before.arrows()) == 4 and not played.arrows() and "mate" not in said(before)
    better = before.variations[1]
    assert [node.san() for node in (better, *better.mainline())] == ["g6", "Qf3", "Nf6"]


@pytest.mark.parametrize(
    ("move", "nags"), [("Nf6!?", {5}), ("Nf6 $2", {2}), ("Nf6 { hm } $6", {6}), ("Nf6 $18", {4, 18})]
)
def test_the_users_own_glyph_stands_alone(move, nags):
    once = annotate_pgn(MATE.format(move), {5: BLUNDER})
    assert list(read_pgn(once).mainline())[5].nags == nags
    assert annotate_pgn(once, {5: Note()}).split() == MATE.format(move).split()


def test_words_on_a_move_that_was_not_played_go_with_its_variation():
    note = Note([Remark(["f1c4", "g8f6"], ["It eyes f7."], "?!")])
    _, other = read_pgn(annotate_pgn("1. e4 e5 2. Nf3 *", {2: note})).next().next().variations
    assert (other.san(), said(other), other.nags, other.next().san()) == ("Bc4", "It eyes f7.", {6}, "Nf6")


@pytest.mark.parametrize("resave", [str, lambda text: read_pgn(text).accept(chess.pgn.StringExporter(columns=40))])
def test_our_pgn_markup_is_replaced_and_the_users_stays(resave):
    source = MATE.format("{ his [%csl Gf7] } Nf6 { hers } (3... Qe7 { safe })")
    once = resave(annotate_pgn(source, {5: BLUNDER}))
    again = annotate_pgn(once, {5: BLUNDER})
    assert [again.count(ours) for ours in ("allows", "Qf3", "%draw full", "Bh5")] == [1, 1, 1, 1]
    cleared = read_pgn(annotate_pgn(again, {5: Note()}))
    assert str(cleared).split() == str(read_pgn(source)).split()


def test_what_the_user_has_changed_is_theirs():
    once = annotate_pgn(MATE.format("Nf6"), {5: BLUNDER})
    cleared = annotate_pgn(once.replace("Qf3 Nf6", "Qf3 Nf6 5.g4").replace("allows", "invites"), {5: Note()})
    assert "5.g4" in cleared and "It invites mate." in cleared and "%draw" not in cleared
    cleared = annotate_pgn(once.replace("It allows mate.", "Oh. It allows mate. I see."), {5: Note()})
    assert said(list(read_pgn(cleared).mainline())[5]) == "Oh. I see."

    once = annotate_sgf(GO.format(""), {1: GO_FAULT})
    cleared = annotate_sgf(once.replace("W[bc]", "W[bc]C[why?]").replace("More.", "More. Yes!"), {1: Note()})
    assert "why?" in cleared and "C[Yes!]" in cleared and "Too low" not in cleared


def test_an_sgf_fault_gets_its_judgement_and_both_lines():
    game = sgf.Sgf_game.from_string(annotate_sgf(GO.format(""), {1: GO_FAULT}))
    _, before, played, *_ = game.get_main_sequence()
    assert played.get("BM") == 1 and played.get("C") == "Too low." and before.get("C") == "Too low.\nMore."
    better, refutation = before[1], played[1]
    assert [node.get_move() for node in (better, better[0], better[0][0])] == [
        ("w", (3, 2)),
        ("b", None),
        ("w", (2, 1)),
    ]
    assert [node.get_move() for node in (refutation, refutation[0])] == [("b", (3, 2)), ("w", (2, 3))]
    assert "BM" not in annotate_sgf(GO.format("TE[1]"), {1: GO_FAULT})


def test_lines_never_lengthen_the_game():
    source = "(;SZ[5];B[cc];W[aa])"
    text = annotate_sgf(source, {1: GO_FAULT, 2: Note([Remark(["C4", "D3"], ["Next."])], GO_DRAWING)})
    assert parse_sgf(text) == parse_sgf(source) and len(sgf.Sgf_game.from_string(text).get_root()[0]) == 3


def outline(node):
    return {name: node.get_raw_list(name) for name in node.properties() if name != "CA"}, list(map(outline, node))


@pytest.mark.parametrize("seed", range(30))
def test_any_sgf_notes_can_be_taken_off_again(seed):
    chance = random.Random(seed)
    extras = ["", "", "C[a \\] é]", "LB[cc:A]", "DO[]", "TR[aa]C[b]"]
    tree = ""
    for ply in reversed(range(6)):
        side = chance.choice(["", "", f"(;{'BW'[ply % 2]}[ee]C[side])"]) if ply else ""
        tree = f";{'BW'[ply % 2]}[{'abc'[ply // 2]}{'ab'[ply % 2]}]{chance.choice(extras)}{tree}"
        tree = f"({tree}){side}" if side or chance.random() < 0.2 else tree
    source = f"(;GM[1]FF[4]SZ[5]{tree})"
    history, text = parse_sgf(source), source
    for _ in range(3):
        notes = dict.fromkeys(range(7), Note())
        for ply in chance.sample(range(6), 3):
            played = Remark([history.move_at(ply), "E2", "E3"], ["One ] two."], chance.choice(["?", "?!", "!"]))
            notes[ply] = Note([played, Remark(["D1", "D2"])], chance.choice([None, GO_DRAWING]))
        text = chance.choice([str, resaved_sgf])(annotate_sgf(text, notes))
        assert parse_sgf(text) == history
    cleared = annotate_sgf(text, dict.fromkeys(range(7), Note()))
    assert outline(sgf.Sgf_game.from_string(cleared).root) == outline(sgf.Sgf_game.from_string(source).root)


def test_the_first_releases_markup_is_replaced_too():
    copy = (RELEASE / "review-chess/chess-reviewed.pgn").read_text()
    assert annotate_pgn(copy, {5: Note()}).split() == (RELEASE / "chess.pgn").read_text().split()
    copy = (RELEASE / "review-go/go-reviewed.sgf").read_text()
    assert annotate_sgf(copy, {4: Note()}).replace("CA[UTF-8]", "").strip() == (RELEASE / "go.sgf").read_text().strip()
