"""`python -m engine_proxy.builtin gtp|uci`"""

import math
import os
import pkgutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from adapters.games.game import game_named, game_over
from adapters.support.libraries import naming_missing_libraries
from adapters.support.processes import in_background, take_input
from engine_proxy.builtin.thinker import Thinker
from engine_proxy.config.builtin_agent import builtin_network, is_builtin_network
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.relay.streams import Client
from explain.errors import ExplainError

if TYPE_CHECKING:
    from explain.evaluation import Evaluator

_ENGINES = {"gtp": "gtp.engine:GtpEngine", "uci": "uci:UciEngine"}


def main() -> NoReturn:
    arguments = _arguments()
    take_input()
    try:
        game = game_over(arguments.protocol, arguments.variant).name
        model = arguments.model or builtin_network(game)
    except ExplainError as error:
        _leave(2, error)

    def open_model() -> "Evaluator":
        from adapters.agents.networks.evaluator import open_network
        from adapters.agents.solving import Solving

        device, profile = arguments.device, arguments.profile
        network = open_network(model, game=game, device=device, kind="network", history=True, profile=profile)
        return Solving(network, {}) if is_builtin_network(model) else network

    def warm_up() -> None:
        try:
            with naming_missing_libraries():
                player.warm_up(game)
        except ExplainError as error:
            _leave(1, error)

    player = Thinker(open_model, visits=arguments.visits, temperature=arguments.temperature, seed=arguments.seed)
    player.may_resign = not arguments.no_resign
    name = "engine-proxy " + ("small built-in agent" if is_builtin_network(model) else f"playing {model.name}")
    engine = pkgutil.resolve_name(f"{__package__}.{_ENGINES[arguments.protocol]}")
    in_background(warm_up)
    try:
        engine(game_named(game), player, " ".join(name.split()), Client(on_gone=lambda: _leave(1))).serve()
    except ExplainError as error:
        _leave(1, error)
    except KeyboardInterrupt:
        _leave(130)
    _leave(0)


def _arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m engine_proxy.builtin", description="Plays by any network.")
    add = parser.add_argument
    add("protocol", choices=_ENGINES)
    add("--variant", metavar="NAME", help="the game, if not the protocol's usual one")
    add("--model", type=Path, metavar="FILE", help="the network (default: the small built-in one)")
    add("--visits", type=int, default=Settings.visits, metavar="N", help="of each search; 0 plays the bare policy")
    add("--temperature", type=float, default=0.0, metavar="T", help="0 plays the best move, 1 draws by visits")
    add("--device", default="auto", metavar="NAME", help="where the network runs")
    add("--seed", type=int, metavar="S", help="makes the draws repeatable")
    add("--profile", metavar="NAME", help="the player that a human-style network imitates")
    add("--no-resign", action="store_true", help="play lost games of Go to the end")
    arguments = parser.parse_args()
    for name in ("visits", "temperature", "seed"):
        if not 0 <= (getattr(arguments, name) or 0) < math.inf:
            parser.exit(2, f"--{name} must be 0 or more\n")
    return arguments


def _leave(status: int, error: ExplainError | None = None) -> NoReturn:
    """At once: the network may still be loading in another thread."""
    if error:
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
    os._exit(status)


if __name__ == "__main__":
    main()
