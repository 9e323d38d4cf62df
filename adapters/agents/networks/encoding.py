"""What stands between the positions of a game and the tensors of a network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.family import BoardSize, Compact, Tensors, as_floats


class Encoding(ABC):
    game: str
    usual_size: BoardSize
    inputs: dict[str, tuple[int | str, ...]]
    """The shape of each input after its batch axis. "height" and "width" stand for the board's."""
    is_symmetric = False
    """Whether the board may be turned and mirrored."""
    has_ownership = False
    """Whether points have owners. That head has the order of the policy, without its last move."""
    takes_profile = False
    """Whether `encode` must be told which kind of player to imitate."""

    def shapes(self, size: BoardSize) -> dict[str, tuple[int, ...]]:
        sides = {"width": size[0], "height": size[1]}
        return {
            name: tuple(sides[axis] if isinstance(axis, str) else axis for axis in shape)
            for name, shape in self.inputs.items()
        }

    def fits(self, size: BoardSize) -> bool:
        return size == self.usual_size

    @abstractmethod
    def board_size(self, position: Any) -> BoardSize: ...

    def encode(self, positions: Sequence[Any], *, history: bool = False, profile: str | None = None) -> Tensors:
        """The positions all have one board size. With `history` the latest moves are shown."""
        return as_floats(self.compact(positions, history, profile))

    @abstractmethod
    def compact(self, positions: Sequence[Any], history: bool, profile: str | None) -> Compact:
        """What `encode` gives, before it is widened."""

    @abstractmethod
    def policy_size(self, size: BoardSize) -> int: ...

    @abstractmethod
    def policy_indices(self, position: Any) -> NDArray[np.intp]:
        """For each entry of the position's move table, its place in the policy. Only those of legal moves count."""

    def legal(self, positions: Sequence[Any]) -> NDArray[np.bool_]:
        return np.array([position.legal for position in positions])

    def may_end_undecided(self, position: Any) -> bool:
        """If not, the network's belief in that is set aside."""
        return True
