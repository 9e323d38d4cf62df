"""The command line."""

import argparse
import gc
import io
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from adapters.support.libraries import naming_missing_libraries
from adapters.support.processes import collect_rarely
from explain.errors import ExplainError, InputError

# Each is a module of `commands`, imported only when it runs.
COMMANDS = {
    "gtp": "stand between a Go GUI and its engine",
    "uci": "stand between a chess GUI and its engine",
    "analysis": "stand between KaTrain, or a script, and KataGo's analysis engine",
    "study": "open a page on which to study games",
    "explain": "explain one move of a game record or a FEN",
    "review": "explain the mistakes, or every move, of game records",
    "match": "play two engines against each other, and explain every move",
    "report": "build one HTML page from a log",
    "evaluate": "compare the methods on a set of positions",
    "setup": "find your engines, and print what to enter in each GUI",
    "doctor": "check the engine, the model and the device",
    "export": "write a network, or a PyTorch agent, as ONNX",
    "train": "train a network for the built-in agent",
}
_PROXIES = ("gtp", "uci", "analysis")
_WITHOUT_ENGINE = ("match", "report", "export")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(words: Sequence[str] | None = None) -> NoReturn:
    words = list(sys.argv[1:] if words is None else words)
    collect_rarely()
    warnings.simplefilter("ignore", SyntaxWarning)  # sgfmill gives one, if the installer did not compile it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A player's name may not fit the terminal's encoding.
    try:
        with naming_missing_libraries():
            status = _run(words)
    except ExplainError as error:
        print("engine-proxy:", " ".join(str(error).split()), file=sys.stderr)
        status = 2 if isinstance(error, InputError) else 1
        if words and words[0] in _PROXIES:
            from engine_proxy.commands.proxy import front_for
            from engine_proxy.fronts.relay.failure import refuse_to_start

            refuse_to_start(front_for(words[0]).refusal, str(error))
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 1
    gc.freeze()  # The last collection would take as long again.
    sys.exit(status)


def main_gtp() -> NoReturn:
    main(["gtp", *sys.argv[1:]])


def main_uci() -> NoReturn:
    main(["uci", *sys.argv[1:]])


def _run(words: list[str]) -> int:
    split = words.index("--") if "--" in words else len(words)
    parser = _Parser(prog="engine-proxy", description="Explains why a Go or chess engine chose its move.")
    parser.add_argument("--version", action="store_true", help="print the version")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words[:1] == [name]:
            command = import_module(f"engine_proxy.commands.{'proxy' if name in _PROXIES else name}")
            command.add_arguments(subparser)
    arguments, extra = parser.parse_known_args(words[:split])
    if extra:
        _refuse_extra_words(extra, arguments.command, subparsers.choices.get(arguments.command, parser))
    if arguments.version:
        print("engine-proxy", import_module("importlib.metadata").version("engine-proxy"))
        return 0
    if arguments.command is None:
        parser.error(f"name a command: {', '.join(COMMANDS)}")
    arguments.engine = words[split + 1 :] or None
    status: int = command.run(arguments)
    return status


def _refuse_extra_words(extra: list[str], command: str | None, parser: argparse.ArgumentParser) -> NoReturn:
    advice = ""
    if not extra[0].startswith("--") and command not in _WITHOUT_ENGINE:
        advice = "; put an engine's command after --" + (", and a FEN in quotes" if command == "explain" else "")
    parser.error(f"unrecognized arguments: {' '.join(extra)}{advice}")
