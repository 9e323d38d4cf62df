"""Tells the GUIs apart. None gives its name, but each greets an engine in its own way."""

from engine_proxy.fronts.gtp.lines import Command
from engine_proxy.fronts.query import COLOURS

_GREETINGS: dict[tuple[tuple[str, str], ...], str] = {
    (("1", "name"), ("2", "version"), ("3", "boardsize")): "lizzie",
    (("", "name"), ("", "version"), ("", "list_commands")): "lizzieyzy",
    (("", "name"), ("", "version"), ("", "protocol_version")): "sabaki",
}
_GREETING_LENGTH = 3


class Gui:
    def __init__(self, setting: str) -> None:
        self.name = None if setting == "auto" else setting
        self._greeting: list[tuple[str, str]] = []

    def hear(self, command: Command) -> None:
        if len(self._greeting) < _GREETING_LENGTH:
            self._greeting.append((command.id, command.name))
            self.name = self.name or _GREETINGS.get(tuple(self._greeting))
        if command.name == "gogui-analyze_commands":
            self.name = self.name or "gogui"

    @property
    def is_a_lizzie(self) -> bool:
        return self.name in ("lizzie", "lizzieyzy")

    def draws_visits(self, analysis: Command) -> bool:
        """Whether the map must replace the analysis, as in Sabaki, which always names a colour first."""
        names_colour = bool(analysis.arguments) and analysis.arguments[0].lower() in COLOURS
        return self.name == "sabaki" or (names_colour and not self.is_a_lizzie)
