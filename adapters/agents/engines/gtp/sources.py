"""The ways to get move values out of a GTP engine, best first. Each asks about the position on the engine's board."""

import re
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.agents import action_values
from adapters.agents.agent import Agent
from adapters.agents.engines.gtp.analysis import entries
from adapters.agents.engines.gtp.client import GtpClient, Refused
from adapters.games.go.board import BLACK, WHITE, as_array
from adapters.games.go.coordinates import move_index
from adapters.games.go.position import GoPosition
from explain.errors import InputError
from explain.evaluation import Result

SEARCH_COMMANDS = ("kata-search_analyze_cancellable", "kata-set-param")
_STALL_SECONDS = 5.0
"""An analysis whose visits stop growing for this long has met a limit of the engine's own."""
_LEAST_POLICY = 5e-7
"""Half the last digit that `kata-raw-nn` prints."""
_HOPELESS_KOMI = 60.5
_WINRATE = re.compile(r" winrate (\S+)")
_VISITS = re.compile(r" visits (\d+)")
_SCORE = re.compile(r"([BW])\+(\d+\.?\d*)")


class Asking(NamedTuple):
    client: GtpClient
    position: GoPosition
    agent: Agent
    cancelled: Callable[[], bool]

    @property
    def colour(self) -> str:
        return self.position.mover[0]

    def ask(self, command: str) -> str:
        return self.client.ask(command, self.cancelled)

    def move(self, name: str) -> int:
        return move_index(name, *self.position.terms.grid)

    def choice(self, move: str) -> int:
        """The engine's favourite. If that is illegal, the engine has judged some other position than ours."""
        if move.lower() == "resign":
            raise InputError(f"{self.client.name} resigns here, and names no move")
        if not self.position.legal[index := self.move(move)]:
            raise InputError(f"{self.client.name} wants {move}, and cannot be told that the rules forbid it")
        return index


class Source(NamedTuple):
    commands: tuple[str, ...]
    """What the engine must list; the first names the source."""
    read: Callable[[Asking], Result]
    gives: str
    unit: str = "logit"
    temperature: float = 1.0
    counts_visits: bool = False
    one_core: bool = False
    """Other engines bring their own threads or a GPU, so one process of them is enough."""
    prepare: Callable[[GtpClient, Agent], None] = lambda client, agent: None


def _raw_network(asking: Asking) -> Result:
    """Needs Black to move, since most versions take no colour."""
    size, rows = asking.position.terms.grid.size, []
    owners = []
    # `all` would put empty lines inside the reply.
    for symmetry in range(8 if asking.agent.symmetries else 1):
        words = asking.ask(f"kata-raw-nn {symmetry}").split()
        start = words.index("policy") + 1
        keys = "policyPass", "whiteLoss", "noResult", "whiteLead"
        named = [words[words.index(key) + 1] if key in words or key == keys[1] else "0" for key in keys]
        rows.append([*words[start : start + size], *named])
        owners.append(_ownership(asking, words, "whiteOwnership"))
    numbers = np.array(rows, np.float32)
    logits = np.log(np.fmax(numbers[:, : size + 1], _LEAST_POLICY)).mean(axis=0)
    win, no_result, white_lead = numbers[:, size + 1 :].mean(axis=0).tolist()
    values = np.where(asking.position.legal, logits, np.float32("nan"))
    known = [each for each in owners if each is not None]
    lead = -white_lead if "whiteLead" in words else None
    return Result(values, win + no_result / 2, lead, ownership=-np.mean(known, axis=0) if known else None)


def _ownership(asking: Asking, words: list[str], key: str) -> NDArray[np.float16] | None:
    """The board of numbers after the key. An engine that gives none has still answered."""
    size = asking.position.terms.grid.size
    with suppress(ValueError):
        numbers = np.array(words[words.index(key) + 1 :][:size], np.float32)
        if len(numbers) == size and np.isfinite(numbers).all():
            return numbers.clip(-1, 1).astype(np.float16)
    return None


def _kata_search(asking: Asking) -> Result:
    command = f"kata-search_analyze_cancellable {asking.colour} interval 500 minmoves 999 ownership true"
    asking.ask(f"kata-set-param maxVisits {max(2, asking.agent.visits)}")  # A verdict's search may have changed it.
    return _analyse(asking, command, 1, ends=True)


def best_among(asking: Asking, moves: Collection[int]) -> Result:
    """KataGo's own search of only these moves, for a verdict. The best of them gets its chance as its value."""
    position, client = asking.position, asking.client
    barred = [move for move in np.flatnonzero(position.legal).tolist() if move not in moves]
    verb, named = ("allow", moves) if len(moves) < len(barred) else ("avoid", barred)
    limit = f" {verb} {asking.colour} {','.join(map(position.move_name, named))} 1" if named else ""
    client.ask_all(["clear_cache", f"kata-set-param maxVisits {max(2, asking.agent.visits)}"], asking.cancelled)
    found = _analyse(asking, f"{SEARCH_COMMANDS[0]} {asking.colour} interval 500{limit}", 1, ends=True)
    return found._replace(
        values=action_values.with_floor(position, {asking.move(found.line[0]): found.win or 0}, np.nan)
    )


def _kata_analysis(asking: Asking) -> Result:
    return _analyse(asking, f"kata-analyze {asking.colour} interval 2 minmoves 999 ownership true", 1)


def _lz_analysis(asking: Asking) -> Result:
    return _analyse(asking, f"lz-analyze {asking.colour} 2", 10_000)  # Pachi needs the interval, and takes no more.


def _analyse(asking: Asking, command: str, certainty: int, ends: bool = False) -> Result:
    """`certainty` is how the dialect writes 100%. Unless the search `ends` by itself, it is stopped at the budget."""
    latest, most, grew = "", 0, time.monotonic()
    with closing(asking.client.stream(command, asking.cancelled)) as lines:
        for line in lines:
            if line.startswith("info "):
                latest, visits = line, sum(map(int, _VISITS.findall(line)))
                if visits > most:
                    most, grew = visits, time.monotonic()
                if not ends and (visits >= max(1, asking.agent.visits) or time.monotonic() - grew > _STALL_SECONDS):
                    break
    return read_analysis(asking, latest, certainty)


def read_analysis(asking: Asking, line: str, certainty: int) -> Result:
    if not (listed := entries(line)):
        raise InputError(f"the analysis of {asking.client.name} names no move")
    best, variation = listed[0]
    asking.choice(best["move"])
    moves = {asking.move(fields["move"]): fields for fields, _ in listed}
    values = action_values.from_visits(
        asking.position,
        {move: int(fields["visits"]) for move, fields in moves.items()},
        {move: float(fields["prior"]) / certainty for move, fields in moves.items() if "prior" in fields},
    )
    lead = float(best["scoreLead"]) if "scoreLead" in best else None
    ownership = _ownership(asking, line.split(), "ownership")
    return Result(values, float(best["winrate"]) / certainty, lead, variation, ownership=ownership)


def reports_for_opponent(client: GtpClient, colour: str) -> bool:
    """KataGo's config may fix the point of view, and no command tells. A game that cannot be lost does."""
    command, half = ("lz-analyze", 5000) if client.knows("lz-analyze") else ("kata-analyze", 0.5)
    client.ask_all(["clear_board", f"komi {_HOPELESS_KOMI if colour == 'white' else -_HOPELESS_KOMI}"])
    with closing(client.stream(f"{command} {colour[0]} 1")) as lines:
        return next((float(found[1]) < half for line in lines if (found := _WINRATE.search(line))), False)


def _move_values(asking: Asking) -> Result:
    """GNU Go lists the moves that it found a reason for. The others are worth nothing to it."""
    chosen = asking.choice(asking.ask(f"reg_genmove {asking.colour}"))
    # Only the next reply shows that an empty list has ended.
    counting = "estimate_score" if asking.client.knows("estimate_score") else "name"
    values, count = asking.client.ask_all(["all_move_values", counting], asking.cancelled)
    words, lead = values.split(), None
    if score := _SCORE.match(count):
        lead = float(score[2]) * (1 if score[1].lower() == asking.colour else -1)
    listed = {asking.move(move): float(value) for move, value in zip(words[::2], words[1::2], strict=True)}
    # The list is rounded, and lacks the pass and the moves that only fill liberties.
    listed[chosen] = max(listed.values(), default=0) + 0.01
    line = (asking.position.move_name(chosen),)
    return Result(action_values.with_floor(asking.position, listed, 0), None, lead, line, None, _dragons(asking))


def _dragons(asking: Asking) -> NDArray[np.float16] | None:
    """GNU Go's territory. It counts the stones of a dead group, or of a critical one that the mover can kill.

    `dragon_status` tells the same, but may say "unknown" once a move has been generated.
    """
    if not asking.client.knows("initial_influence"):
        return None
    command = "initial_influence"
    words = asking.ask(f"{command} {asking.colour} territory_value").split()
    if (for_white := _ownership(asking, [command, *words], command)) is None:
        return None
    stones = as_array(asking.position.stones)
    for colour, sign in ((WHITE, 1), (BLACK, -1)):
        for_white[(stones == colour) & (for_white == 0)] = sign
    return for_white if asking.colour == "w" else -for_white


def _chosen_move(asking: Asking) -> Result:
    if asking.client.knows("reg_genmove"):
        move = asking.ask(f"reg_genmove {asking.colour}")
    else:
        move = asking.ask(f"genmove {asking.colour}")
        asking.ask("clear_board")  # Or it might ponder for ever.
    chosen = asking.choice(move)
    return Result(action_values.from_choice(asking.position, chosen), line=(asking.position.move_name(chosen),))


def _prepare_kata(client: GtpClient, agent: Agent) -> None:
    """A search of just this size, which sees no history, no handicap and no symmetry."""
    if not client.knows("kata-set-param"):
        return
    parameters = {
        "maxVisits": max(2, agent.visits),
        "maxPlayouts": 1 << 40,
        "maxTime": 1e9,
        "searchFactorWhenWinning": 1,
        "futileVisitsThreshold": 0,
        "ponderingEnabled": "false",
        "delayMoveScale": 0,
        "ignorePreRootHistory": "true",
        "rootSymmetryPruning": "false",
        "analysisWideRootNoise": 0,
    } | ({"rootNumSymmetriesToSample": 8} if agent.symmetries else {})
    with suppress(Refused):  # Once it is stated, KataGo no longer raises it for what looks like a handicap.
        parameters["playoutDoublingAdvantage"] = client.ask("kata-get-param playoutDoublingAdvantage")
    for name, value in [*(agent.engine.options if agent.engine else ()), *parameters.items()]:
        with suppress(Refused):  # Older versions know fewer.
            client.ask(f"kata-set-param {name} {value}")


def _prepare_lz(client: GtpClient, agent: Agent) -> None:
    if client.knows("lz-setoption"):
        with suppress(Refused):
            client.ask(f"lz-setoption name visits value {max(1, agent.visits) + 1}")  # The root takes one.


RAW_NETWORK = Source(
    ("kata-raw-nn", "kata-set-rules", "set_position"), _raw_network, "its network's policy", prepare=_prepare_kata
)
_SEARCH = Source((), _lz_analysis, "the visits of its search", counts_visits=True, prepare=_prepare_kata)
SOURCES = (
    RAW_NETWORK,
    _SEARCH._replace(commands=SEARCH_COMMANDS, read=_kata_search),
    _SEARCH._replace(commands=("kata-analyze",), read=_kata_analysis),
    _SEARCH._replace(commands=("lz-analyze",), prepare=_prepare_lz),
    Source(("all_move_values", "reg_genmove"), _move_values, "its move values", "points", 4.0, one_core=True),
    Source(("genmove",), _chosen_move, "only the move that it picks", one_core=True),
)
