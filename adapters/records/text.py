"""What all record formats share: bytes into text, a file into games, and the limits."""

import codecs
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from explain.errors import InputError

# Each limit is for one game. A file may hold any number of games.
MAX_CHARACTERS = 8_000_000
MAX_TOKENS = 500_000
MAX_MOVES = 20_000
MAX_NESTING = 20_000
"""Some servers open a new variation for every move."""

UNICODE = ("utf_8", "utf_16", "utf_32")
WESTERN = ("cp1252", "latin_1")
_SAMPLE_BYTES = 1 << 18
_NON_ASCII = bytes(range(128, 256))


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"a game has more than {limit:,} {unit}, which is the limit")


@contextmanager
def errors_about(subject: object) -> Iterator[None]:
    """Puts the name of the file or game before any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from error
    except FileNotFoundError as error:
        raise InputError(f"{subject}: no such file") from error
    except OSError as error:
        raise InputError(f"{subject}: {error.strerror or error}") from error


@contextmanager
def open_text(path: Path, encodings: Callable[[bytes], Sequence[str]]) -> Iterator[TextIO]:
    """Opens a file in the best of the encodings that its format allows, given its first bytes."""
    if "\0" in str(path):
        raise InputError("no such file")
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
        if len(sample) == _SAMPLE_BYTES and not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            sample = sample.rstrip(_NON_ASCII)  # The cut may have split a character.
        allowed = [*UNICODE, *encodings(sample)]
        # No threshold: only the ASCII syntax matters, so names that come out garbled are no reason to refuse a file.
        match = charset_normalizer.from_bytes(sample, cp_isolation=allowed, threshold=math.inf).best()
        if match is None:
            raise InputError(f"it is not text in any of these encodings: {', '.join(allowed)}")
        file.seek(0)
        encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            yield text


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
