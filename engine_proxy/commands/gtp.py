"""`engine-proxy gtp`"""

from argparse import Namespace

from engine_proxy.commands.options import add_proxy_settings, read_settings
from engine_proxy.config.locate import locate_player
from engine_proxy.fronts.gtp.front import GtpFront

add_arguments = add_proxy_settings
refusal = GtpFront.refusal


def run(arguments: Namespace) -> int:
    settings = read_settings(arguments, "go")
    return GtpFront(locate_player(settings, "go"), settings).run()
