"""The options that every explaining command takes."""

import math
import signal
import threading
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from engine_proxy.config.home import default_config
from engine_proxy.config.settings import SETTING_NAMES, Settings, load_settings
from explain.analysis import EFFORTS
from explain.methods import DEFAULT_METHOD, METHODS

_SECONDS_HELP = "the time budget of one explanation, or none (default: 60 in a proxy, else 30 for slow engines only)"


def seconds(text: str) -> float:
    return math.inf if text.lower() == "none" else float(text)


def add_settings(parser: ArgumentParser) -> None:
    parser.epilog = "Everything after -- is the engine's own command line."
    add = parser.add_argument_group("settings", "These override the config file.").add_argument
    add("--config", metavar="FILE", help="a TOML file of settings")
    add("--model", metavar="FILE", help="the network, if it is not in the engine's command line")
    add("--variant", metavar="NAME", help="the game, where neither the file nor the engine tells")
    add("--method", metavar="NAME", help=f"{', '.join(METHODS)} (default: {DEFAULT_METHOD})")
    add("--effort", choices=list(EFFORTS), help="how much work goes into verdicts and maps (default: normal)")
    add("--importance", choices=["probability", "value"], help="what paper and sarfa watch (default: probability)")
    add("--values", choices=["policy", "lookahead", "search"], help="a network's action values (default: policy)")
    add("--candidates", type=int, metavar="N", help="leading moves that a lookahead tries; 0 for all (default: 8)")
    add("--visits", type=int, metavar="N", help="visits of each search, where searches count them (default: 100)")
    add("--symmetries", action="store_const", const=True, help="average a Go network over the eight symmetries")
    add("--profile", metavar="NAME", help="the player that a human-style network imitates, such as rank_5k")
    add(
        "--device",
        metavar="NAME",
        help="where networks run: auto (the default), cpu, webgpu, cuda[-half], tensorrt[-half]",
    )
    add("--seconds", type=seconds, metavar="S", help=_SECONDS_HELP)
    add("--depth", type=int, metavar="N", help=f"search depth for valuing every chess move (default: {Settings.depth})")
    add("--processes", type=int, metavar="N", help="further engine processes to ask (default: one for each core)")
    add("--log", metavar="FILE", help="append each explanation to this file, as a line of JSON")


def add_methods(parser: ArgumentParser, default: str) -> None:
    """Several, in place of the one that the settings take."""
    several = f"{', '.join(METHODS)} (default: {default}); repeat it, or join names with commas, for several"
    add = parser.add_argument_group("methods", conflict_handler="resolve").add_argument
    add("--method", dest="methods", action="append", default=[], metavar="NAME", help=several)


def read_methods(arguments: Namespace) -> list[str]:
    return list(dict.fromkeys(name.strip() for names in arguments.methods for name in names.split(",")))


def add_page_settings(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the page").add_argument
    add("--view-port", type=int, metavar="N", help="its port (default: any free one)")
    add("--no-browser", dest="browser", action="store_const", const=False, help="do not open it")


def add_proxy_settings(parser: ArgumentParser) -> None:
    add_settings(parser)
    add = parser.add_argument_group("in a GUI or a match runner").add_argument
    add("--every-move", action="store_const", const=True, help="explain each of the engine's moves unasked")
    add("--overlay", nargs="?", const="next", choices=["next", "last", "off"], help="start as after `explain on`")
    add("--gui", choices=["auto", "sabaki", "lizzie", "lizzieyzy", "xboard"], help="whose form the maps take")
    add("--view", action="store_const", const=True, help="serve a page that follows the game, and open it")
    add_page_settings(parser)
    add = parser.add_argument_group("when the built-in agent plays").add_argument
    add("--temperature", type=float, metavar="T", help="0 plays its best move (the default), 1 draws by visits")
    add("--seed", type=int, metavar="S", help="makes the draws repeatable")


def read_settings(arguments: Namespace, game: str | None = None) -> Settings:
    """If the game is known and neither a config nor an engine is given, the config is the one that `setup` stored."""
    config = arguments.config or (default_config(game) if game and not arguments.engine else None)
    settings = load_settings(config) if config else Settings()
    flags = {name: value for name in SETTING_NAMES if (value := getattr(arguments, name, None)) is not None}
    if "engine" in flags:
        # The file's folder and network belong to the file's engine.
        flags = {"folder": None} | ({"model": None} if settings.engine else {}) | flags
    return replace(settings, **flags)


def catch_interrupt() -> threading.Event:
    """The first Ctrl-C only sets the event, so that the work so far is kept. The second gives up."""
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, interrupt)
    return interrupted
