"""`engine-proxy explain`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from adapters.support.first_use import FIRST_USE
from engine_proxy.commands.options import add_settings, catch_interrupt, read_settings
from engine_proxy.commands.sources import add_reading_options, game_files
from engine_proxy.render.progress import progress_bar
from engine_proxy.service.log import as_json
from explain.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FILE|FEN", help="an SGF, GIB, NGF, PGN, FEN or EPD file, or a FEN in quotes")
    add("--game", type=int, default=1, metavar="N", help="which game of a collection (default: 1)")
    add("--at", type=int, metavar="N", help="the position after N moves (default: the last)")
    add("--move", metavar="M", help="a move, or `played` for the record's next (default: the agent's choice)")
    add("--versus", metavar="M", help="explain what makes the move better or worse than this one")
    add("--json", action="store_true", help="print the record in place of the board")
    endings = ".svg, .png, .html, .json, or .sgf or .pgn with markup"
    add("-o", "--output", type=Path, action="append", default=[], metavar="FILE", help=f"write {endings}; repeatable")
    add("--figure", action="store_true", help="draw the paper's three panels: position, SARFA and whole-board map")
    add("--side", choices=("white", "black"), help="who sits at the foot of a chess picture (default: the mover)")
    add_reading_options(parser)
    add_settings(parser)


def run(arguments: Namespace) -> int:
    from adapters.games.reading import read_record
    from engine_proxy.explainer import Explainer, LogError  # `--help` need not wait for NumPy.
    from engine_proxy.output import check_output, write_output
    from engine_proxy.render.picture import FIGURE_METHOD

    FIRST_USE.is_hurried = True
    if arguments.figure:
        if not arguments.output or arguments.method not in (None, FIGURE_METHOD):
            raise InputError(f"--figure needs -o with an .svg or .png file, and shows only the method {FIGURE_METHOD}")
        arguments.method = FIGURE_METHOD
    arguments.source, *others = game_files([arguments.source])
    if others:
        raise InputError(f"explain takes one file, and {len(others) + 1} have such a name; review takes many")
    given = read_settings(arguments)
    record = read_record(arguments.source, arguments.game, given.variant, given.encoding, given.line)
    settings = read_settings(arguments, record.history().game)
    for path in arguments.output:
        check_output(path, arguments.source, record, figure=arguments.figure)
    interrupted, unlogged = catch_interrupt(), None
    with Explainer(settings) as explainer, progress_bar("Evaluating") as advance:
        try:
            explanation = explainer.explain(
                arguments.source,
                number=arguments.game,
                at=arguments.at,
                move=arguments.move,
                versus=arguments.versus,
                stopped=interrupted.is_set,
                on_progress=lambda progress: advance(progress.done, progress.total),
            )
        except LogError as error:
            explanation, unlogged = error.explanation, error
    if arguments.json:
        print(as_json(explanation.to_record()))
    else:
        from rich.console import Console

        from engine_proxy.render.terminal import show

        show(explanation, Console())
    ply = record.history().ply if arguments.at is None else arguments.at
    for path in arguments.output:
        write_output(path, explanation, record, ply, figure=arguments.figure, scid=arguments.scid, side=arguments.side)
    if unlogged:
        raise unlogged
    return 130 if interrupted.is_set() else 0
