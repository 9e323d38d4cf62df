"""Which options a process gets that only evaluates."""

import re
from collections.abc import Iterable, Mapping

from adapters.agents.engines.uci.lines import Declaration

SMALL_HASH = 2
"""In megabytes. It is cleared before each search, which takes longer the larger it is."""
FIXED_OPTIONS: dict[str, str | int] = {
    "Threads": 1,
    "Number of Threads": 1,
    "Hash": SMALL_HASH,
    "Ponder": "false",
    "OwnBook": "false",
    "UCI_ShowWDL": "true",
}

_NOT_MIRRORED = re.compile(
    "|".join(
        [
            r"thread|hash|cache|numa|\bcores\b|\bcpus\b",  # Resources
            r"ponder|multipv|chess960|showwdl|^protocol$|opponent",  # Set for each search, or about the GUI
            r"\blog|log ?file|log$|debug|learn|experience",  # Files that several processes would write at once
            r"book|time|overhead|slow mover|search depth",  # Ways round the search, or round its limit
            r"skill|strength|elo\b|random|noise|variety|^temp",  # Play that is made weaker by chance
        ]
    )
)


def mirrored_options(chosen: Iterable[tuple[str, str]], declared: Mapping[str, Declaration]) -> dict[str, str]:
    """Those of the user's options that bear on how the engine judges a position."""
    return {
        option.name: value
        for name, value in chosen
        if (option := declared.get(name.lower()) or declared.get(name.lower().replace("_", " ")))  # As UCCI writes it.
        and option.kind != "button"
        and not _NOT_MIRRORED.search(option.name.lower())
    }
