"""Sabaki's real client, over real engines."""

import pytest

from tests.guis.readers import Sabaki, as_visits, drawn, entries, sabaki_entries, visits
from tests.support.clients import PROXY, Gtp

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
    first = sabaki.type("explain b")
    while line := sabaki.act("next"):
        real.append(line)
    saved = max(float(entry["winrate"]) for entry in entries(real[-1]).values())
    assert first.startswith(f"Why Black {next(iter(entries(real[-1])))} (the top move")
    assert visits(drawn(first)) == as_visits(sabaki.record("next"))
    assert {int(entry["winrate"]) for entry in sabaki_entries(drawn(first)).values()} == {round(saved * 10_000)}

    # The other colour means the last move, and Sabaki reads the winrate as that colour's.
    first = sabaki.type("explain w")
    assert first.startswith("Why White C4 (the move played)")
    assert {int(entry["winrate"]) for entry in sabaki_entries(drawn(first)).values()} == {round((1 - saved) * 10_000)}


def test_partial_maps_are_drawn_before_the_whole(sabaki):
    sabaki.act("sync", size=19, moves=["Q16", "D4", "R4"])
    lines = sabaki.type("explain w").split("\n")
    maps = [line for line in lines if line.startswith("info ")]
    assert len(maps) > 1 and lines[1] == maps[0]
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
        shown = [visits(sabaki.drawn_until(entries)[0]) for _ in range(30)]
        maps.append(as_visits(sabaki.record("next")) in shown)
        if maps[-1]:
            break
    assert any(maps)


def test_the_first_map_waits_for_no_report_and_has_the_winrate_of_the_engines_network(sabaki):
    sabaki.type("explain on")
    sabaki.act("sync", size=9, moves=["C3", "G7"])
    sabaki.act("analyse", text="kata-analyze B 100000")
    (shown,) = {float(entry["winrate"]) for entry in entries(sabaki.drawn_until(entries)[0]).values()}
    assert shown == pytest.approx(sabaki.record("next")["assessment"]["win"], abs=1e-3)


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
        shown = sabaki.drawn_until(lambda line: visits(line) == expected)
        ((winrate, lead),) = {(int(e["winrate"]), float(e["scoreLead"])) for e in entries(shown[-1]).values()}
        assert lead == record["assessment"]["lead"] != 0 and (winrate > 5000) == (lead > 0)
        sabaki.type("reg_genmove b")
        assert sabaki.type("estimate_score").startswith("B+" if lead > 0 else "W+")
        sabaki.act("sync", size=7, moves=["D4", "C4"])
        assert sabaki.type("list_stones black") == "D4"


@pytest.mark.parametrize(("form", "move"), [("last", "C4"), ("H5", "H5"), ("b H5", "H5"), ("pass", "pass")])
def test_every_form_draws_its_own_map_and_ends_with_short_reasons(sabaki, form, move):
    reply, record = sabaki.type(f"explain {form} method advantage"), sabaki.record(f"{form} method advantage")
    shown = visits(drawn(reply))
    assert record["move"] == move and shown.keys() - {"pass"} and (move == "pass" or shown == as_visits(record))
    words = reply.rpartition(drawn(reply))[2]
    assert " ".join(words.split()).endswith(" ".join(record["reasons"])) and max(map(len, words.split("\n"))) <= 55


def test_a_move_of_the_other_colour_is_refused(sabaki):
    response = sabaki.act("send", text="explain w C3")
    assert response["error"] and "black is to move" in response["content"]


@pytest.mark.parametrize("flags", [[], PAPER, ["--model", "surrogate"]])
def test_the_saved_winrate_is_the_engines_for_the_position_on_screen(node, gnugo_command, small_network, flags):
    flags = [small_network if flag == "surrogate" else flag for flag in flags]
    with Sabaki(node, [PROXY, "gtp", *flags, "--effort", "quick", "--", *gnugo_command]) as sabaki:
        sabaki.act("attach")
        sabaki.act("sync", size=9, moves=["F5", "D4", "D6", "G7", "F3", "H5", "G6", "H6", "F7"])
        side, _, points = sabaki.type("estimate_score").split()[0].partition("+")
        blacks_lead = float(points) * (1 if side == "B" else -1)
        assert float(next(iter(entries(drawn(sabaki.type("explain b"))).values()))["scoreLead"]) == blacks_lead
        sabaki.type("explain on last")
        sabaki.act("analyse", text="lz-analyze W 10")
        (lead,) = {float(entry["scoreLead"]) for entry in entries(sabaki.drawn_until(entries)[-1]).values()}
        assert lead == -blacks_lead


@pytest.mark.parametrize("is_sabaki", [True, False])
def test_navigating_interrupts_in_sabaki_but_not_in_a_script(gnugo_command, is_sabaki):
    with Gtp.proxy(gnugo_command, *PAPER) as client:
        client.do("name", "version", *["protocol_version"] * is_sabaki, f"boardsize {19 if is_sabaki else 5}")
        client.send("play b C3", "explain w", "explain b", "protocol_version")
        _, *replies, version = [client.reply() for _ in range(4)]
    assert version == "= 2"
    for reply in replies:
        assert ("info move" in reply and "Incomplete" not in reply) != is_sabaki
