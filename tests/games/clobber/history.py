from dataclasses import dataclass

from adapters.games.dialect import FenHistory


@dataclass(frozen=True)
class ClobberHistory(FenHistory):
    fen: str = "/".join(["Pp" * 5, "pP" * 5] * 5) + " w - - 0 1"
    game = "clobber"

    def positions(self):
        from adapters.games.clobber.position import ClobberPosition

        yield (position := ClobberPosition.from_fen(self.fen))
        for move in self.moves:
            yield (position := position.play(position.parse_move(move)))
