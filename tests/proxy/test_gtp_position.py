"""`explain` is about the engine's board, and the move that was meant."""

import shutil

import pytest

from tests.support.clients import AGREEABLE_ENGINE, Gtp

QUICK = "method iyer"


@pytest.fixture(scope="module")
def katago_proxy(katago_command):
    with Gtp.proxy(katago_command) as proxy:
        yield proxy


@pytest.fixture
def kata(katago_proxy):
    katago_proxy.do("boardsize 9", "clear_board", "komi 7", "kata-set-rules chinese")
    return katago_proxy


@pytest.fixture(scope="module")
def gnugo_proxy(gnugo, small_network):
    with Gtp.proxy([gnugo, "--mode", "gtp", "--level", "1"], "--model", small_network) as proxy:
        yield proxy


def stones(record):
    board, columns = record["position"]["board"], record["position"]["columns"]
    cells = [(f"{columns[x]}{len(board) - y}", cell) for y, row in enumerate(board) for x, cell in enumerate(row)]
    return tuple({point for point, cell in cells if cell == symbol} for symbol in "XO")


def subject(record):
    return record["move"], record["position"]["to_move"], record["chosen_by"]


def test_bare_explain_means_the_latest_decision_while_it_is_current(kata):
    move = kata.do("play b E5", "genmove w")
    record = kata.explain("method paper")
    assert subject(record) == (move, "white", "engine")
    assert stones(record) == ({"E5"}, set())
    assert record["complete"]
    assert len(record["scores"]) + len(record["untested"]) == 81
    assert (record["evaluator"]["kind"], record["evaluator"]["name"]) == ("network", "g170-b6c96")
    kata.do("undo")
    assert subject(kata.explain(QUICK)) == (move, "white", "engine")
    kata.do(f"play w {move}", "play b A1")
    assert subject(kata.explain(QUICK))[1:] == ("white", "evaluator")


def test_targets_and_colours(kata):
    kata.do("play b E5", "play w C3")
    assert subject(kata.explain(f"{QUICK} last")) == ("C3", "white", "played")
    assert subject(kata.explain(f"W {QUICK}")) == ("C3", "white", "played")
    assert subject(kata.explain(f"b {QUICK}"))[1:] == ("black", "evaluator")
    assert subject(kata.explain(f"g7 {QUICK}")) == ("G7", "black", "user")
    assert subject(kata.explain(f"{QUICK} PASS")) == ("pass", "black", "user")


@pytest.mark.parametrize("command", ["kata-search w", "kata-search_analyze w 5", "lz-genmove_analyze w 5"])
def test_other_decisions(kata, command):
    move = kata.do("play b E5", command).split()[-1]
    assert subject(kata.explain(QUICK)) == (move, "white", "engine")
    assert stones(kata.explain(f"next {QUICK}"))[1] == ({move} if "genmove" in command else set())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("E5", "occupied"), ("Z9", "not a point"), ("method nope", "unknown method"), ("last next", "usage")],
)
def test_refusals(kata, arguments, cause):
    kata.do("play b E5")
    reply = kata.ask(f"9 explain {arguments}")
    assert reply.startswith("?9 ")
    assert cause in reply


def test_rectangles_handicap_komi_and_rules(kata):
    kata.do("rectangular_boardsize 7 11", "set_free_handicap C3 E9", "komi 0.5", "kata-set-rules aga")
    kata.do("kata-set-rule suicide true")
    record = kata.explain(QUICK)
    position = record["position"]
    assert (len(position["board"][0]), len(position["board"])) == (7, 11)
    assert stones(record) == ({"C3", "E9"}, set())
    assert (position["to_move"], position["komi"], position["bonus"]) == ("white", 0.5, 1)
    assert (position["rules"]["ko"], position["rules"]["suicide"]) == ("situational", True)


@pytest.mark.parametrize("command", ["fixed_handicap 3", "place_free_handicap 3"])
def test_stones_that_the_engine_places(kata, command):
    placed = set(kata.do(command).split())
    assert stones(kata.explain(QUICK)) == (placed, set())


def test_set_position_and_ko(kata):
    kata.do("play b J9", "set_position b B1 b A2 w B2 w A3 w C1")
    assert stones(kata.explain(QUICK)) == ({"B1", "A2"}, {"B2", "A3", "C1"})
    kata.do(
        "clear_board",
        *(f"play {'bw'[n % 2]} {p}" for n, p in enumerate(["B1", "C1", "A2", "D2", "B3", "C3", "C2", "B2"])),
    )
    assert "ko" in kata.ask("explain C2")


def test_loadsgf(kata, tmp_path):
    (path := tmp_path / "game.sgf").write_text("(;SZ[13]KM[5.5]RU[Japanese]AB[aa];B[dd];W[jj];B[cj];W[jc])")
    kata.do(f"loadsgf {path} 4")
    path.unlink()
    record = kata.explain(QUICK)
    assert stones(record) == ({"A13", "D10", "C4"}, {"K4"})
    assert (record["position"]["komi"], record["position"]["rules"]["scoring"]) == (5.5, "territory")
    kata.do("undo")
    assert subject(kata.explain(f"last {QUICK}")) == ("K4", "white", "played")


def test_a_position_that_cannot_be_followed_is_refused_until_it_is_set_up_again(kata):
    kata.do("play b (1,2)")
    assert kata.ask("explain").startswith("? the position is not known")
    kata.do("clear_board")
    assert kata.explain(QUICK)["complete"]


@pytest.mark.parametrize(
    "commands",
    [
        ["black C3", "white D4", "genmove_black", "genmove_white", "reg_genmove b", "gg_genmove b"],
        ["play b C3", "play b C4", "play w pass", "play w E5", "gg-undo 2", "kgs-genmove_cleanup w"],
        ["play b C3", "trymove w D4", "trymove b E5", "popgo", "popgo"],
        ["play b C3", "orientation 3", "play b B7", "genmove w"],
        ["play b A2", "play w A1", "play b B1", "restricted_genmove w E5 F5"],
    ],
)
def test_gnu_gos_own_commands(gnugo_proxy, commands):
    gnugo_proxy.do("orientation 0", "boardsize 9", "clear_board", *commands)
    record = gnugo_proxy.explain(f"next {QUICK}")
    assert stones(record) == tuple(set(gnugo_proxy.do(f"list_stones {c}").split()) for c in ("black", "white"))
    assert record["evaluator"]["kind"] == "surrogate"
    assert "surrogate" in gnugo_proxy.do(f"explain {QUICK}")


def test_the_engines_own_defaults_are_seen(gnugo, small_network, tmp_path):
    flags = ["--model", small_network]
    with Gtp.proxy([gnugo, "--mode", "gtp", "--boardsize", "7", "--komi", "3.5"], *flags) as proxy:
        proxy.do("play b C3")
        position = proxy.explain(QUICK)["position"]
        assert (position["board"][4], position["komi"]) == ("..X....", 3.5)
    (path := tmp_path / "game.sgf").write_text("(;SZ[9];B[cc])")
    with Gtp.proxy([gnugo, "--mode", "gtp", "-l", path], *flags) as proxy:
        assert "another board" in proxy.ask("explain")


def test_gogui_set_up_commands(small_network):
    with Gtp.proxy(AGREEABLE_ENGINE, "--model", small_network) as proxy:
        proxy.do("boardsize 5", "gogui-setup b A1 w B2", "gogui-setup_player w")
        assert proxy.explain(QUICK)["position"]["to_move"] == "white"
        proxy.do("gogui-play_sequence w C3 b D4", "play_sequence w E5")
        assert stones(proxy.explain(QUICK)) == ({"A1", "D4"}, {"B2", "C3", "E5"})


@pytest.mark.parametrize("model_flag", [["-model", "net.bin.gz"], []], ids=["named", "default"])
def test_files_are_found_in_the_engines_own_folder(katago, small_network, katago_config, tmp_path, model_flag):
    home = tmp_path / "围棋 engines"
    home.mkdir()
    shutil.copy(katago_config, home / "gtp.cfg")
    if model_flag:
        shutil.copy(small_network, home / "net.bin.gz")
    else:
        (tmp_path / ".katago").mkdir()
        shutil.copy(small_network, tmp_path / ".katago" / "default_model.bin.gz")
    (home / "katago").symlink_to(katago)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path))
        with Gtp.proxy([home / "katago", "gtp", *model_flag, "-config", "gtp.cfg"], cwd=tmp_path) as proxy:
            proxy.do("boardsize 7", "genmove b")
            assert proxy.explain(QUICK)["evaluator"]["kind"] == "network"
