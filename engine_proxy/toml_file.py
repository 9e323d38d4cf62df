"""Reads a TOML file into a dataclass, with errors that say how to mend it."""

import difflib
import re
import tomllib
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from adapters.record_file import WESTERN, errors_about, open_text
from explain.errors import InputError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Table = dict[str, Any]
Shape = TypeVar("Shape", bound="DataclassInstance")

MAX_CHARACTERS = 1_000_000
_BACKSLASH_ADVICE = "in double quotes a backslash starts an escape, so put a Windows path in single quotes: 'C:\\go'"


def read_toml(path: Path, shape: type[Shape], prepare: Callable[[Table], Table]) -> Shape:
    with errors_about(path):
        with open_text(path, lambda _: WESTERN) as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"it has more than {MAX_CHARACTERS:,} characters, which is the limit")
        try:
            values = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            escape = re.search("Unescaped|hex value|Unicode scalar", str(error))
            raise InputError(f"{error}; {_BACKSLASH_ADVICE}" if escape else f"it is not TOML: {error}") from error
        _refuse_control_characters(values)
        return convert_table(prepare(values), shape)


def convert_table(values: Table, shape: type[Shape]) -> Shape:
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
