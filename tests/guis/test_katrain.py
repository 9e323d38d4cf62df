"""KataGo's JSON protocol, as scripts and KaTrain speak it, over the real engine."""

import json

import pytest

from tests.guis.readers import eventually, notable
from tests.guis.test_chess_guis import fetch
from tests.support.clients import PROXY, Process, run_proxy

CONFIG = """
numAnalysisThreads = 1
numSearchThreadsPerAnalysisThread = 1
numEigenThreadsPerModel = 1
nnMaxBatchSize = 2
nnCacheSizePowerOfTwo = 12
nnMutexPoolSizePowerOfTwo = 8
nnRandomize = false
maxVisits = 2
"""
MOVES = [["B", "E5"], ["W", "E4"], ["B", "D4"], ["W", "D5"], ["B", "F4"], ["W", "(2,4)"]]
GAME = {"moves": MOVES, "rules": "japanese", "komi": 6.5, "boardXSize": 9, "boardYSize": 9}
CONTINUOUS = {"maxVisits": 10_000_000, "reportDuringSearchEvery": 0.05, "includeOwnership": True, "priority": 101}


@pytest.fixture
def engine(katago, small_network, tmp_path):
    (config := tmp_path / "analysis.cfg").write_text(CONFIG)
    return [katago, "analysis", "-model", small_network, "-config", config]


def answers(command, lines):
    with Process(command) as process:
        process.send(*(line if isinstance(line, str) else json.dumps(line) for line in lines))
        found = process.finish()
    assert process.process.returncode == 0
    return found


def test_hundreds_of_queries_and_odd_lines_pass_byte_for_byte(engine):
    lines = [GAME | {"id": f"é{number}", "maxVisits": 1, "analyzeTurns": [number % 7]} for number in range(300)]
    lines += ["nonsense", "[]", {"id": "v", "action": "query_version"}, GAME | {"id": "x", "moves": [["B", "Z9"]]}]
    own = answers(engine, lines)
    assert len(own) == 304 and sorted(answers([PROXY, "analysis", "--overlay", "--", *engine], lines)) == sorted(own)


def test_explain_adds_the_record_to_each_final_result(engine):
    wishes = {
        "top": {"explain": True, "analyzeTurns": [5, 6]},
        "named": {"explain": {"move": "E3", "versus": "A1"}},
        "deep": {"explain": True, "maxVisits": 150, "overrideSettings": {"reportAnalysisWinratesAs": "WHITE"}},
        "off": {"explain": False},
        "occupied": {"explain": {"move": "E5"}},
        "misspelt": {"explain": {"mvoe": "E3"}},
    }
    lines = answers([PROXY, "analysis", "--", *engine], [GAME | {"id": name} | wish for name, wish in wishes.items()])
    replies = list(map(json.loads, lines))
    results = {(each["id"], each["turnNumber"]): each for each in replies if "moveInfos" in each}
    assert len(results) == 7 and {each["id"] for each in replies if "warning" in each} == {"occupied", "misspelt"}
    assert {name for (name, _), each in results.items() if "explanation" in each} == {"top", "named", "deep"}
    for turn, mover in ((5, "white"), (6, "black")):
        record = results["top", turn]["explanation"]
        assert (record["move"], record["position"]["to_move"]) == (results["top", turn]["moveInfos"][0]["move"], mover)
        assert record["complete"] and record["evaluator"]["kind"] == "network"
    assert results["named", 6]["explanation"]["versus"] == "A1"
    deep = results["deep", 6]
    assert deep["explanation"]["assessment"]["lead"] == pytest.approx(-deep["moveInfos"][0]["scoreLead"], abs=0.01)


def test_the_map_is_only_in_partial_results_of_a_continuous_analysis(engine, tmp_path):
    flags = ["--overlay", "last", "--view", "--no-browser"]
    with Process([PROXY, "analysis", *flags, "--", *engine]) as katrain:
        katrain.send(json.dumps(GAME | {"id": "asked", "explain": {"move": "last"}}))
        record = json.loads(katrain.line())["explanation"]
        names = [f"{column}{row}" for row in range(9, 0, -1) for column in "ABCDEFGHJ"]
        stones, expected = dict(zip(names, "".join(record["position"]["board"]), strict=True)), notable(record)

        def marks(result):
            return {name: shade for name, shade in zip(names, result["ownership"], strict=True) if abs(shade) > 0.001}

        katrain.send(json.dumps(GAME | CONTINUOUS | {"id": "on"}))
        shown = eventually(lambda: marks(last := json.loads(katrain.line())).keys() >= expected.keys() and last)
        assert 0 not in shown["ownership"] and marks(shown).keys() <= record["measured"].keys()
        assert all((shade < 0) == (stones[name] == "X") for name, shade in marks(shown).items() if stones[name] != ".")
        url = next(line for line in katrain.errors if "live page" in line).split()[-1]
        eventually(lambda: "C5" in fetch(url + "state"))

        katrain.send(json.dumps({"id": "stop", "action": "terminate", "terminateId": "on"}))
        assert len(marks(json.loads(katrain.until('.*"isDuringSearch":false')[-1]))) > 60
        katrain.send(json.dumps(GAME | CONTINUOUS | {"id": "passed", "moves": [*MOVES, ["B", "pass"]]}))
        assert len(marks(json.loads(katrain.until('.*"id":"passed".*"ownership"')[-1]))) > 60


def test_setup_writes_a_launcher_that_takes_katrains_arguments(home, katago_command, engine):
    printed = run_proxy("setup", "--name", "kata", "--", *katago_command).stdout
    launcher = home / "launchers" / "explain-kata-katrain"
    assert f"Path to KataGo executable: {launcher}" in printed
    (reply,) = answers(["env", "BROWSER=true", launcher, *engine[1:]], [GAME | {"id": "q"}])
    assert json.loads(reply)["moveInfos"]


def test_an_engine_that_cannot_start_is_named_in_the_protocol():
    done = run_proxy("analysis", "--", "no-such-katago", input='{"id": "q"}\n')
    assert json.loads(done.stdout) == {"id": "q", "error": "engine-proxy: the engine no-such-katago was not found"}
