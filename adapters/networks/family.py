"""What the evaluator needs from each family of networks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from adapters.networks.layers import Floats
from adapters.networks.model_file import Content
from explain.evaluation import Result

if TYPE_CHECKING:
    from adapters.networks.graph import Graph

BoardSize = tuple[int, int]
"""Width and height."""
Tensors = dict[str, Floats]
GraphMaker = Callable[[BoardSize], "Graph"]


class Codec(Protocol):
    """Translates between one network and the positions of its game."""

    @property
    def name(self) -> str: ...

    def board_size(self, position: Any) -> BoardSize: ...

    def encode(self, positions: Sequence[Any], *, history: bool) -> Tensors:
        """The positions all have one board size."""

    def decode(self, outputs: Tensors, positions: Sequence[Any]) -> list[Result]: ...


class Family(NamedTuple):
    name: str
    game: str
    usual_size: BoardSize
    recognises: Callable[[bytes], bool]
    """Judges by the first bytes of the unpacked file."""
    read_codec: Callable[[Content], Codec]
    """Reads as little as it can: this is all that a start with a cached graph unpacks."""
    read_weights: Callable[[Content], GraphMaker]
    """Reads and checks the whole file."""
