"""Jobs by id, in this process and in a worker, with no GUI and no game in play."""

import queue
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from adapters.agents.agent import Agent
from adapters.games.chess.history import ChessHistory
from adapters.support.processes import EngineCommand
from engine_proxy import InputError, Settings
from engine_proxy.service.desk import Desk
from engine_proxy.service.jobs import Evaluate, Explain
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from engine_proxy.service.worker_link import WorkerLink
from explain.evaluation import Request
from tests.support.clients import PATIENCE


@pytest.fixture(params=[Desk, WorkerLink])
def service(request):
    with closing(Service(request.param())) as opened:
        yield opened


@pytest.fixture
def job(stockfish):
    agent = Agent("chess", EngineCommand((stockfish,), Path.cwd()), depth=1, processes=1)
    return lambda move: Explain(agent, Settings(method="iyer"), Subject(ChessHistory(), move, "user"))


def test_jobs_are_answered_by_priority_and_cancelled_by_id(service, job):
    ends, go = queue.SimpleQueue(), threading.Event()
    wanted = {"a2a3": 0, "b2b3": 0, "c2c3": 1, "e2e5": 0, "d2d3": 0}
    ids = {move: service.submit(job(move), ends.put, priority=rank, ready=go.is_set) for move, rank in wanted.items()}
    service.cancel(ids["b2b3"])
    go.set()
    first, second, refused, last = (ends.get(timeout=PATIENCE) for _ in range(4))
    assert [each.explanation.move for each in (first, second, last)] == ["c2c3", "a2a3", "d2d3"]
    assert isinstance(refused, InputError) and "e2e5 is illegal" in str(refused)


def test_a_job_that_gives_way_streams_and_ends_whole(service, job):
    ends, partials = queue.SimpleQueue(), queue.SimpleQueue()
    slow = job("e2e4")._replace(agent=replace(job(None).agent, depth=7))
    service.submit(slow, ends.put, lambda progress, ply: partials.put(progress.partial()))
    assert not partials.get(timeout=PATIENCE).complete
    _, (result,) = service.run(Evaluate(slow.agent, [Request(ChessHistory().position(), top=1)]))
    assert result.line and ends.empty()
    resumed = ends.get(timeout=PATIENCE).explanation
    assert resumed.complete and resumed.scores == service.run(slow).explanation.scores


def test_an_edited_position_is_evaluated(service, job):
    start = ChessHistory().position()
    edited = next(edit.position for edit in start.edits(start.parse_move("e2e4")) if edit.point == "d8")
    info, (even, ahead) = service.run(Evaluate(job(None).agent, [Request(start), Request(edited)]))
    assert info.name.startswith("Stockfish") and np.nanmax(ahead.values) > np.nanmax(even.values) + 3
