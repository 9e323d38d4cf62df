"""One training run in its folder: the order of the stages, progress, checkpoints and the exported network."""

import copy
import io
import math
import pickle
import time
import zipfile
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from adapters.agents.agent import Agent
from adapters.agents.networks.torch_export import export_module
from adapters.support.files import write_atomically
from engine_proxy.builtin.training import stages
from engine_proxy.builtin.training.examples import load_examples
from engine_proxy.builtin.training.learner import Learner
from engine_proxy.builtin.training.plan import Plan, SelfPlay, Stage, Supervised
from engine_proxy.builtin.training.replay import Replay
from engine_proxy.builtin.training.supply import supply
from engine_proxy.builtin.training.views import VIEWS
from explain.errors import EvaluatorError, InputError

_REPORT_SECONDS = 15
_CHECKPOINT_SECONDS = 60
_MOST_EMPTY_ROUNDS = 20


@dataclass
class Tally:
    """How far a stage has come."""

    rounds: int = 0
    steps: int = 0
    positions: int = 0
    seconds: float = 0.0

    def progress(self, stage: Stage) -> float:
        return min(1.0, max(self.rounds / stage.rounds, self.seconds / 60 / (stage.minutes or math.inf)))


class Bulletin(NamedTuple):
    stage: str
    progress: float
    tally: Tally
    figures: dict[str, float]
    """Means since the last report."""


class Training:
    """Goes on from the folder's checkpoint, if it has one."""

    def __init__(self, plan: Plan, folder: Path, device: str) -> None:
        self._plan, self._folder = plan, folder
        self.learner = Learner(plan, device)
        self.tallies = {"supervised": Tally(), "self_play": Tally()}
        self._checkpoint = folder / "checkpoint.pt"
        self._shape = f"{plan.game} with {plan.blocks} blocks of {plan.channels} channels"
        self.resumed = self._checkpoint.exists()
        if self.resumed:
            self._load()

    def train(
        self,
        teacher: Agent | None,
        stopped: Callable[[], bool],
        on_report: Callable[[Bulletin], None],
        on_fault: Callable[[str], None],
    ) -> None:
        """Saves a checkpoint at the end, or after the round in which it is stopped."""
        (self._folder / "positions").mkdir(parents=True, exist_ok=True)
        for name, tally in self.tallies.items():
            if (stage := getattr(self._plan, name)) and tally.progress(stage) < 1 and not stopped():
                with closing(self._rounds(name, stage, teacher, on_fault)) as rounds:
                    self._follow(name, stage, rounds, stopped, on_report)

    def export(self) -> Path:
        path, network = self._folder / "network.onnx", copy.deepcopy(self.learner.network).cpu()
        encoding, heads = network.encoding, ["policy", "value", *["lead"] * self.learner.knows_lead]
        export_module(network, path, game=self._plan.game, encoding=encoding, heads=heads, name=self._plan.name)
        return path

    def _follow(
        self,
        name: str,
        stage: Stage,
        rounds: Iterator[stages.Figures],
        stopped: Callable[[], bool],
        on_report: Callable[[Bulletin], None],
    ) -> None:
        tally, sums = self.tallies[name], dict[str, np.ndarray]()
        started, reported, saved = time.monotonic() - tally.seconds, -math.inf, tally.seconds
        for figures in rounds:
            if not all(math.isfinite(total) for total, _ in figures.values()):
                raise EvaluatorError("training has diverged; lower the learning_rate and start again")
            tally.rounds, tally.seconds = tally.rounds + 1, time.monotonic() - started
            sums = {key: sums.get(key, 0) + np.array(pair) for key, pair in figures.items()}
            over = tally.progress(stage) == 1 or stopped()
            if over or tally.seconds > saved + _CHECKPOINT_SECONDS:
                self._save()
                saved = tally.seconds
            if over or tally.seconds > reported + _REPORT_SECONDS:
                means = {key: float(total / count) for key, (total, count) in sums.items() if count}
                on_report(Bulletin(name, tally.progress(stage), copy.copy(tally), means))
                sums, reported = {}, tally.seconds
            if over:
                return

    def _rounds(
        self, name: str, stage: Supervised | SelfPlay, teacher: Agent | None, on_fault: Callable[[str], None]
    ) -> Generator[stages.Figures, None, None]:
        tally, first = self.tallies[name], self.tallies[name].rounds
        replay = self._refilled(name, stage)

        def step(loss: torch.Tensor) -> None:
            self.learner.step(loss, stage, tally.progress(stage), tally.steps)
            tally.steps += 1

        paths = (self._path(name, number) for number in range(first, stage.rounds))
        with closing(supply(self._plan, teacher, paths, first)) as supplied:
            for number in range(first, stage.rounds):
                # Each round has its own seed, so that a resumed run goes on exactly as an unbroken one.
                torch.manual_seed(np.random.SeedSequence([self._plan.seed, number]).generate_state(1)[0])
                path, before = self._path(name, number), replay.added
                if isinstance(stage, SelfPlay):
                    figures = stages.reinforce(self.learner, self._plan, stage, replay, path, step)
                else:
                    asked = time.monotonic()
                    for fault in next(supplied):
                        on_fault(fault)
                    waited = time.monotonic() - asked
                    figures = stages.imitate(self.learner, stage, replay, path, step)
                    figures["waiting"] = waited, time.monotonic() - asked
                tally.positions += replay.added - before
                if not tally.positions and number + 1 >= min(stage.rounds, _MOST_EMPTY_ROUNDS):
                    raise InputError(f"the records hold no moves of {self._plan.game} to learn from")
                yield figures

    def _refilled(self, name: str, stage: Stage) -> Replay:
        replay = Replay(VIEWS[self.learner.network.encoding], stage.window, self.learner.device)
        for path in filter(Path.exists, (self._path(name, number) for number in range(self.tallies[name].rounds))):
            try:
                for examples in load_examples(path):
                    replay.add(examples)
            except (ValueError, EOFError, zipfile.BadZipFile) as error:
                raise InputError(f"{path} is damaged; delete it to go on without its positions") from error
        return replay

    def _path(self, stage: str, number: int) -> Path:
        return self._folder / "positions" / f"{stage}-{number:06}.npz"

    def _save(self) -> None:
        state = {
            "shape": self._shape,
            "network": self.learner.network.state_dict(),
            "optimiser": self.learner.optimiser.state_dict(),
            "knows_lead": self.learner.knows_lead,
            "tallies": {name: asdict(tally) for name, tally in self.tallies.items()},
        }
        buffer = io.BytesIO()
        torch.save(state, buffer)
        write_atomically(self._checkpoint, [buffer.getvalue()])

    def _load(self) -> None:
        try:
            state = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
            if state["shape"] != self._shape:
                raise InputError(f"{self._checkpoint} is for {state['shape']}, not {self._shape}; use another folder")
            self.learner.network.load_state_dict(state["network"])
            self.learner.optimiser.load_state_dict(state["optimiser"])
            self.learner.knows_lead = state["knows_lead"]
            self.tallies = {name: Tally(**tally) for name, tally in state["tallies"].items()}
        except (RuntimeError, LookupError, TypeError, ValueError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"{self._checkpoint} is damaged, or is not a checkpoint of this command") from error
