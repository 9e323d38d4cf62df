"""The options that the proxy adds, for GUIs that cannot send a command.

No name or default holds a keyword of the `option` line, since clients split the line at those wherever they stand.
"""

from engine_proxy.config.settings import Settings
from explain.methods import METHODS

BUTTON = "Explain"
EVERY_MOVE = "Explain Every Move"
METHOD = "Explain Method"
LOG = "Explain Log"
LIVE_PAGE = "Explain Live Page"
EMPTY = "<empty>"

_BY_LOWER_CASE = {name.lower(): name for name in (BUTTON, EVERY_MOVE, METHOD, LOG, LIVE_PAGE)}


def declarations(settings: Settings) -> list[str]:
    methods = " ".join(f"var {name}" for name in METHODS)
    return [
        f"option name {BUTTON} type button",
        f"option name {EVERY_MOVE} type check default {str(settings.every_move).lower()}",
        f"option name {METHOD} type combo default {settings.method} {methods}",
        f"option name {LOG} type string default {EMPTY}",
        f"option name {LIVE_PAGE} type check default {str(settings.view).lower()}",
    ]


def own_option(name: str) -> str | None:
    return _BY_LOWER_CASE.get(name.lower())
