"""How each player of a reviewed game did, in words."""

from collections.abc import Mapping
from typing import Any

from adapters.games.game import game_named
from engine_proxy.render.text import plain
from explain.analysis import FAULTS


def summary_lines(game: Mapping[str, Any]) -> list[str]:
    """From a game's line in a log. That of a match, or of release 0.1.0, has nothing to say."""
    sides = game.get("summaries", {}).items()
    lines = [_player(game_named(game["game"]).side(colour), game.get(colour), summary) for colour, summary in sides]
    if (share := game.get("effort_share", 1)) < 1:
        lines.append(
            f"{game['judge']} is slow on this machine, so its searches were cut to {share:.0%} of their usual size. "
            "Small losses are less certain."
        )
    return list(map(plain, lines))


def _player(side: str, name: str | None, summary: Mapping[str, Any]) -> str:
    faults = [_counted(summary[grade], grade) for grade in FAULTS[::-1] if summary[grade]]
    moves = sum(summary[grade] for grade in ("best", "good", *FAULTS))
    who = f"{side} ({name})" if name and name.lower() not in ("?", side.lower()) else side
    text = f"{who}: {', '.join(faults) or 'no mistakes'}; the best move in {summary['best']} of {moves}"
    if "lead_loss" in summary:
        return f"{text}; {summary['lead_loss']:.1f} points lost on an average move."
    return (
        f"{text}; {summary['loss']:.1%} of the chance to win lost on an average move."
        if "loss" in summary
        else f"{text}."
    )


def _counted(count: int, word: str) -> str:
    return f"1 {word}" if count == 1 else f"{count} {word.replace('acy', 'acie')}s"
