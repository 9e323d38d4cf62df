"""The GTP commands that give an engine a position which no game led to. It does no I/O."""

from collections.abc import Collection
from itertools import zip_longest

from adapters.games.go.board import BLACK, EMPTY, NOWHERE, WHITE
from adapters.games.go.history import GoHistory
from adapters.games.go.position import GoPosition
from adapters.games.go.rules import rules_as_json
from adapters.games.go.steps import Move, Setup
from adapters.games.go.stones import CODES, differences
from explain.errors import InputError
from explain.position import Colour, opponent

_COLOURS: dict[int, Colour] = {code: colour for colour, code in CODES.items()}
_SWAP_COLOURS = bytes.maketrans(bytes([BLACK, WHITE]), bytes([WHITE, BLACK]))


def size_command(position: GoPosition, known: Collection[str]) -> str:
    width, height = position.terms.grid
    if width == height:
        return f"boardsize {width}"
    if "rectangular_boardsize" not in known:
        raise InputError("the engine plays only on square boards")
    return f"rectangular_boardsize {width} {height}"


def board_commands(position: GoPosition, known: Collection[str]) -> list[str]:
    """For an engine that lists the `known` commands and has the right board size. Raises InputError if none will do."""
    terms, name = position.terms, position.move_name
    # Every bonus goes into the komi, so that the engine cannot take placed stones for a handicap.
    rules = terms.rules._replace(handicap_bonus="0", button=terms.button)
    stones, capture = _before_ko(position)
    commands, is_scored = ["clear_board"], isinstance(position, GoPosition)
    if "kata-set-rules" in known and is_scored:
        commands.append(f"kata-set-rules {rules_as_json(rules)}")
    placed = _placing_order(position, stones, terms.mover if capture else opponent(terms.mover))
    if "set_position" in known:
        commands.append(" ".join(["set_position", *(f"{colour[0]} {name(point)}" for colour, point in placed)]))
    played = capture if "set_position" in known else [*placed, *capture]
    commands += [f"play {colour[0]} {name(point)}" for colour, point in played]
    if not is_scored:
        return commands

    black, white = (tuple(point for colour, point in placed if colour == side) for side in ("black", "white"))
    history = GoHistory(*terms.grid, terms.komi, rules, (Setup(black, white), *capture), terms.mover)
    try:
        built = history.position()
    except InputError:
        built = None
    if built is None or (built.stones, built.ko) != (position.stones, position.ko):
        raise InputError("its ko ban cannot be set up in the engine")
    return [*commands, f"komi {terms.komi + terms.bonus - built.terms.bonus:g}"]


def with_black_to_move(position: GoPosition) -> GoPosition:
    """The same problem for an engine that sees only its own stones and the opponent's."""
    terms = position.terms
    if terms.mover == "black":
        return position
    swapped = terms._replace(mover="black", komi=0.0 - terms.komi, bonus=0.0 - terms.bonus)
    return type(position)(swapped, position.stones.translate(_SWAP_COLOURS), position.ko, position.bans)


def _before_ko(position: GoPosition) -> tuple[bytes, list[Move]]:
    """GTP has no word for a ko ban, so the capture that caused it is played again."""
    if position.ko == NOWHERE:
        return position.stones, []
    (retaken,) = position.terms.grid.play_each(position.stones, [position.ko], position.mover).stones
    captured = [point for point in differences(position.stones, retaken) if retaken[point] == EMPTY]
    return retaken, [Move(opponent(position.mover), point) for point in captured[:1]]


def _placing_order(position: GoPosition, stones: bytes, last: Colour) -> list[Move]:
    """No order captures anything, as every chain of the finished board has a liberty.

    Engines heed the latest moves. These alternate and lie in the largest chains, so that most edits leave them alone.
    """
    chains = sorted((points for points, _ in position.terms.grid.chains(stones)), key=len, reverse=True)
    moves = [Move(_COLOURS[stones[point]], point) for chain in chains for point in chain]
    sides = ([move for move in moves if move.colour == colour] for colour in (last, opponent(last)))
    order = [move for pair in zip_longest(*sides) for move in pair if move][::-1]
    if len(order) > 1 and order[0].colour == order[1].colour == "black":  # That would look like a handicap.
        first_white = next((index for index, move in enumerate(order) if move.colour == "white"), 0)
        order.insert(0, order.pop(first_white))
    return order
