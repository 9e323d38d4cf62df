"""`engine-proxy uci`"""

from argparse import Namespace

from engine_proxy.commands.options import add_settings, read_settings
from engine_proxy.locate import locate_agent
from engine_proxy.uci.front import UciFront

add_arguments = add_settings


def run(arguments: Namespace) -> int:
    settings = read_settings(arguments)
    return UciFront(locate_agent(settings, "chess"), settings).run()
