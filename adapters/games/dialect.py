"""How a game is spoken of in UCI, which knows a position as a FEN and the moves after it."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, Self, cast

from explain.errors import InputError
from explain.position import Position


class FenPosition(Position, Protocol):
    @property
    def fen(self) -> str: ...

    def play(self, move: int) -> "FenPosition": ...


@dataclass(frozen=True)
class FenHistory(ABC):
    fen: str
    moves: tuple[str, ...] = ()
    game: ClassVar[str]

    @abstractmethod
    def positions(self) -> Iterator[FenPosition]: ...

    def position(self) -> FenPosition:
        return deque(self.positions(), maxlen=1)[0]

    @property
    def ply(self) -> int:
        return len(self.moves)

    def stored(self) -> dict[str, Any]:
        return {"fen": self.fen, "moves": list(self.moves)}

    @classmethod
    def from_stored(cls, values: dict[str, Any]) -> Self:
        return replace(cls(**values), moves=tuple(values["moves"]))

    def at(self, ply: int) -> Self:
        return replace(self, moves=self.moves[:ply])

    def move_at(self, ply: int) -> str:
        return self.moves[ply]

    def then(self, move: str) -> Self:
        return replace(self, moves=(*self.moves, move))

    def same_board(self, other: Self) -> bool:
        """Move counters are ignored: a GUI that sends bare FENs may not keep them."""
        try:
            return self == other or self._board() == other._board()
        except InputError:
            return False

    def _board(self) -> object:
        return self.position().fen.split()[:-2]


@dataclass(frozen=True)
class Dialect:
    start: FenHistory
    titles: tuple[str, ...]
    variants: tuple[str, ...]
    """The values of `UCI_Variant` that name the game."""
    poor_move: str
    """A first move that no engine would choose by itself."""
    greetings: tuple[str, ...] = ("uci",)
    shifts: tuple[int, ...] = (0,)
    """By how much an engine's ranks may exceed ours."""

    def is_shown_by(self, declared: Collection[str]) -> bool:
        """Whether an engine with these options, once set to the game, surely plays it and with our ranks."""
        return self.shifts == (0,) and ("uci_variant" in declared or "uci_chess960" in declared)

    def history(self, fen: str, moves: tuple[str, ...], options: Mapping[str, str]) -> FenHistory:
        """What a `position` command means under the client's options, which are in lower case."""
        return replace(self.start, fen=fen, moves=moves)

    def recent(self, history: Any, declared: Collection[str]) -> FenHistory | None:
        """As much of a game as bears on its last position, in a form that an engine with these options can take."""
        return cast(FenHistory, history)

    def fitted(self, position: Any, declared: Collection[str]) -> FenPosition:
        """The same position, in a form that an engine with only these options can take."""
        return cast(FenPosition, position)

    def options(self, position: Any, declared: Collection[str]) -> dict[str, str]:
        """What an engine must be set to. Raises InputError with the name of what it cannot play."""
        return {"UCI_Variant": self.variants[0]}
