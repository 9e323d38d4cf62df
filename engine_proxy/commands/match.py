"""`engine-proxy match`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from engine_proxy.commands.review import SCHEDULER_HELP
from explain.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG.toml", help="the players and the terms of the match")
    add("--out", type=Path, required=True, metavar="DIR", help="where the games, the log and the report go")
    add("--games", type=int, metavar="N", help="how many games, in place of the config's number")
    add("--concurrency", type=int, metavar="N", help="how many games are played at once")
    add("--seed", type=int, metavar="N", help="decides the openings")
    add("--scheduler", metavar="ADDRESS", help=SCHEDULER_HELP)


def run(arguments: Namespace) -> int:
    from engine_proxy.runs.matches.config import load_match  # `--help` need not wait for NumPy.
    from engine_proxy.runs.matches.match import play_match

    if arguments.engine:
        raise InputError("a match takes its engines from its config, and none after --")
    flags = {
        name: value for name in ("games", "concurrency", "seed") if (value := getattr(arguments, name)) is not None
    }
    result = play_match(replace(load_match(arguments.config), **flags), arguments.out, scheduler=arguments.scheduler)
    print(result)
    print(f"Wrote the games, the log, the result and the report to {arguments.out}")
    return 1 if result.unexplained else 0
