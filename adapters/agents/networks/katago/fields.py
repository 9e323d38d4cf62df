"""The fields of a KataGo network file: words, and arrays that are either words or raw floats."""

import math
import re

import numpy as np

from adapters.agents.networks.layers import Floats, finite
from adapters.agents.networks.model_file import Content, check_parts, damaged

_CHUNK = 1 << 16
_MAX_WORD = 256
_BINARY = b"@BIN@"
_SPACE = re.compile(rb"\s*")
_WORD = re.compile(rb"\S+")


class Fields:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._buffer = b""
        self._at = 0
        self._arrays = 0

    def word(self) -> str:
        self._advance()
        match = _WORD.match(self._buffer, self._at, self._at + _MAX_WORD)
        if match is None:
            raise EOFError
        self._at = match.end()
        if self._at == len(self._buffer):
            raise EOFError  # A whole file ends with a newline.
        return match[0].decode(errors="replace")

    def integer(self) -> int:
        word = self.word()
        if not word.isdecimal():
            raise damaged(f"found {word[:20]!r} in place of a whole number")
        return int(word)

    def integers(self, count: int) -> list[int]:
        return [self.integer() for _ in range(count)]

    def decimal(self) -> float:
        return float(finite(_parse([self.word().encode()]))[0])

    def array(self, *shape: int) -> Floats:
        count = math.prod(shape)
        if count == 0:
            raise damaged("a layer has no weights")
        self._arrays += 1
        check_parts(self._arrays)
        self._content.require_room(4 * count - len(self._buffer))
        self._advance()
        values = self._raw_floats(count) if self._buffer.startswith(_BINARY, self._at) else self._text_floats(count)
        return finite(values).reshape(shape)

    def end(self) -> None:
        """Reads to the end, which is also where gzip verifies its checksum."""
        self._advance()
        if self._at < len(self._buffer):
            raise damaged("there is more after the last layer")

    def _advance(self) -> None:
        """Moves to the next field, and has its first word whole in the buffer."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._at = space.end()
            if len(self._buffer) - self._at > _MAX_WORD or not (more := self._content.read(_CHUNK)):
                return
            self._buffer, self._at = self._buffer[self._at :] + more, 0

    def _raw_floats(self, count: int) -> Floats:
        start = self._at + len(_BINARY)
        data = self._buffer[start : start + 4 * count]
        self._at = start + len(data)
        data += self._content.read(4 * count - len(data))
        if len(data) < 4 * count:
            raise EOFError
        return np.frombuffer(data, "<f4")

    def _text_floats(self, count: int) -> Floats:
        pieces = []
        while count:
            self._advance()
            words = self._buffer[self._at :].split(None, count)
            if len(words) > 1:
                # The last part is what follows the array, or else a word that the buffer may have cut short.
                self._at = self._buffer.rindex(words.pop())
            else:
                words = [self.word().encode()]
            pieces.append(_parse(words))
            count -= len(words)
        return np.concatenate(pieces)


def _parse(words: list[bytes]) -> Floats:
    try:
        with np.errstate(over="ignore"):
            return np.array([float(word) for word in words], np.float32)
    except ValueError:
        raise damaged("found something else in place of a number") from None
