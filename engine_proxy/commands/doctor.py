"""`engine-proxy doctor`"""

from argparse import ArgumentParser, Namespace

from adapters.agents.agent import nothing_to_ask
from adapters.agents.networks.nvidia import too_old_for_cuda
from adapters.games.game import GAMES
from engine_proxy.commands.options import add_settings, read_settings
from engine_proxy.config.builtin_agent import builtin_network
from engine_proxy.config.home import engine_config, error_log, stored_engines
from engine_proxy.config.locate import choose_engine
from explain.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="an engine that setup stored (default: each game's default engine)")
    add_settings(parser)


def run(arguments: Namespace) -> int:
    from engine_proxy.commands.install.checks import check, report_failure  # `--help` need not wait for NumPy.

    if arguments.name and not arguments.config:
        arguments.config = engine_config(arguments.name)
        if arguments.name not in (names := stored_engines()):
            advice = f"the stored ones are {', '.join(names)}" if names else "run engine-proxy setup"
            raise InputError(f"no engine is stored as {arguments.name!r}; {advice}")
    results, given = [], read_settings(arguments)
    # An engine that is given is checked alone, and tells its own game.
    for game in (None,) if given.engine else (given.variant,) if given.variant else GAMES:
        try:
            settings = choose_engine(read_settings(arguments, game), game) if game else read_settings(arguments)
        except InputError as error:
            print(f"The engine for {game}")
            report_failure("config", error, _report)
            results.append(False)
            continue
        print(f"The engine for {game}" if game else "The engine given")
        if game and not (settings.engine or settings.model or builtin_network(game).exists()):
            _report("note", "engine", str(nothing_to_ask(game)))
            continue
        results.append(check(settings, game, _report))
    if reason := too_old_for_cuda():
        print("The GPU")
        _report("note", "cuda", f"{reason}; --device webgpu needs no CUDA")
    _show_latest_error()
    return 0 if all(results) else 1


def _report(verdict: str, topic: str, text: str) -> None:
    print(f"  {verdict:<6}{topic:<13}{' '.join(text.split())}", flush=True)


def _show_latest_error() -> None:
    if error_log().is_file() and (lines := error_log().read_text("utf-8", "replace").splitlines()):
        print(f"The latest error in a GUI, from {error_log()}:\n  {lines[-1]}")
