"""`engine-proxy uci`"""

from argparse import SUPPRESS, ArgumentParser, Namespace

from engine_proxy.commands.options import add_proxy_settings, read_settings
from engine_proxy.config.locate import locate_player
from engine_proxy.fronts.uci.front import UciFront

refusal = UciFront.refusal


def add_arguments(parser: ArgumentParser) -> None:
    add_proxy_settings(parser)
    # Nibbler passes this to any program with lc0 in its name.
    parser.add_argument("--show-hidden", action="store_true", help=SUPPRESS)


def run(arguments: Namespace) -> int:
    settings = read_settings(arguments, "chess")
    return UciFront(locate_player(settings, "chess"), settings).run()
