"""What a served page asks of the service, without a browser."""

import queue
from contextlib import closing
from pathlib import Path

import pytest

from adapters.agents.agent import Agent
from adapters.games.chess.history import ChessHistory
from adapters.games.go.history import GoHistory
from adapters.games.reading import read_games
from adapters.support.processes import EngineCommand
from engine_proxy import Settings
from engine_proxy.service.desk import Desk
from engine_proxy.service.service import Service
from engine_proxy.service.studying import Grade
from engine_proxy.web.agenda import Staff
from engine_proxy.web.lines import Lines
from engine_proxy.web.live import KEPT_GAMES, Live
from engine_proxy.web.study import Study
from tests.support.clients import PATIENCE

MATE = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nc6 7. h3 a6 8. a3 h6 9. Qxf7#"


@pytest.fixture
def agent(stockfish):
    return Agent("chess", EngineCommand((stockfish,), Path.cwd()), effort="quick", processes=1)


class Counter:
    """A service that does nothing."""

    def __init__(self):
        self.jobs = {}

    def submit(self, job, *_, **__):
        self.jobs[number := max(self.jobs, default=0) + 1] = job
        return number

    def cancel(self, number):
        del self.jobs[number]


def study_of(service, agent, post):
    study = Study(Staff(service, lambda _: (agent, Settings(effort="quick")), print), post, read_games, scid=True)
    return study, study.open("a.pgn", MATE.encode())


def test_stepping_queues_nothing_and_the_next_move_is_prepared(agent):
    study, game = study_of(service := Counter(), agent, print)

    def asked():
        study.settle()
        return [job.topic.history.ply + 1 for job in service.jobs.values() if not isinstance(job, Grade)]

    for ply in range(1, 10):
        study.look(study.at(game.id, ply))
        assert asked() == [ply] and len(service.jobs) == 2
    game.nodes[9].is_explained = True
    assert asked() == [10]
    prepared = dict(service.jobs)
    study.look(study.at(game.id, 10))
    assert asked() == [10] and service.jobs == prepared


def test_early_grades_are_of_searched_moves_and_explanations_end_with_the_final_ones(agent):
    posted, shown = queue.SimpleQueue(), []
    with closing(Service(Desk())) as service:
        study, game = study_of(service, agent, posted.put)
        study.look(study.at(game.id, 7))
        while game.is_grading or not game.nodes[7].is_explained:
            study.settle()
            posted.get(timeout=PATIENCE)()
            shown.append([node.analysis for node in game.nodes if node.analysis])
    assert any(2 < len(analyses) < 17 for analyses in shown) and len(shown[-1]) == 17
    assert all(analysis.other for analyses in shown for analysis in analyses)
    (explanation,) = game.nodes[7].explanations
    assert explanation.assessment["move"] == game.line["analyses"][6]["move"]


def test_the_live_view_keeps_the_latest_games_and_knows_one_that_is_sent_again(agent):
    live = Live(Staff(Counter(), lambda _: (agent, Settings()), print), print)
    for number in range(KEPT_GAMES + 5):
        live.follow(ChessHistory(moves=("e2e4",)), number)
    assert [game.number for game in live.games.values()] == list(range(5, KEPT_GAMES + 5))
    for moves in ((), ("e2e4", "e7e5")):
        live.follow(ChessHistory(moves=moves), 99)
    assert [node.step.move for node in [*live.games.values()][-1].main_line()] == ["e2e4", "e7e5"]
    assert 99 not in [game.number for game in live.games.values()]


@pytest.mark.parametrize(
    ("start", "line", "sentence", "moves"),
    [
        (
            ChessHistory(),
            "e2e4 e7e5",
            "1.e4 allows 1...e5 2.Nf3, and on e4 it threatens 2.e5.",
            {"1.e4": 1, "1...e5": 2, "2.Nf3": 3, "2.e5": 2},
        ),
        (GoHistory().then("C3"), "D3 D4", "D4 answers, and attacks the stone on D3 beside C3.", {"D4": 2}),
    ],
)
def test_the_moves_in_a_sentence_are_told_from_its_points(start, line, sentence, moves):
    lines = Lines(start.position())
    lines.add("", line.split())
    assert {part[0]: part[2] for part in lines.sentence(sentence)["parts"] if isinstance(part, tuple)} == moves
