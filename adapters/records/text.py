"""Cuts the text of a file into games and tokens, within the limits."""

import re
from collections.abc import Callable, Iterator
from typing import TextIO

from explain.errors import InputError

# Each limit is for one game. A file may hold any number of games.
MAX_CHARACTERS = 8_000_000
MAX_TOKENS = 500_000
MAX_MOVES = 20_000
MAX_NESTING = 20_000
"""Some servers open a new variation for every move."""


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"a game has more than {limit:,} {unit}, which is the limit")


def split_games(stream: TextIO, end_of_game: Callable[[str, int], int]) -> Iterator[str]:
    """Cuts a stream of any length into games. `end_of_game` gets text and the index at which a game starts."""
    text, start = "", 0
    while True:
        if len(text) - start <= MAX_CHARACTERS and (more := stream.read(MAX_CHARACTERS + 1)):
            text, start = text[start:] + more, 0
        if start == len(text):
            return
        end = end_of_game(text, start)
        check_limit(end - start, MAX_CHARACTERS, "characters")
        yield text[start:end]
        start = end


def tokens(pattern: re.Pattern[str], text: str, start: int = 0) -> Iterator[tuple[re.Match[str], int]]:
    """Each match, with the number of round brackets that are open after it."""
    depth = 0
    for count, match in enumerate(pattern.finditer(text, start), 1):
        depth += (match[0] == "(") - (match[0] == ")")
        check_limit(count, MAX_TOKENS, "moves, comments and other items")
        check_limit(depth, MAX_NESTING, "variations inside one another")
        yield match, depth
