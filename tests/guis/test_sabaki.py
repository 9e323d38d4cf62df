"""Sabaki's real client, over real engines."""

import pytest

from tests.guis.readers import Sabaki, as_visits, entries, sabaki_entries, visits
from tests.support.clients import PROXY

GAME = ["E5", "C5", "G4", "D7", "D4", "C4", "F7"]
PAPER = ["--method", "paper"]


@pytest.fixture(scope="module")
def attached(node, katago_command):
    with Sabaki(node, [PROXY, "gtp", *PAPER, "--", *katago_command]) as sabaki:
        *_, listed = sabaki.act("attach")
        assert {"kata-analyze", "explain"} <= set(listed["content"].split("\n"))
        yield sabaki


@pytest.fixture
def sabaki(attached):
    attached.type("explain off")
    attached.act("sync", size=9, moves=GAME[:6])
    return attached


def test_explain_b_draws_the_map_with_the_engines_own_winrate(sabaki):
    sabaki.act("analyse", text="kata-analyze B 5")
    real = sabaki.drawn_until(entries)
    first, *lines = sabaki.type("explain b").split("\n")
    while line := sabaki.act("next"):
        real.append(line)
    saved = max(float(entry["winrate"]) for entry in entries(real[-1]).values())
    assert first.startswith(f"Why Black {next(iter(entries(real[-1])))} (the top move")
    assert visits(lines[-1]) == as_visits(sabaki.record("next"))
    assert {int(entry["winrate"]) for entry in sabaki_entries(lines[-1]).values()} == {round(saved * 10_000)}

    # The other colour means the last move, and Sabaki reads the winrate as that colour's.
    first, *lines = sabaki.type("explain w").split("\n")
    assert first.startswith("Why White C4 (the move played)")
    assert {int(entry["winrate"]) for entry in sabaki_entries(lines[-1]).values()} == {round((1 - saved) * 10_000)}


def test_partial_maps_are_drawn_before_the_whole(sabaki):
    sabaki.act("sync", size=19, moves=["Q16", "D4", "R4"])
    lines = sabaki.type("explain w").split("\n")
    drawn = [line for line in lines if line.startswith("info ")]
    assert len(drawn) > 1 and lines[1] == drawn[0]
    assert sum(line.startswith("Why White") for line in lines) == 1


def test_explain_on_follows_navigation_and_off_brings_the_analysis_back(sabaki):
    expected = {}
    for ply in (6, 7):
        sabaki.act("sync", size=9, moves=GAME[:ply])
        expected[ply] = as_visits(sabaki.record("last"))
    sabaki.type("explain on last")
    for ply in (1, 2, 3, 4, 5, 6, 7, 6):
        sabaki.act("sync", size=9, moves=GAME[:ply])
        sabaki.act("analyse", text=f"kata-analyze {'BW'[ply % 2]} 5")
        if ply in expected:
            lines = sabaki.drawn_until(lambda line, ply=ply: visits(line) == expected[ply])
            assert all(visits(line) != expected[13 - ply] for line in lines)
            assert all("." in entry["winrate"] and "scoreLead" in entry for entry in entries(lines[-1]).values())

    # The engine would not report for 100 s, so this map and its winrate are those kept from the earlier visit.
    sabaki.act("sync", size=9, moves=GAME)
    sabaki.act("analyse", text="kata-analyze W 10000")
    assert visits(sabaki.drawn_until(entries)[0]) == expected[7]

    sabaki.type("explain off")
    sabaki.act("analyse", text="kata-analyze W 5")
    assert " utility " in sabaki.drawn_until(entries)[0]


def test_the_overlay_explains_the_top_move_of_the_analysis(sabaki):
    sabaki.type("explain on")
    sabaki.act("analyse", text="lz-analyze B 5")
    for _ in range(30):  # The first maps may come before the engine's first report.
        sabaki.drawn_until(entries)
    record = sabaki.record("next")
    assert record["chosen_by"] == "analysis"
    maps = []
    for _ in range(3):  # The analysis may change its mind.
        sabaki.act("analyse", text="lz-analyze B 5")
        drawn = [visits(sabaki.drawn_until(entries)[0]) for _ in range(30)]
        maps.append(as_visits(sabaki.record("next")) in drawn)
        if maps[-1]:
            break
    assert any(maps)


def test_the_first_map_waits_for_no_report_and_has_the_winrate_of_the_engines_network(sabaki):
    sabaki.type("explain on")
    sabaki.act("sync", size=9, moves=["C3", "G7"])
    sabaki.act("analyse", text="kata-analyze B 100000")
    (drawn,) = {float(entry["winrate"]) for entry in entries(sabaki.drawn_until(entries)[0]).values()}
    assert drawn == pytest.approx(sabaki.record("next")["assessment"]["win"], abs=1e-3)


def test_the_real_analysis_stays_where_there_is_nothing_to_explain(sabaki):
    sabaki.type("explain on last")
    sabaki.act("sync", size=9, moves=[])
    sabaki.act("analyse", text="kata-analyze B 5")
    assert [sabaki.act("next"), sabaki.act("next")] == ["=", "explain: no move has been played"]
    assert " utility " in sabaki.drawn_until(entries)[0]


def test_gnu_go_is_given_an_analysis_command(node, gnugo_command):
    with Sabaki(node, [PROXY, "gtp", *PAPER, "--", *gnugo_command]) as sabaki:
        *_, listed = sabaki.act("attach")
        assert "lz-analyze" in listed["content"].split("\n")
        assert sabaki.type("known_command lz-analyze") == "true"
        sabaki.act("sync", size=7, moves=["D4", "C4", "C3", "D5"])
        expected = as_visits(record := sabaki.record("next"))
        sabaki.act("analyse", text="lz-analyze B 10")
        drawn = sabaki.drawn_until(lambda line: visits(line) == expected)
        ((winrate, lead),) = {(int(e["winrate"]), float(e["scoreLead"])) for e in entries(drawn[-1]).values()}
        assert lead == record["assessment"]["lead"] != 0 and (winrate > 5000) == (lead > 0)
        sabaki.type("reg_genmove b")
        assert sabaki.type("estimate_score").startswith("B+" if lead > 0 else "W+")
        sabaki.act("sync", size=7, moves=["D4", "C4"])
        assert sabaki.type("list_stones black") == "D4"
