"""The commands that the proxy answers itself. Each runs while the client's later commands wait."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from adapters.games.go.history import GoHistory
from engine_proxy.fronts.gtp import gogui, lizzieyzy, sabaki
from engine_proxy.fronts.gtp.conversation import Conversation
from engine_proxy.fronts.gtp.follower import GtpFollower
from engine_proxy.fronts.gtp.info import Outlook
from engine_proxy.fronts.gtp.lines import Command, reply, reply_start
from engine_proxy.fronts.gtp.mirror import ANALYSIS_COMMANDS
from engine_proxy.fronts.query import Query, describe_overlay, parse_query
from engine_proxy.fronts.relay.failure import reason_for
from engine_proxy.fronts.relay.streams import Client, decoded, encoded
from engine_proxy.fronts.session import Session
from engine_proxy.fronts.subject import Situation
from engine_proxy.render.text import caption, headline, plain, reasons, text_lines
from engine_proxy.service.log import as_json
from explain.errors import ExplainError
from explain.explanation import Explanation


class OwnCommand:
    def __init__(
        self,
        session: Session,
        client: Client,
        talk: Conversation,
        follower: GtpFollower,
        command: Command,
        interrupted: threading.Event,
    ) -> None:
        self._session, self._client, self._talk, self._follower = session, client, talk, follower
        self._command, self._interrupted = command, interrupted
        self._has_started = False
        self._warnings: list[str] = []

    def answer(self, handler: Callable[["OwnCommand"], list[str]]) -> None:
        try:
            lines, accepted = handler(self), True
        except Exception as error:
            lines, accepted = [plain(reason_for(error))], False
        if self._has_started:
            self._client.write(encoded([*(lines[1:] if accepted else [f"Failed: {lines[0]}"]), ""]))
        else:
            self._client.write(reply(self._command, lines, accepted=accepted))

    def explain(self) -> list[str]:
        self._talk.ask([])  # Even a refusal must wait for the replies before it.
        query = parse_query(self._command.arguments)
        if query.switch:
            self._session.switch_overlay(query)
            if self._session.overlay:
                with suppress(ExplainError):
                    self._session.warm_up(self._talk.situation())
            return [f"Saliency is {describe_overlay(self._session.overlay)}."]
        situation = self._talk.situation()
        if query.json:
            record = self._explanation(query, situation).to_record()
            return [as_json(record | ({"warnings": self._warnings} if self._warnings else {}))]
        if query.gfx:
            return gogui.graphics(self._explanation(query, situation, self._draw_live))
        if self._follower.gui.name == "gogui":
            explanation = self._explanation(query, situation, self._draw_live)
            self._draw_live(explanation)
            time.sleep(gogui.SHELL_SECONDS)
            return self._text(explanation)
        # Sabaki draws the reply to any command with an argument. Lizzie would store it as the engine's analysis.
        if self._follower.gui.name == "sabaki" or (query.colour and not self._follower.gui.is_a_lizzie):
            return self._for_sabaki(query, situation)
        return self._text(self._explanation(query, situation))

    def list_analyze_commands(self) -> list[str]:
        return gogui.analyze_commands(self._engines_own(), self._talk.commands())

    def accept(self) -> list[str]:
        return self._engines_own()

    def comment(self) -> list[str]:
        """For gomill's ringmaster, which writes it into the SGF file. The engine's own comment comes first."""
        own, situation = self._engines_own(), self._talk.situation()
        found = self._explanation(Query(None if situation.decision else "last"), situation)
        return [*filter(None, own), *headline(found), *reasons(found)]

    def knows_analysis(self) -> list[str]:
        listed = self._talk.commands()
        self._talk.ask([])
        return [str("lz-analyze" in listed or listed.isdisjoint(ANALYSIS_COMMANDS)).lower()]

    def raw_network(self) -> list[str]:
        (real,) = self._talk.ask([self._command])
        if not real.accepted:
            raise ExplainError(" ".join(real.lines))
        return lizzieyzy.raw_network_reply(self._heat(self._talk.situation()), real.lines)

    def heatmap(self) -> list[str]:
        situation = self._talk.situation()
        history, explanation = situation.history, self._heat(situation)
        outlook = self._outlook(situation, history.to_move, self._follower.is_behind)
        return lizzieyzy.heatmap_reply(explanation, history.width, history.height, outlook)

    def _heat(self, situation: Situation[GoHistory]) -> Explanation | None:
        """None if it fails or the client has already moved on: the GUI then draws an empty map."""
        if self._follower.is_behind():
            return None
        try:
            job = self._session.job(self._session.overlay or Query("next"), situation, budget=lizzieyzy.BUDGET_SECONDS)
            explanation, _ = self._session.explain(job, self._talk.mirror.game_number, self._follower.is_behind)
        except ExplainError as error:
            self._client.tell(str(error))
            return None
        for text in caption(explanation):
            self._client.tell(text)
        return None if self._follower.is_behind() else explanation

    def _for_sabaki(self, query: Query, situation: Situation[GoHistory]) -> list[str]:
        """Maps are drawn as they come, after the first line of the text. The reasons come last, where they are seen."""
        arguments, is_over = self._command.arguments, self._interrupted.is_set
        outlook = self._outlook(situation, sabaki.perspective(arguments), is_over) if arguments else None

        def draw(explanation: Explanation) -> None:
            if outlook and not is_over():  # Or Sabaki would save the winrate on the node that it has moved to.
                start = b"" if self._has_started else reply_start(self._command, headline(explanation)[:1])
                self._has_started = True
                self._client.write(start + encoded([sabaki.heat_line(explanation, outlook, decimal=False)]))

        draw(explanation := self._explanation(query, situation, draw))
        first, *notes = headline(explanation)
        return [first, *sabaki.console_lines([*notes, *self._warned(), *reasons(explanation)])]

    def _outlook(self, situation: Situation[GoHistory], colour: str, stopped: Callable[[], bool]) -> Outlook:
        """Of the board as it stands, whichever move is explained: from the engine's analysis, if there is any."""
        history = situation.history
        analysed = cast(GoHistory, situation.analysis.history) if situation.analysis else None
        if analysed and history.same_board(analysed):
            outlook, side = Outlook.read(decoded(self._talk.mirror.analysis_line)), analysed.to_move
        else:
            outlook, side = Outlook.of(self._session.opinion(history, stopped)), history.to_move
        return outlook if side == colour else outlook.reversed()

    def _explanation(
        self, query: Query, situation: Situation[GoHistory], on_partial: Callable[[Explanation], None] | None = None
    ) -> Explanation:
        job = self._session.job(query, situation)
        explanation, self._warnings = self._session.explain(
            job, self._talk.mirror.game_number, self._interrupted.is_set, on_partial
        )
        return explanation

    def _text(self, explanation: Explanation) -> list[str]:
        return [*text_lines(explanation), *self._warned()]

    def _warned(self) -> list[str]:
        return [f"Warning: {plain(text)}" for text in self._warnings]

    def _draw_live(self, explanation: Explanation) -> None:
        self._client.write_error(gogui.live_graphics(explanation))

    def _engines_own(self) -> list[str]:
        """The engine's reply to the same command, if it knows it."""
        known = self._command.name in self._talk.commands()
        asked = self._talk.ask([self._command] if known else [])
        return [line for exchange in asked if exchange.accepted for line in exchange.lines]


ADDED_COMMANDS: dict[str, Callable[[OwnCommand], list[str]]] = {
    "explain": OwnCommand.explain,
    "gogui-analyze_commands": OwnCommand.list_analyze_commands,
    "gogui-interrupt": OwnCommand.accept,
    "gomill-explain_last_move": OwnCommand.comment,
}
