"""`engine-proxy gtp`, `uci` and `analysis`"""

from argparse import SUPPRESS, ArgumentParser, Namespace

from adapters.games.game import game_over
from engine_proxy.commands.options import add_proxy_settings, read_settings
from engine_proxy.config.locate import locate_player
from engine_proxy.fronts.session import Front
from explain.errors import InputError


def front_for(protocol: str) -> type[Front]:
    """A handshake waits only for its own front."""
    if protocol == "gtp":
        from engine_proxy.fronts.gtp.front import GtpFront

        return GtpFront
    if protocol == "analysis":
        from engine_proxy.fronts.analysis.front import AnalysisFront

        return AnalysisFront
    from engine_proxy.fronts.uci.front import UciFront

    return UciFront


def add_arguments(parser: ArgumentParser) -> None:
    add_proxy_settings(parser)
    parser.add_argument("--show-hidden", action="store_true", help=SUPPRESS)  # Nibbler passes it to any lc0.


def run(arguments: Namespace) -> int:
    if arguments.command == "analysis":
        settings, game = read_settings(arguments), game_over("gtp").name
        if not settings.engine:
            raise InputError("give KataGo's command: engine-proxy analysis -- katago analysis -model NET -config CFG")
        if settings.values == "search":
            raise InputError("--values search needs an engine that speaks GTP")
    else:
        settings = read_settings(arguments, game_over(arguments.command, arguments.variant).name)
        game = game_over(arguments.command, settings.variant).name
    return front_for(arguments.command)(locate_player(settings, game), settings).run()
