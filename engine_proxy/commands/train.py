"""`engine-proxy train`"""

import glob
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adapters.agents.agent import Agent
from engine_proxy.builtin.training.plan import Plan, SelfPlay, Supervised
from engine_proxy.commands.options import catch_interrupt
from engine_proxy.config.locate import locate_engine
from explain.errors import InputError

if TYPE_CHECKING:
    from engine_proxy.builtin.training.run import Bulletin

_SHARES = ("top move", "waiting")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Everything after -- is the command line of an engine to learn from."
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG.toml", help="what to train; see configs/train-*.toml")
    add("--out", type=Path, required=True, metavar="DIR", help="gets network.onnx; a run found here is resumed")
    add("--model", metavar="FILE", help="a network to learn from, in place of the config's teacher")
    add("--device", default="auto", metavar="NAME", help="auto (the default), cpu, cuda, mps, ...")
    add("--seed", type=int, metavar="N", help="in place of the config's seed")


def run(arguments: Namespace) -> int:
    plan = load_plan(arguments.config)
    plan = plan if arguments.seed is None else replace(plan, seed=arguments.seed)
    teacher = _teacher(plan, arguments)
    if not find_spec("torch"):
        raise InputError("training needs PyTorch: install engine-proxy again with its extra, [torch]")
    from engine_proxy.builtin.training.run import Training

    try:
        training = Training(plan, arguments.out, arguments.device)
        weights = sum(each.numel() for each in training.learner.network.parameters())
        _say(f"{'Resuming' if training.resumed else 'Training'} {weights:,} weights on {training.learner.device}")
        interrupted = catch_interrupt()
        training.train(teacher, interrupted.is_set, _show, cache(lambda fault: _say(f"Left out: {fault}")))
    except OSError as error:
        raise InputError(f"cannot use {error.filename or arguments.out}: {error.strerror}") from error
    print(training.export())
    if interrupted.is_set():
        _say("Interrupted. The same command resumes.")
    return 130 if interrupted.is_set() else 0


def load_plan(path: Path) -> Plan:
    """Relative paths in the file start from its folder."""
    from engine_proxy.config.toml_file import convert_table, read_toml

    def prepared(values: dict[str, Any]) -> dict[str, Any]:
        for name, shape in (("supervised", Supervised), ("self_play", SelfPlay)):
            if isinstance(values.get(name), dict):
                convert_table(values[name], shape)  # Names the nearest setting to a misspelt one.
        return values

    plan, folder = read_toml(path, Plan, prepared), path.absolute().parent
    if not (stage := plan.supervised):
        return plan
    records = tuple(file for pattern in stage.records for file in _files(folder, pattern))
    model = stage.model and str(folder / Path(stage.model).expanduser())
    return replace(plan, supervised=replace(stage, records=records, model=model))


def _files(folder: Path, pattern: str) -> list[str]:
    path = Path(pattern).expanduser()
    names = [path] if (folder / path).is_file() else sorted(glob.glob(str(path), root_dir=folder, recursive=True))  # noqa: PTH207
    if not (files := [str(folder / name) for name in names if (folder / name).is_file()]):
        raise InputError(f"no file in {folder} matches the records {pattern}")
    return files


def _teacher(plan: Plan, arguments: Namespace) -> Agent | None:
    named = arguments.engine or arguments.model
    if not (stage := plan.supervised):
        if named:
            raise InputError(f"{arguments.config} has no [supervised] table, so it has no use for a teacher")
        return None
    words, model = (arguments.engine, arguments.model) if named else (stage.engine, stage.model)
    if not (words or model):
        if stage.records:
            return None
        raise InputError("there is nothing to learn from: give --model FILE, an engine after --, or records")
    if model and not Path(model).is_file():
        raise InputError(f"the model {model} does not exist")
    engine = locate_engine(words, None if named else str(arguments.config.absolute().parent)) if words else None
    network = Path(model).absolute() if model else None
    return Agent(plan.game, engine, network, depth=stage.depth, visits=stage.visits, processes=1)


def _show(report: "Bulletin") -> None:
    figures = (
        f"{name} {value:.1%}" if name in _SHARES else f"{name} {value:.3f}" for name, value in report.figures.items()
    )
    tally = report.tally
    counts = f"{tally.seconds:,.0f} s, round {tally.rounds:,}, {tally.positions:,} positions, {tally.steps:,} steps"
    _say(f"{report.stage} {report.progress:4.0%}: {counts}; {', '.join(figures)}")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
