"""NoGo is saved as Go is. Unless `RU` names it, the user must."""

from contextlib import suppress
from dataclasses import replace

from adapters.games.go import formats
from adapters.games.go.sgf import parse_sgf
from adapters.games.nogo.history import NoGoHistory
from explain.errors import InputError


def _parse(text: str) -> NoGoHistory:
    """A last move that is illegal, such as a pass, is how some programs give up."""
    go = parse_sgf(text, is_scored=False)
    history = replace(NoGoHistory(), width=go.width, height=go.height, steps=go.steps, to_move=go.to_move)
    with suppress(InputError):
        history.position()
        return history
    return history.at(max(0, history.ply - 1))


FORMATS = [formats.FORMATS[0]._replace(parse=_parse, signature=r"\(\s*;(?=[^;]*\bRU\[(?i:\s*no-?go\s*)\])")]
