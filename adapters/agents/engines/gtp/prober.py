"""Values Go moves by asking further processes of a GTP engine."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from adapters.agents.agent import Agent
from adapters.agents.engines.gtp.board import board_commands, size_command, with_black_to_move
from adapters.agents.engines.gtp.client import GtpClient, Refused
from adapters.agents.engines.gtp.sources import (
    RAW_NETWORK,
    SEARCH_COMMANDS,
    SOURCES,
    Asking,
    best_among,
    reports_for_opponent,
)
from adapters.agents.engines.pool import SLOW_SECONDS, Prober
from adapters.agents.search.analyst import VISITS
from adapters.games.game import game_named
from adapters.games.go.history import GoHistory
from adapters.games.go.position import GoPosition
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Failure, Request, Result
from explain.explanation import EvaluatorInfo
from explain.root import others


class GtpProber(Prober):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._client = GtpClient(self.channel)
        self._size: str | None = None
        self._reports_for_opponent: bool | None = None

    def start(self) -> None:
        client, agent = self._client, self.agent
        self.channel.forbid_idling()
        try:
            client.handshake()
        except EvaluatorError as error:
            raise EvaluatorError(f"{error}; does its command start it in GTP mode?") from error
        wanted = [source for source in SOURCES if agent.values != "search" or source is not RAW_NETWORK]
        if not (source := next((source for source in wanted if client.knows(*source.commands)), None)):
            raise EvaluatorError(f"{client.name} lists no command that values or chooses a move")
        source.prepare(client, agent)
        self._source, self.one_core = source, source.one_core
        self._is_katago = client.knows("kata-set-rules")
        # Only a komi can show whose point of view its searches take.
        self._has_komi = cast(GoHistory, game_named(agent.game).start).is_scored
        self.can_judge = self._is_katago and self._has_komi and client.knows(*SEARCH_COMMANDS)
        settings = {
            "reason": f"{source.commands[0]} gives {source.gives}",
            "values": "policy" if source is RAW_NETWORK else "search",
            "command": source.commands[0],
            "default_seconds": SLOW_SECONDS,
            **({"visits": agent.visits} if source.counts_visits else {}),
            **({"symmetries": True} if agent.symmetries and source.commands[0].startswith("kata") else {}),
            **({} if self._is_katago else {"rules": "the engine's own"}),
        }
        name = " ".join(f"{client.name} {client.version}".split())[:100]
        self.info = EvaluatorInfo("engine", name, unit=source.unit, temperature=source.temperature, settings=settings)

    def answer(self, request: Request, cancelled: Callable[[], bool]) -> Result | Failure:
        position = cast(GoPosition, request.position)
        if position.ending:
            return Failure(position.ending.reason)
        if position.game != self.agent.game:
            return Failure(f"{self._client.name} does not play {position.game}")
        try:
            if not self._is_katago:
                return self._value(position, request, cancelled)
            result = self._value(with_black_to_move(position), request, cancelled)
            if (self._source.counts_visits or request.top) and self._has_komi and self._speaks_for_white():
                assert result.win is not None
                ownership = None if result.ownership is None else -result.ownership
                return result._replace(win=1 - result.win, lead=result.lead and -result.lead, ownership=ownership)
            return result
        except (Refused, InputError) as error:
            return Failure(str(error))
        except (ValueError, LookupError):
            return Failure(f"{self._client.name} gave an unreadable reply to {self._source.commands[0]}")

    def _value(self, position: GoPosition, request: Request, cancelled: Callable[[], bool]) -> Result:
        client = self._client
        commands = board_commands(position, client.commands)
        if (size := size_command(position, client.commands)) != self._size:
            self._size = None
            client.ask(size, cancelled)
            self._size = size
        # What an engine remembers of one position would colour its view of the next.
        forget = ["clear_cache"] if client.knows("clear_cache") and self._source is not RAW_NETWORK else []
        client.ask_all([*commands, *forget], cancelled)
        if request.top:
            agent = replace(self.agent, visits=round(VISITS * request.effort))
            return best_among(Asking(client, position, agent, cancelled), request.moves or others(position, None))
        return self._source.read(Asking(client, position, self.agent, cancelled))

    def _speaks_for_white(self) -> bool:
        if self._reports_for_opponent is None:
            self._reports_for_opponent = reports_for_opponent(self._client, "black")
        return self._reports_for_opponent
