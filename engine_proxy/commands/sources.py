"""The game files that a command line names."""

import glob
import os
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

from adapters.games.game import all_games
from adapters.records.formats import Line
from engine_proxy.config.locate import find_program
from explain.errors import InputError


def line(text: str) -> Line:
    return "longest" if text == "longest" else int(text)


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("game files").add_argument
    add("--encoding", metavar="NAME", help="such as gbk, shift-jis or cp1251, if names come out garbled")
    add("--line", type=line, metavar="N|longest", help="which way through an SGF game's branches (default: the first)")
    add("--no-scid", dest="scid", action="store_false", help="leave Scid's heat map tags out of a .pgn")


def game_files(words: list[str]) -> list[str]:
    """Windows' shells expand neither `*.sgf` nor `~`."""
    files = []
    for word in words:
        pattern = glob.escape(os.path.expanduser(word)).replace("[*]", "*").replace("[?]", "?")  # noqa: PTH111
        files += [word] if os.path.lexists(word) or "\0" in word else sorted(glob.glob(pattern)) or [word]  # noqa: PTH207
    if program := next(filter(_is_program, files), None):
        raise InputError(f"{program} is a program, not a game file; put an engine's command last, after --")
    return files


def _is_program(word: str) -> bool:
    """On some disks every file counts as executable, so one that is there must also begin like a program."""
    if Path(word).suffix.lower() in {kind.suffix for game in all_games() for kind in game.formats}:
        return False
    with suppress(InputError, OSError, ValueError, RuntimeError):
        if not Path(word).exists():
            return bool(find_program(word, Path()))
        with find_program(str(Path(word).absolute()), Path()).open("rb") as file:
            return file.read(4).startswith((b"\x7fELF", b"MZ", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"@"))
    return False
