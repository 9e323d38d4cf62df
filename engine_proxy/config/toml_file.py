"""Reads a TOML file into a dataclass, with errors that say how to mend it."""

import difflib
import locale
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from adapters.support.files import WESTERN, encoding_named, errors_about, open_text
from explain.errors import InputError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Values = dict[str, Any]
Shape = TypeVar("Shape", bound="DataclassInstance")

MAX_CHARACTERS = 100_000
_DEEP_KEY = r"""(\.[ \t]*+([\w-]++|"(\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){100}"""
"""tomllib's memory grows with the square of a key's depth."""
_TOO_DEEP = "its lists or tables are nested too deeply"
_BACKSLASH_ADVICE = "in double quotes a backslash starts an escape, so put a Windows path in single quotes: 'C:\\go'"
_ADVICE = {
    r'"[^"]*\\': _BACKSLASH_ADVICE,
    "[\u2018\u2019\u201c\u201d]": "write plain quotes, not curly ones",
    r"\A[^=]*=[\s\[]*+(?!true|false)[A-Za-z/.~]": "put text in quotes, and a Windows path in single ones",
}


def read_toml(path: Path, shape: type[Shape], prepare: Callable[[Values], Values]) -> Shape:
    with errors_about(path):
        # What Notepad calls ANSI is the machine's own code page.
        own = encoding_named(locale.getencoding())
        with open_text(path, lambda _: WESTERN if own == "utf_8" else [own]) as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"it has more than {MAX_CHARACTERS:,} characters, which is the limit")
        if re.search(_DEEP_KEY, text):
            raise InputError(_TOO_DEEP)
        return convert_table(prepare(_parse(text)), shape)


def anchored(values: Values, folder: Path, *names: str) -> Values:
    """Makes the paths of these names start from the folder."""
    paths = {name: values[name] for name in names if isinstance(values.get(name), str)}
    # Unlike Path.expanduser, this leaves a name such as ~net.bin alone.
    return values | {name: str(folder / os.path.expanduser(path)) for name, path in paths.items()}  # noqa: PTH111


def _parse(text: str) -> Values:
    try:
        values = tomllib.loads(text)
        _refuse_control_characters(values)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.rstrip().split("\n")[: int(place[1]) if place else None][-1]
        advice = "".join(f"; {advice}" for mark, advice in _ADVICE.items() if re.search(mark, line))
        raise InputError(f"it is not TOML: {error}{advice}") from error
    return values


def convert_table(values: Values, shape: type[Shape]) -> Shape:
    names = [item.name for item in fields(shape)]
    for key in values:
        if key not in names:
            (nearest,) = difflib.get_close_matches(key.lower(), names, n=1, cutoff=0)
            raise InputError(f"unknown setting {key!r}; the nearest is {nearest!r}")
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`").replace(" | null", "")) from error


def _refuse_control_characters(value: object) -> None:
    """A path such as "C:\\bin\\new" is valid TOML, but holds a backspace and a line break."""
    if isinstance(value, str) and re.search("[\0-\x1f]", value):
        raise InputError(f"{value!r} holds a control character; {_BACKSLASH_ADVICE}")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_control_characters(item)
