"""An explanation that is owed: a line of a log that holds all that is needed to make it later."""

import math
from dataclasses import asdict, replace
from typing import Any, NamedTuple, Self

from adapters.agents.agent import Agent
from adapters.games.game import game_named
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings
from engine_proxy.service.ids import digest
from engine_proxy.service.subject import Subject
from explain.errors import InputError
from explain.explanation import FORMAT


class Pending(NamedTuple):
    game_id: str
    agent: Agent
    settings: Settings
    subject: Subject

    @property
    def id(self) -> str:
        asked = [self.game_id, self.subject.history.stored(), self.subject.move, self.settings.method]
        return digest(*asked)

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
            "pending": {"history": history.stored(), "settings": asdict(located), "options": engine.options},
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The agent is the engine command that the line names. Explaining may run it, so the log must be trusted."""
        import msgspec  # A proxy only writes these lines.

        try:
            owed = record["pending"]
            history = game_named(record["game"]).start.from_stored(owed["history"])
            settings = msgspec.convert(owed["settings"], Settings)
            options = msgspec.convert(owed["options"], tuple[tuple[str, str], ...])
            game_id, subject = record["game_id"], Subject(history, record["move"], record["chosen_by"])
        except (KeyError, TypeError, InputError, msgspec.ValidationError) as error:
            raise InputError(f"the pending record {record.get('id')} is damaged: {error}") from error
        agent = locate_agent(settings, history.game)
        return cls(game_id, agent.with_options(options), settings, subject)
