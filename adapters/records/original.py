"""A game's own bytes. The encoding may be a wrong guess, so a copy never depends on it."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from adapters.support.files import guess_encoding

_KEEP = "engine_proxy.keep"
_ESCAPE = 0xDC00
_ONE_TO_ONE = {"cp932": "shift_jis", "cp950": "gb18030"}
"""Each of these has two spellings for some characters. Its stand-in has one, and pairs bytes in the same way."""
_PAIRED_IN_SHIFT_JIS = {*range(0x81, 0xA0), *range(0xE0, 0xFD)}


def exact_codec(encoding: str) -> tuple[str, str]:
    """An encoding and an error handler that show a file's syntax, and give every byte back."""
    is_wide = encoding.startswith(("utf_16", "utf_32"))
    return _ONE_TO_ONE.get(encoding, encoding), "replace" if is_wide else _KEEP


def _keep(error: UnicodeError) -> tuple[str | bytes, int]:
    """As `surrogateescape`, which cannot keep the second half of a character if that looks like ASCII."""
    if isinstance(error, UnicodeDecodeError):
        is_pair = error.encoding == "shift_jis" and error.object[error.start] in _PAIRED_IN_SHIFT_JIS
        kept = error.object[error.start : error.start + 1 + is_pair]
        return "".join(chr(_ESCAPE + byte) for byte in kept), error.start + len(kept)
    assert isinstance(error, UnicodeEncodeError)
    escaped = (ord(letter) - _ESCAPE for letter in error.object[error.start : error.end])
    return bytes(byte if 0 <= byte < 256 else ord("?") for byte in escaped), error.end


codecs.register_error(_KEEP, _keep)


@dataclass(frozen=True)
class Original:
    data: bytes
    encodings: Sequence[str] = ("utf_8",)
    """Those that it may be in, if it is not UTF-8."""
    is_certain: bool = False
    preface: bytes = b""
    """What stands before a file's first game, such as a title."""

    @cached_property
    def encoding(self) -> str:
        """For each game anew, since collections are pasted together from anywhere."""
        is_settled = self.is_certain or (self.data.isascii() and len(self.encodings) == 1)
        return self.encodings[0] if is_settled else guess_encoding(self.data, self.encodings)

    @property
    def is_disguised(self) -> bool:
        """Whether `exact` shows other letters than those that were meant."""
        return self.encoding in _ONE_TO_ONE

    def readable(self) -> str:
        text = self.data.decode(self.encoding, "replace").removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def exact(self, addition: str | None = None) -> str:
        """The game, or words to be added to it, as the text that `saved` takes."""
        data = self.data if addition is None else addition.encode(self.encoding, "replace")
        return data.decode(*exact_codec(self.encoding))

    def saved(self, text: str) -> bytes:
        return self.preface + text.encode(*exact_codec(self.encoding))
