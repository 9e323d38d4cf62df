"""Tygem's GIB and WBaduk's NGF, which pysgf turns into SGF."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

import pysgf  # type: ignore[import-untyped]

from adapters.games.go.history import GoHistory
from adapters.games.go.sgf import parse_sgf
from adapters.records.text import MAX_CHARACTERS, MAX_MOVES, check_limit
from explain.errors import InputError


def whole_file(stream: TextIO) -> Iterator[str]:
    """These formats hold one game."""
    text = stream.read(MAX_CHARACTERS + 1)
    check_limit(len(text), MAX_CHARACTERS, "characters")
    check_limit(max(text.count("\n"), text.count("\r")), MAX_MOVES, "lines")
    yield text


def parse_gib(text: str) -> GoHistory:
    history = parse_sgf(as_sgf(text, "gib"))
    if "\\GE" not in text:
        raise InputError(f"the GIB record is cut off after move {history.ply}")
    if not re.search(r"^ *+INI(\s+\d+){3}", text, re.MULTILINE):
        raise InputError("the GIB record lacks the INI line that states the handicap")
    return history


def parse_ngf(text: str) -> GoHistory:
    text = _with_new_header(text)
    root = _root(text, "ngf")
    # With a header that it cannot read, pysgf names no player and assumes an even game on 19x19.
    stated = re.match(r"(?:.*\n){11}\s*([0-9]{1,9})\s", text.strip())
    if not stated or root.get_property("PB") is None:
        raise InputError("the NGF header is damaged: it must be 12 lines, with the board size on the second")
    history = parse_sgf(root.sgf())
    if history.ply < int(stated[1]):
        raise InputError(f"the NGF record is cut off after move {history.ply} of {stated[1]}")
    return history


def as_sgf(text: str, extension: str) -> str:
    return str(_root(text, extension).sgf())


def _with_new_header(text: str) -> str:
    """Old NGF files mark each line of the header with GI, and have them in another order."""
    lines = text.strip().split("\n")
    if not (len(lines) > 11 and all(line.startswith("GI") for line in lines[:11])):
        return text
    title, white, black, site, result, date, size, handicap, unknown, komi, moves = (line[2:] for line in lines[:11])
    date = "".join(part.zfill(2) for part in re.findall("[0-9]+", date)[:3])
    header = [title or "?", size, white, black, site, handicap, unknown, komi, date, "", result, moves]
    return "\n".join([*header, *lines[11:]])


def _ngf_result(words: str) -> str | None:
    """Such as "White wins by 3.5 points!", of which pysgf keeps only the winner."""
    if not (told := re.search(r"(black|white)\s+(win|los)(.*)", words.lower())):
        return None
    winner = "B" if (told[1] == "black") == (told[2] == "win") else "W"
    how = re.search(r"resign|time|forfeit|[0-9]+(?:[.,][0-9]+)?", told[3])
    return f"{winner}+{(how[0][0].upper() if how[0].isalpha() else how[0].replace(',', '.')) if how else ''}"


def _root(text: str, extension: str) -> Any:
    text = re.sub("\r\n?", "\n", text).removeprefix("\ufeff")
    text = _with_new_header(text) if extension == "ngf" else text
    try:
        root = pysgf.GoGame.from_string(text, extension).root
    except (pysgf.ParseError, ValueError, IndexError) as error:
        raise InputError(f"the {extension.upper()} record is damaged: {error!s:.200}") from error
    root.set_property("RU", "Japanese")  # Both servers count territory. Their Korean rules are the same to an engine.
    if root.get_property("KM") is None:  # pysgf leaves out a komi of 0, and in GIB that of a game without a result.
        tenths = re.search("GONGJE[:=](-?[0-9]{1,4})", text)
        usual = 0.5 if extension == "ngf" or root.get_property("HA") else 6.5
        root.set_property("KM", int(tenths[1]) / 10 if tenths else usual)
    if extension == "gib":
        _restore_passes(root, text)
    elif result := _ngf_result("".join(text.strip().split("\n")[10:11])):
        root.set_property("RE", result)
    return root


def _restore_passes(root: Any, text: str) -> None:
    """pysgf reads the lines of stones, but not those of passes."""
    node, mover = root, "W" if root.get_property("HA") else "B"
    for line in text.split("\n"):
        if line.strip().startswith("STO"):
            node = node.children[0]
        elif line.strip().startswith("SKI"):
            later, node.children = node.children, []
            node = pysgf.GoNode(parent=node, properties={mover: ""})
            node.children = later
        else:
            continue
        mover = "W" if "B" in node.properties else "B"
