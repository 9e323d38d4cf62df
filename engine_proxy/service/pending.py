"""An explanation that is owed: a line of a log that holds all that is needed to make it later."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple, Self

from adapters.agents.agent import Agent
from adapters.games.chess.history import ChessHistory
from adapters.games.go.history import GoHistory, Move, Setup
from adapters.games.go.rules import Rules
from adapters.records.history import History
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.subject import Subject
from explain.errors import InputError
from explain.explanation import FORMAT


class Pending(NamedTuple):
    game_id: str
    agent: Agent
    settings: Settings
    subject: Subject

    @property
    def id(self) -> str:
        asked = [self.game_id, _write_history(self.subject.history), self.subject.move, self.settings.method]
        return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:16]

    def to_record(self) -> dict[str, Any]:
        """Holds the moves and not the board, since replaying them would load NumPy and Numba into a proxy."""
        history, engine, seconds = self.subject.history, self.agent.engine, self.settings.seconds
        assert engine
        located = replace(
            self.settings,
            engine=engine.words,
            folder=str(engine.folder),
            model=str(self.agent.model) if self.agent.model else None,
            seconds=None if seconds == math.inf else seconds,
            log=None,
        )
        return {
            "id": self.id,
            "game_id": self.game_id,
            "ply": history.ply,
            "format": FORMAT,
            "game": history.game,
            "move": self.subject.move,
            "chosen_by": self.subject.chosen_by,
            "method": self.settings.method,
            "complete": False,
            "pending": {"history": _write_history(history), "settings": asdict(located), "options": engine.options},
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The agent is the engine command that the line names. Explaining may run it, so the log must be trusted."""
        import msgspec  # A proxy only writes these lines.

        try:
            owed = record["pending"]
            history = _HISTORY_READERS[record["game"]](owed["history"])
            settings = msgspec.convert(owed["settings"], Settings)
            options = msgspec.convert(owed["options"], tuple[tuple[str, str], ...])
            game_id, subject = record["game_id"], Subject(history, record["move"], record["chosen_by"])
        except (KeyError, TypeError, msgspec.ValidationError) as error:
            raise InputError(f"the pending record {record.get('id')} is damaged: {error}") from error
        agent = locate_agent(settings, history.game)
        return cls(game_id, with_options(agent, options), settings, subject)


def with_options(agent: Agent, options: tuple[tuple[str, str], ...]) -> Agent:
    return replace(agent, engine=replace(agent.engine, options=options)) if agent.engine else agent


def _write_history(history: History) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if hasattr(value, "_asdict"):
            return value._asdict()
        return [plain(item) for item in value] if isinstance(value, tuple) else value

    return {name: plain(value) for name, value in vars(history).items()}


def _read_go(values: dict[str, Any]) -> History:
    steps = (Move(**s) if "colour" in s else Setup(**{k: tuple(v) for k, v in s.items()}) for s in values["steps"])
    rules = Rules(**values["rules"])
    return GoHistory(values["width"], values["height"], values["komi"], rules, tuple(steps), values["to_move"])


def _read_chess(values: dict[str, Any]) -> History:
    return ChessHistory(values["fen"], tuple(values["moves"]), values["chess960"])


_HISTORY_READERS: dict[str, Callable[[dict[str, Any]], History]] = {"go": _read_go, "chess": _read_chess}
