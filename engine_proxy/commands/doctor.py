"""`engine-proxy doctor`"""

from argparse import ArgumentParser, Namespace

from engine_proxy.commands.options import add_settings, read_settings
from engine_proxy.home import default_config, engine_config, error_log
from explain.errors import InputError

_GAMES = ("go", "chess")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="an engine that setup stored (default: each game's default engine)")
    add_settings(parser)


def run(arguments: Namespace) -> int:
    from engine_proxy.install.checks import check, report_failure  # `--help` need not wait for NumPy.

    def check_game(game: str | None) -> bool:
        try:
            config = arguments.config or (game and default_config(game))
            print(config or "The command line")
            settings = read_settings(arguments, game)
            if game is None and not settings.engine:
                raise InputError(f"{config} names no engine")
        except InputError as error:
            report_failure("config", error, _report)
            return False
        return check(settings, game, _report)

    if arguments.name and not arguments.config:
        arguments.config = engine_config(arguments.name)
    games = [None] if arguments.config or arguments.engine else [game for game in _GAMES if default_config(game)]
    if not games:
        raise InputError("no engine is stored: run engine-proxy setup, or give an engine's command line after --")
    results = [check_game(game) for game in games]
    _show_latest_error()
    return 0 if all(results) else 1


def _report(verdict: str, topic: str, text: str) -> None:
    print(f"  {verdict:<6}{topic:<13}{' '.join(text.split())}", flush=True)


def _show_latest_error() -> None:
    if error_log().is_file() and (lines := error_log().read_text("utf-8", "replace").splitlines()):
        print(f"The latest error in a GUI, from {error_log()}:\n  {lines[-1]}")
