"""What is measured, what is required and what is in the line stay apart in every drawing."""

import re
from dataclasses import replace

import pytest

from engine_proxy import Explainer, InputError, Settings, save_explanation
from engine_proxy.fronts.gtp import gogui, sabaki
from engine_proxy.fronts.gtp.info import Outlook
from engine_proxy.fronts.uci.xboard import highlight
from engine_proxy.render.board import draw_board, draw_legend
from engine_proxy.render.colours import REFUTATION, TACTIC
from engine_proxy.render.picture import as_svg
from engine_proxy.render.selection import notable_points, notable_things
from engine_proxy.render.text import as_text, headline, label
from tests.guis.readers import visits

BEFORE_THE_FORK = "r1b1kbnr/pppp1ppp/2n2q2/3Np3/4P3/5N2/PPPP1PPP/R1BQKB1R b KQkq - 5 4"
WALL = [f"{column}{row}" for column in "ABCDEF" for row in (1, 2)]


@pytest.fixture(scope="module")
def blunder(stockfish):
    with Explainer(Settings(engine=[stockfish])) as explainer:
        return explainer.explain(BEFORE_THE_FORK, move="Qe6")


@pytest.fixture(scope="module")
def walled(tmp_path_factory):
    """An agent that wants G4 only while a chain of twelve is whole."""
    path = tmp_path_factory.mktemp("wall") / "wall.sgf"
    path.write_text("(;SZ[9]PL[B]AW[ah:fi])")

    def agent(board):
        return dict.fromkeys(board.moves, 0.0) | (
            {"G4": 6.0 * ("".join(board.rows).count("OOOOOO") == 2)} if "G4" in board.moves else {}
        )

    with Explainer(agent=agent) as explainer:
        return explainer.explain(path, move="G4")


def test_a_group_is_one_thing_at_its_full_score(walled):
    (thing,) = notable_things(walled)
    assert sorted(thing) == WALL and walled.role("G4") == "required"
    assert visits(sabaki.heat_line(walled, Outlook(), decimal=False)) == dict.fromkeys(WALL, 75) | {walled.move: 1}
    assert sum(line.startswith("COLOR") for line in gogui.graphics(walled)) == 12
    assert draw_board(walled).body.count(">75</text>") == 1


def test_an_agent_in_python_is_no_network(walled):
    assert headline(walled)[1].startswith("Evaluated by agent: ")


def test_stakes_are_marked(walled):
    marked = replace(walled, assessment=walled.assessment | {"stakes": [{"points": WALL, "fate": "dies"}]})
    assert draw_board(marked).body.count(REFUTATION) - draw_board(walled).body.count(REFUTATION) == 12
    assert "dies after the move" in [meaning for _, meaning in draw_legend(marked)]


def test_the_three_layers_of_a_chess_map(blunder):
    assert [blunder.role(point) for point in ("f6", "d5", "c7")] == ["required", "against", "line"]
    assert (label(blunder, "f6"), label(blunder, "c7"), label(blunder, "d5")[-1]) == ("=", "~", "!")
    assert "= needed for the move to be legal; ~ part of the main line" in as_text(blunder)
    assert "d5" in notable_points(blunder) and len(notable_points(blunder)) <= 6
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), highlight(blunder).split()[-1]).split("/")
    assert (ranks[2][5], ranks[1][2], ranks[3][3]) == (".", "w", "b")


def test_a_fault_has_arrows_for_the_refutation_and_its_tactic(blunder):
    board, legend = draw_board(blunder).body, [meaning for _, meaning in draw_legend(blunder)]
    assert (board.count(REFUTATION), board.count(TACTIC)) == (1, 2)
    assert {"4...Qe6, the move", "5.Nxc7+, the best reply", "the fork"} <= set(legend)


def test_a_picture_is_seen_from_the_movers_side_unless_told(blunder, go_map, tmp_path):
    def files(svg):
        return "".join(re.findall(r">([a-hA-J])</text>", svg))

    assert (files(as_svg(blunder)), files(as_svg(blunder, side="white"))) == ("hgfedcba", "abcdefgh")
    assert as_svg(go_map, side="black") == as_svg(go_map, side="white")
    with pytest.raises(InputError, match="white or black"):
        save_explanation(blunder, tmp_path / "a.svg", side="left")
