"""`engine-proxy review`"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from engine_proxy.commands.options import add_methods, add_settings, read_methods, read_settings
from engine_proxy.commands.sources import add_reading_options, game_files
from explain.errors import InputError
from explain.methods import DEFAULT_METHOD

SCHEDULER_HELP = "run on the Dask cluster with this scheduler"


def move_range(text: str) -> tuple[int, int | None]:
    if not (match := re.fullmatch(r"(\d{1,9})?(-)?(\d{1,9})?", text)) or not (match[1] or match[3]):
        raise ArgumentTypeError(f"write a range as 20-60, 20-, -60 or 41, not {text!r}")
    last = match[3] if match[2] else match[1]
    return int(match[1] or 1), int(last) if last else None


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="game records; or one .jsonl log, whose pending lines are completed")
    add("--out", type=Path, metavar="DIR", help="where the log, the annotated copies and the report go")
    add("--scheduler", metavar="ADDRESS", help=SCHEDULER_HELP)
    add("--trust", action="store_true", help="run the engine commands that a log's pending lines name")
    add = parser.add_argument_group("which moves").add_argument
    add("--mistakes", type=int, metavar="N", help="the N moves of each game that lost most (default: 5 to 10)")
    add(
        "--highlights",
        type=int,
        metavar="N",
        help="N best moves that were hard to find (default: 2; 0 with --mistakes)",
    )
    add("--by", choices=["grade", "chance", "lead"], default="grade", help="the loss that counts (default: grade)")
    add("--threshold", type=float, metavar="X", help="the least loss of chance, or with --by lead of points or pawns")
    add("--every-move", "--all", dest="all_moves", action="store_true", help="every move, and not only the mistakes")
    add("--moves", type=move_range, metavar="A-B", help="every move (ply) of this range; with --mistakes, its mistakes")
    add("--player", metavar="WHO", help="only the moves of black, of white, or of the player with this name")
    add_reading_options(parser)
    add_settings(parser)
    add_methods(parser, DEFAULT_METHOD)


def run(arguments: Namespace) -> int:
    from engine_proxy.runs.completion import complete_log  # `--help` need not wait for NumPy.
    from engine_proxy.runs.review import review
    from engine_proxy.runs.survey import Selection

    files, out, scheduler = game_files(arguments.files), arguments.out, arguments.scheduler
    if any(file.lower().endswith(".jsonl") for file in files):
        if len(files) > 1 or arguments.engine or arguments.model or arguments.config or arguments.methods:
            raise InputError("a log is completed on its own, by the engines and methods that its lines name")
        result = complete_log(
            Path(files[0]), out, trust=arguments.trust, seconds=arguments.seconds, scheduler=scheduler
        )
    elif out is None:
        raise InputError("name a folder for the review with --out DIR")
    else:
        first, last = arguments.moves or (1, None)
        selection = Selection(
            mistakes=arguments.mistakes,
            highlights=arguments.highlights,
            by=arguments.by,
            threshold=arguments.threshold,
            every_move=arguments.all_moves or bool(arguments.moves and arguments.mistakes is None),
            first=first,
            last=last,
            player=arguments.player,
        )
        result = review(
            files,
            out,
            read_settings(arguments),
            selection=selection,
            methods=read_methods(arguments),
            scheduler=scheduler,
            scid=arguments.scid,
        )
    print(f"Games: {result.games}. Explanations: {result.explanations}. Left out after an error: {result.failures}.")
    if result.report:
        print(f"Wrote {result.log} and {result.report}")
    return 0 if not result.failures else 1 if result.games else 2
