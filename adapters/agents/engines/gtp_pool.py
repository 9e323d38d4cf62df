"""Values Go moves by asking further processes of a GTP engine."""

from collections.abc import Callable

from adapters.agents.agent import Agent
from adapters.agents.engines.channel import Channel
from adapters.agents.engines.gtp_board import board_commands, size_command, with_black_to_move
from adapters.agents.engines.gtp_client import GtpClient, Refused
from adapters.agents.engines.gtp_sources import RAW_NETWORK, SOURCES, Query
from adapters.agents.engines.pool import SLOW_SECONDS, EnginePool
from adapters.games.go.history import GoHistory
from adapters.games.go.position import GoPosition
from explain.driver import never
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Evaluator, Failure, Request, Result
from explain.explanation import EvaluatorInfo


def open_gtp_pool(agent: Agent) -> Evaluator:
    """Raises EvaluatorError unless the engine starts and offers some way to choose a move."""
    return EnginePool(lambda: GtpWorker(agent), agent.processes)


class GtpWorker:
    info: EvaluatorInfo
    searches = False
    one_core = True

    def __init__(self, agent: Agent) -> None:
        assert agent.engine
        self._agent = agent
        self._channel = Channel(agent.engine)
        self._client = GtpClient(self._channel)
        self._size: str | None = None
        self._reports_for_opponent: bool | None = None

    def start(self) -> None:
        client, agent = self._client, self._agent
        self._channel.forbid_idling()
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
        position = request.position
        if not isinstance(position, GoPosition):
            return Failure(f"{self._client.name} does not play {position.game}")
        try:
            if not self._is_katago:
                return self._value(position, cancelled)
            result = self._value(with_black_to_move(position), cancelled)
            if self._source.counts_visits and self._speaks_for_white(position):
                assert result.win is not None
                return result._replace(win=1 - result.win, lead=result.lead and -result.lead)
            return result
        except (Refused, InputError) as error:
            return Failure(str(error))
        except (ValueError, LookupError):
            return Failure(f"{self._client.name} gave an unreadable reply to {self._source.commands[0]}")

    def memory(self) -> int:
        return self._channel.memory()

    def close(self) -> None:
        self._channel.close()

    def _value(self, position: GoPosition, cancelled: Callable[[], bool]) -> Result:
        client = self._client
        commands = board_commands(position, client.commands)
        if (size := size_command(position, client.commands)) != self._size:
            self._size = None
            client.ask(size, cancelled)
            self._size = size
        # What an engine remembers of one position would colour its view of the next.
        forget = ["clear_cache"] if client.knows("clear_cache") and self._source is not RAW_NETWORK else []
        client.ask_all([*commands, *forget], cancelled)
        return self._source.read(Query(client, position, self._agent, cancelled))

    def _speaks_for_white(self, position: GoPosition) -> bool:
        """KataGo's config may fix the point of view, and no command tells. A game that Black cannot lose does."""
        if self._reports_for_opponent is None:
            won = self._value(GoHistory(*position.terms.grid, komi=-40.5).position(), never)
            self._reports_for_opponent = won.win is not None and won.win < 0.5
        return self._reports_for_opponent
