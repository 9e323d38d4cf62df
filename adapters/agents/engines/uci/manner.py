"""Finds out which game an engine plays and how it numbers the ranks. No option tells, so its own moves must."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from adapters.agents.engines.channel import Channel
from adapters.agents.engines.uci.client import UciClient
from adapters.agents.engines.uci.lines import shifted
from adapters.games.game import Game, all_games
from adapters.support.processes import EngineCommand
from explain.errors import InputError
from explain.evaluation import never

_MOST_PLIES = 10


class Manner(NamedTuple):
    game: Game
    shift: int = 0
    """By how much its ranks exceed ours."""


def possible_manners(expected: Game, declared: Collection[str], greeting: str) -> list[Manner]:
    """The expected game first."""
    is_sure = expected.dialect.is_shown_by(declared) and greeting in expected.dialect.greetings
    games = [expected, *(game for game in all_games() if game.protocol == "uci" and game != expected and not is_sure)]
    return [
        Manner(game, shift) for game in games if greeting in game.dialect.greetings for shift in game.dialect.shifts
    ]


def find_manner(client: UciClient, expected: Game) -> Manner:
    """The engine plays itself from its own start, until its moves are legal in only one reading."""
    manners, moves = possible_manners(expected, client.options, client.greeting), list[str]()
    while manners[1:] and len(moves) < _MOST_PLIES:
        client.forget()
        moves.append(
            [
                *client.search(" ".join(["startpos", *["moves"] * bool(moves), *moves]), "depth 1", never)[-1].split(),
                "",
            ][1]
        )
        manners = [manner for manner in manners if _is_legal(manner, moves)]
    return manners[0] if manners else Manner(expected)


def ask_manner(engine: EngineCommand, expected: Game, greetings: tuple[str, ...]) -> Manner:
    """In a process of its own, which has the engine's options as far as they can bear on this."""
    client = UciClient(Channel(engine))
    try:
        client.handshake(greetings)
        for name, value in engine.options:
            if name.lower() in ("uci_variant", "protocol"):
                client.set_option(name, value)
        return find_manner(client, expected)
    finally:
        client.channel.close()


def settle_manner(client: UciClient, game: Game) -> None:
    """From now on the client speaks of our ranks. Raises InputError if the engine plays another."""
    for name, value in game.dialect.options(game.start.position(), client.options).items():
        client.set_option(name, value)
    played, client.shift = find_manner(client, game)
    if played != game:
        raise InputError(f"{client.name} plays {played.name}, and not {game.name}")


def _is_legal(manner: Manner, moves: list[str]) -> bool:
    with suppress(InputError):
        replace(manner.game.dialect.start, moves=tuple(shifted(move, -manner.shift) for move in moves)).position()
        return True
    return False
