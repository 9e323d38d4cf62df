"""What the proxy itself says to a UCI client."""

from engine_proxy.fronts.relay.streams import Client, encoded
from engine_proxy.fronts.uci import xboard
from engine_proxy.render.text import plain
from explain.explanation import Explanation


class Voice:
    def __init__(self, client: Client, gui: str) -> None:
        self._client, self._gui = client, gui

    @property
    def is_in_xboard(self) -> bool:
        return self._gui == "xboard" or (self._gui == "auto" and xboard.is_behind_polyglot())

    def highlight(self, explanation: Explanation) -> None:
        if self.is_in_xboard:
            self._client.write(encoded([xboard.highlight(explanation)]))

    def reply(self, lines: list[str]) -> None:
        self._client.write(reply_lines(lines))

    def reply_error(self, reason: str) -> None:
        self.reply([f"error {plain(reason)}"])


def reply_lines(lines: list[str]) -> bytes:
    return encoded([f"info string explain {line}" for line in [*lines, "done"]])
