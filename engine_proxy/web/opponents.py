"""Finds the games that two proxies have logged, one for each player."""

from contextlib import suppress

from adapters.games.game import game_named
from engine_proxy.service.log import Line
from engine_proxy.service.log_index import LogIndex
from explain.errors import InputError


def join_opponents(index: LogIndex) -> None:
    """Two halves end together: one player's last move leads to the position of the other's."""
    waiting: dict[tuple[str, object], list[str]] = {}
    joined: set[str] = set()
    for key in index.games():
        if next(index.of_game(key)).get("kind") == "game" or not (ends := _around(index.last_of(key))):
            continue
        before, after = ends
        partners = (*waiting.get(("after", before), ()), *waiting.get(("before", after), ()))
        if partner := next((each for each in partners if each not in joined), None):
            index.join(partner, key)
            joined.add(partner)
        else:
            waiting.setdefault(("before", before), []).append(key)
            waiting.setdefault(("after", after), []).append(key)


def _around(line: Line | None) -> tuple[object, object] | None:
    """The ply and the board, before and after an engine's move. A damaged line is reported when it is shown."""
    with suppress(InputError, LookupError, TypeError, ValueError, AttributeError):
        if line and line["chosen_by"] == "engine":
            game, owed = game_named(line["game"]), line.get("pending")
            history = game.start.from_stored(owed["history"]) if owed else game.editor.history(line["position"])
            before, after = (each.position().describe() for each in (history, history.then(line["move"])))
            return (line["ply"], *before["board"], before["to_move"]), (
                line["ply"] + 1,
                *after["board"],
                after["to_move"],
            )
    return None
