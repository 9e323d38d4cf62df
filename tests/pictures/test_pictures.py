import io
import json
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from adapters.support.svg import BOARD
from engine_proxy import InputError
from engine_proxy.render.colours import ROLE_COLOURS, point_colour
from engine_proxy.render.picture import as_png, as_svg
from engine_proxy.render.selection import notable_points
from engine_proxy.render.text import headline, role_name
from tests.support.clients import run_proxy

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def words(svg):
    return " ".join(node.text for node in ElementTree.fromstring(svg).findall(".//{*}text"))


def scored(explanation, **points):
    scores = {point: score for point, (_, score) in points.items()}
    evidence = {p: {"role": role, "legal": True, "edit": "an edit"} for p, (role, _) in points.items()}
    return replace(explanation, scores=scores, raw=scores, measured=scores, evidence=evidence)


@pytest.mark.parametrize("vision", VISION)
def test_roles_stay_apart_for_the_colour_blind(vision):
    def seen(colour):
        linear = (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2
        return 255 * (np.array(VISION[vision]) @ linear).clip(0, 1) ** (1 / 2.2)

    # Occupied and empty points differ in any case: one holds a stone.
    for kind in (("for", "against"), ("open", "threat")):
        for a, b in combinations([BOARD, *map(ROLE_COLOURS.get, kind)], 2):
            assert np.linalg.norm(seen(a) - seen(b)) > 80


def test_a_pale_map_stays_pale(chess_map):
    pale = scored(chess_map, e4=("for", 0.04))
    assert notable_points(pale) == []
    assert min(bytes.fromhex(point_colour(pale, "e4")[1:])) > 200
    assert point_colour(pale, "a1") == BOARD
    assert point_colour(scored(chess_map, e4=("against", 1)), "e4") == ROLE_COLOURS["against"]


def test_empty_points_do_not_crowd_out_a_piece(chess_map):
    crowded = scored(chess_map, e4=("for", 0.3), a3=("open", 0.9), b3=("open", 0.8), c3=("open", 0.7))
    assert notable_points(crowded, 3) == ["a3", "b3", "e4"]
    assert notable_points(crowded, 1) == ["a3"]


def test_the_legend_has_the_roles_present(chess_map):
    text = words(as_svg(scored(chess_map, e4=("against", 0.5), a3=("open", 0.5))))
    assert {role for role in ROLE_COLOURS if role_name(chess_map, role) in text} == {"against", "open"}


def test_a_surrogate_and_its_notice_are_shown_as_text(surrogate_map):
    text = words(as_svg(surrogate_map))
    assert all(line in text for line in headline(surrogate_map))
    assert "surrogate" in text and "no GPU & no luck" in text


def test_a_png_has_heat_and_text_without_system_fonts(chess_map):
    hot = scored(chess_map, e4=("against", 1))
    assert as_svg(hot).isascii()  # So the system's fonts are not loaded.
    pixels = np.array(Image.open(io.BytesIO(as_png(hot))).convert("RGB"))
    assert (pixels[:150].max(axis=2) < 60).sum() > 2000
    assert (pixels == list(bytes.fromhex(ROLE_COLOURS["against"][1:]))).all(axis=2).sum() > 10_000


def test_the_figure_has_three_boards_and_threats_on_the_last_only(chess_map, go_map):
    svg = as_svg(scored(chess_map, e4=("for", 1), a3=("threat", 1)), figure=True)
    boards = [ElementTree.tostring(g).decode() for g in ElementTree.fromstring(svg).findall("{*}g")[:3]]
    assert [board.count(":use ") for board in boards] == [32] * 3
    assert [ROLE_COLOURS["for"] in board for board in boards] == [False, True, True]
    assert [ROLE_COLOURS["threat"] in board for board in boards] == [False, False, True]
    with pytest.raises(InputError, match="method paper"):
        as_svg(go_map, figure=True)


def test_the_command_writes_every_format(go_file, small_network, tmp_path):
    flags = [word for ending in ("svg", "png", "html", "json", "sgf") for word in ("-o", tmp_path / f"a.{ending}")]
    done = run_proxy("explain", go_file, "--at", 7, "--model", small_network, *flags)
    assert done.returncode == 0, done.stderr
    title = f"Why White {json.loads((tmp_path / 'a.json').read_text())['move']}"
    assert all(title in (tmp_path / f"a.{ending}").read_text() for ending in ("svg", "html"))
    assert "LB[" in (tmp_path / "a.sgf").read_text()
    assert Image.open(tmp_path / "a.png").width > 2000


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "wide.sgf"], "it is an input"),
        (["-o", "a.pgn"], "or .sgf"),
        (["-o", "missing/a.png"], "no folder"),
        (["-o", "a.html", "--figure"], ".svg or .png"),
        (["-o", "a.png", "--figure", "--method", "iyer"], "only the method paper"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(go_file, flags, cause):
    done = run_proxy("explain", go_file, "--model", "absent.bin.gz", *flags, cwd=go_file.parent)
    assert done.returncode == 2 and cause in done.stderr
