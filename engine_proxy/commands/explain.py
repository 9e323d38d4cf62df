"""`engine-proxy explain`"""

import signal
import threading
from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine_proxy.commands.options import add_settings, read_settings
from engine_proxy.commands.progress import progress_bar
from engine_proxy.log import as_json
from explain.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FILE|FEN", help="an SGF, GIB, NGF, PGN, FEN or EPD file, or a FEN in quotes")
    add("--game", type=int, default=1, metavar="N", help="which game of a collection (default: 1)")
    add("--at", type=int, metavar="N", help="the position after N moves (default: the last)")
    add("--move", metavar="M", help="a move, or `played` for the record's next (default: the agent's choice)")
    add("--versus", metavar="M", help="explain what makes the move better or worse than this one")
    add("--json", action="store_true", help="print the record in place of the board")
    add("-o", "--output", type=Path, metavar="FILE", help="also write the record to this .json file")
    add_settings(parser)


def run(arguments: Namespace) -> int:
    from engine_proxy.explainer import Explainer  # `--help` need not wait for NumPy.

    if arguments.output and arguments.output.suffix != ".json":
        raise InputError(f"cannot write {arguments.output}: the name must end in .json")
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        """The first Ctrl-C shows what has been found, and the second gives up."""
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, interrupt)
    with Explainer(read_settings(arguments)) as explainer, progress_bar("Evaluating") as advance:
        explanation = explainer.explain(
            arguments.source,
            number=arguments.game,
            at=arguments.at,
            move=arguments.move,
            versus=arguments.versus,
            stopped=interrupted.is_set,
            on_progress=lambda progress: advance(progress.done, progress.total),
        )
    if arguments.json:
        print(as_json(explanation.to_record()))
    else:
        from rich.console import Console

        from engine_proxy.render.terminal import show

        show(explanation, Console())
    if arguments.output:
        try:
            arguments.output.write_text(as_json(explanation.to_record()) + "\n")
        except OSError as error:
            raise InputError(f"cannot write {arguments.output}: {error.strerror}") from error
    return 130 if interrupted.is_set() else 0
