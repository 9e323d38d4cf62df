"""What a stone or a small chain has to do with the worth of a move, as far as the rules and the lines show it."""

from collections.abc import Sequence

from adapters.games.go.coordinates import PASS, move_index
from adapters.games.go.goban import Goban
from adapters.games.go.motifs import chain_words, find_motifs
from adapters.games.go.stones import CODES
from explain.errors import InputError
from explain.position import Bearing, Edit, Lines

_LARGEST_CHAIN = 3
"""A board without a larger one is another game."""
_CLOSE, _LOCAL, _FAR = 2, 3, 5
"""In lines."""
_LADDER_PLIES = 3


def bearing(position: Goban, edit: Edit, lines: Lines) -> Bearing | None:
    grid = position.terms.grid
    chain = [move_index(name, *grid) for name in edit.changed]
    if len(chain) > _LARGEST_CHAIN or sorted(chain) not in map(sorted, position.chains()) or lines.real[0] == PASS:
        return None

    def apart(name: str, points: Sequence[int]) -> int:
        if name == PASS:
            return grid.size
        y, x = divmod(move_index(name, *grid), grid.width)
        return min(max(abs(y - point // grid.width), abs(x - point % grid.width)) for point in points)

    def said(verb: str, rest: str, plies: int = 0) -> Bearing:
        return Bearing(f"{chain_words(position, chain)} {verb}{'s' * (len(chain) == 1)} {rest}", plies)

    move, is_own = lines.real[0], position.stones[chain[0]] == CODES[position.mover]
    origin, reply = [move_index(move, *grid)], lines.real[1] if len(lines.real) > 1 else PASS
    assert isinstance(edit.position, Goban)
    if apart(move, chain) >= _LOCAL and _ladders(position, lines.real) != _ladders(edit.position, lines.real):
        return said("decide", "the ladder")
    if lines.better:
        if is_own:
            return None
        if apart(move, chain) >= _FAR and apart(lines.better[0], chain) <= _CLOSE:
            return said("call", f"for an answer at {lines.better[0]}")
        is_local = apart(reply, origin) <= _LOCAL and apart(reply, chain) <= _CLOSE and apart(move, chain) > 1
        return (
            said("back", f"up the reply at {reply}") if is_local and reply not in (lines.changed or ())[1:2] else None
        )
    # That a move needs the stones that it touches, or answers the opponent's, goes without saying.
    if not is_own or apart(move, chain) > _LOCAL or grid.stones_beside(position.stones, origin) & set(chain):
        return None
    if lines.changed is not None:
        answer = lines.changed[1] if len(lines.changed) > 1 else PASS
        if answer in (reply, *edit.changed) or apart(answer, origin) > _CLOSE or apart(answer, chain) > _CLOSE:
            return None
    return said("support", "the move", 2)


def _ladders(position: Goban, line: Sequence[str]) -> list[str]:
    found = []
    for name in line[:_LADDER_PLIES]:
        try:
            move = position.parse_move(name)
        except InputError:
            break
        found += [motif.text for motif in find_motifs(position, move) if motif.name == "ladder"]
        position = position.play(move)
    return found
