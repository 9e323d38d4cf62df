"""Positions as FENs, whatever the game: as people paste them, and in files."""

import re
from collections.abc import Iterator
from typing import TextIO

from adapters.records.text import MAX_CHARACTERS, check_limit

_WRAPPING = re.compile("[\"'`\u2018\u2019\u201c\u201d\ufeff\u200b]")
_PREFIX = re.compile(r"\A\s*(?:position\s+)?(?:fen:?\s+)?", re.IGNORECASE)


def bare(text: str) -> str:
    return " ".join(_PREFIX.sub("", _WRAPPING.sub("", text)).split())


def split_lines(stream: TextIO) -> Iterator[str]:
    """Every line that may be meant as a position. Titles and comments are not."""
    while line := stream.readline(MAX_CHARACTERS + 1):
        check_limit(len(line), MAX_CHARACTERS, "characters")
        if line.count("/") >= 4 and not line.lstrip().startswith(("#", "%", ";", "//")):
            yield line
