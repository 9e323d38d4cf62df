"""The options that the proxy adds, for GUIs that cannot send a command.

No name or default holds a keyword of the `option` line, since clients split the line at those wherever they stand.
"""

from engine_proxy.config.settings import Settings
from explain.methods import method_names

BUTTON = "Explain"
EVERY_MOVE = "Explain Every Move"
METHOD = "Explain Method"
LOG = "Explain Log"
LIVE_PAGE = "Explain Live Page"
EMPTY = "<empty>"

_BY_LOWER_CASE = {name.lower(): name for name in (BUTTON, EVERY_MOVE, METHOD, LOG, LIVE_PAGE)}


def declarations(settings: Settings, greeting: str = "uci") -> list[str]:
    methods = " ".join(f"var {name}" for name in method_names())
    kinds = {
        BUTTON: "button",
        EVERY_MOVE: f"check default {str(settings.every_move).lower()}",
        METHOD: f"combo default {settings.method} {methods}",
        LOG: f"string default {EMPTY}",
        LIVE_PAGE: f"check default {str(settings.view).lower()}",
    }
    if greeting == "ucci":
        return [f"option {name.replace(' ', '_')} type {kind}" for name, kind in kinds.items()]
    return [f"option name {name} type {kind}" for name, kind in kinds.items()]


def own_option(name: str) -> str | None:
    return _BY_LOWER_CASE.get(name.lower().replace("_", " "))
