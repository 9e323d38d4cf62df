"""Old records give only the number of handicap stones, and mean the star points."""

from collections.abc import Sequence

from adapters.games.go.sgf_values import read_points
from adapters.games.go.steps import Move, Setup
from explain.errors import InputError


def lacks_stones(handicap: int, steps: Sequence[Move | Setup]) -> bool:
    return handicap >= 2 and (not steps or (isinstance(steps[0], Move) and steps[0].colour == "white"))


def assumed_stones(count: int, steps: Sequence[Move | Setup], width: int, height: int) -> Setup:
    """Programs differ on the corners and sides that stay empty, so this is the first placement that the moves allow."""
    from pysgf import GoNode  # type: ignore[import-untyped]

    if count > (9 if width % 2 and height % 2 and min(width, height) >= 9 else 4) or min(width, height) < 7:
        raise InputError(f"the record has a handicap of {count}, but does not say where the stones stand")
    root = GoNode(properties={"SZ": f"{width}:{height}"})
    root.place_handicap_stones(count)
    usual = [divmod(point, width) for point in read_points(root.get_list_property("AB"), width, height)]
    placements = [usual, [(height - 1 - y, width - 1 - x) for y, x in usual]]
    placements += [[(y, width - 1 - x) for y, x in each] for each in placements]
    placements += [[(x, y) for y, x in usual]] if width == height else []
    chosen = next((stones for stones in placements if _allows(stones, steps, width, height)), usual)
    return Setup(black=tuple(sorted(y * width + x for y, x in chosen)))


def _allows(stones: list[tuple[int, int]], steps: Sequence[Move | Setup], width: int, height: int) -> bool:
    from sgfmill.boards import Board  # Ours would have to be compiled.

    board = Board(max(width, height))
    board.apply_setup(stones, [], [])
    try:
        for step in steps:
            if isinstance(step, Setup):
                break
            if step.point < width * height:
                board.play(*divmod(step.point, width), step.colour[0])
    except ValueError:
        return False
    return True
