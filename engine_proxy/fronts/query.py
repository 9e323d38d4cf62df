"""The arguments of the `explain` command, which are the same in both protocols."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from explain.errors import InputError
from explain.methods import check_method

USAGE = "explain [b|w] [last|next|MOVE] [versus MOVE] [method NAME] [json], or explain on [last], or explain off"
COLOURS: dict[str, Literal["black", "white"]] = {"b": "black", "black": "black", "w": "white", "white": "white"}


class Query(NamedTuple):
    target: str | None = None
    """`last`, `next` or a move."""
    colour: str | None = None
    versus: str | None = None
    method: str | None = None
    json: bool = False
    gfx: bool = False
    """The form that GoGui draws."""
    switch: str | None = None
    """`on` or `off`."""


def describe_overlay(overlay: Query | None) -> str:
    return f"on: analysis now shows why the {overlay.target} move is played" if overlay else "off"


def parse_query(words: Sequence[str]) -> Query:
    found: dict[str, Any] = {}
    remaining = iter(words)
    for word in remaining:
        keyword = word.lower()
        value: str | bool | None
        if keyword in ("versus", "method"):
            field, value = keyword, next(remaining, None)
            if value is None:
                raise InputError(f"{keyword} needs a word after it; usage: {USAGE}")
        elif keyword in ("json", "gfx"):
            field, value = keyword, True
        elif keyword in ("on", "off"):
            field, value = "switch", keyword
        elif keyword in COLOURS:
            field, value = "colour", COLOURS[keyword]
        else:
            field, value = "target", keyword if keyword in ("last", "next") else word
        if field in found:
            raise InputError(f"did not expect {word[:40]!r}; usage: {USAGE}")
        found[field] = value
    switch_has_more = found.keys() - {"switch", "target", "method"} or found.get("target") not in (None, "last", "next")
    if "switch" in found and switch_has_more:
        raise InputError(f"explain {found['switch']} takes only last or next, and a method; usage: {USAGE}")
    if "method" in found:
        found["method"] = found["method"].lower()
        check_method(found["method"])
    return Query(**found)
