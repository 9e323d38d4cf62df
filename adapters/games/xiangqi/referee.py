"""The ends of a game of Xiangqi, and its PGN."""

from collections.abc import Hashable

from adapters.games.referee import Outcome, Referee
from adapters.games.xiangqi.formats import write_pgn
from adapters.games.xiangqi.history import XiangqiHistory
from adapters.games.xiangqi.position import XiangqiPosition
from adapters.games.xiangqi.state import MOVE_INDEX
from adapters.records.formats import Heading
from explain.position import MATE, Ending

_QUIET_PLIES, _PERPETUAL_CHECKS = 120, 4


class XiangqiReferee(Referee):
    def replay(self, history: XiangqiHistory) -> list[XiangqiPosition]:
        positions = list(history.positions())
        return positions[-1 - positions[-1].quiet_plies :]

    def signature(self, position: XiangqiPosition) -> Hashable:
        return position.key

    def ending(self, position: XiangqiPosition, repetitions: int) -> Ending | None:
        """Associations differ on what a chase is, so only perpetual check loses."""
        own, other = (count >= _PERPETUAL_CHECKS for count in position.checks)
        if repetitions >= 2 and own != other:
            return Ending("perpetual check", float(other), MATE if other else -MATE)
        draws = {
            "repetition": repetitions >= 2,
            "sixty moves": position.quiet_plies >= _QUIET_PLIES,
            "insufficient material": {*position.cells.lower()} <= {*".kab"},
        }
        return position.ending or next((Ending(reason, 0.5, 0.0) for reason, so in draws.items() if so), None)

    def mating_move(self, position: XiangqiPosition) -> int | None:
        sequels = ((move, position.after(move)) for move in position.moves)
        return next((MOVE_INDEX[move] for move, after in sequels if after.checkers and after.ending), None)

    def write(self, history: XiangqiHistory, heading: Heading, outcome: Outcome, number: int) -> str:
        return write_pgn(history, heading, number, outcome.detail or outcome.termination)


REFEREE = XiangqiReferee()
