import pytest

from adapters.agents.contestant import Limits, Reply
from adapters.agents.engines.gtp.player import GtpPlayer
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import RULE_SETS
from adapters.games.go.scoring import count
from adapters.games.go.steps import Setup
from engine_proxy.config.locate import locate_engine
from engine_proxy.runs.matches.table import Conduct, Table

# Black has 28 points and White 21, once the stones on A4 and G4 are taken off.
DEAD_ON_BOTH_SIDES = ["...XO..", "..XXOO.", "...XO..", "O..XO.X", "...XO..", "..XXOO.", "...XO.."]


def history_of(rows, rules):
    cells = "".join(rows)
    setup = Setup(*(tuple(point for point, cell in enumerate(cells) if cell == stone) for stone in "XO"))
    return GoHistory(len(rows[0]), len(rows), 0.5, RULE_SETS[rules], (setup,))


class Scripted:
    def __init__(self, dead, *cleanup):
        self.dead, self.cleanup = dead, list(cleanup)

    def begin(self, history, seed): ...

    def observe(self, history): ...

    def choose(self, turn):
        return Reply(self.cleanup.pop(0) if turn.cleanup and self.cleanup else "pass")

    def stones(self, status):
        return self.dead if status == "dead" else []


def outcome_of(rules, black, white, scorer=None):
    players, limits = {"black": black, "white": white}, {"black": Limits(), "white": Limits()}
    table = Table(
        history_of(DEAD_ON_BOTH_SIDES, rules), players, limits, Conduct(99, 0, 3, 0, 60), lambda: False, scorer
    )
    return table.play(0)


# By territory: 19 and a prisoner against 12 and a prisoner.
@pytest.mark.parametrize("rules", ["chinese", "japanese"])
def test_a_real_scorer_takes_off_the_dead_and_agrees_with_its_own_count(rules, gnugo):
    engine = locate_engine([gnugo, "--mode", "gtp", f"--{rules}-rules"])
    outcome = outcome_of(rules, Scripted([]), Scripted([]), engine)
    assert outcome == ("black", "score", "dead stones: A4 G4", 6.5)
    player = GtpPlayer("go", engine, Limits())
    player.begin(history_of(DEAD_ON_BOTH_SIDES, rules), 0)
    assert player._client.ask("final_score") == "B+6.5"
    player.close()


def test_one_player_that_can_tell_is_believed_and_with_none_all_stones_live():
    assert outcome_of("chinese", Scripted(None), Scripted(["a4", "G4"])).margin == 6.5
    assert outcome_of("chinese", Scripted(None), Scripted(["nonsense"]))[::3] == ("white", 0.5)


@pytest.mark.parametrize("rules", ["chinese", "japanese"])
def test_a_dispute_is_played_out_at_no_cost_to_the_player_who_is_right(rules):
    outcome = outcome_of(rules, Scripted(["A4", "G4"], "A5", "A3", "B4"), Scripted(["G4"]))
    assert (outcome.winner, outcome.margin) == ("black", 6.5)


def test_a_stone_that_stays_in_dispute_lives():
    outcome = outcome_of("chinese", Scripted(["A4", "G4"]), Scripted(["G4"]))
    assert (outcome.winner, outcome.margin) == ("white", 13.5) and "dispute" in outcome.detail


def test_eyes_in_seki_count_only_by_area():
    rows, in_seki = [".X.O", "XXOO"], [1, 4, 5]
    for rules, eye in (("chinese", 0), ("japanese", 1)):
        position = history_of(rows, rules).position()
        assert count(position, []) - count(position, [], in_seki) == eye
