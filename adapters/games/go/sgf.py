"""The main line of an SGF game. sgfmill reads the syntax; its game class has no rectangular boards."""

import codecs
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, pairwise, takewhile
from pathlib import Path
from typing import TextIO

from sgfmill import sgf_grammar

from adapters.games.go.history import GoHistory
from adapters.games.go.rules import Rules
from adapters.games.go.sgf_tree import TOKEN
from adapters.games.go.sgf_values import read_komi, read_move, read_points, read_rules, read_size
from adapters.games.go.steps import Move, Setup
from adapters.records.formats import Heading
from adapters.records.text import MAX_MOVES, check_limit, split_games, tokens
from adapters.support.files import WESTERN, errors_about, open_text
from explain.errors import InputError
from explain.position import Colour, opponent

_Node = dict[str, list[str]]

_EAST_ASIAN = ("gb18030", "cp932", "cp949", "cp950")
# Programs declare the narrow standard, and write its common extension.
_EXTENSIONS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
_GAME_START = re.compile(r"\(\s*+;\s*+(?:[A-Za-z]++\s*+\[|[;()])")
_STRAY_MOVE = re.compile(r";\s*+[BW]\[[a-z]{0,2}\]")
_SWALLOWED_PROPERTY = re.compile(r"(?<![A-Z])(?:[BW]|A[BEW]|HA|KM|PL|RU|SZ)\[[\w.,:+ -]{0,60}\Z")
_COLOURS: dict[str, Colour] = {"B": "black", "W": "white"}
_PLAYERS = _COLOURS | {"1": _COLOURS["B"], "2": _COLOURS["W"]}
_OTHER_GAMES = {"2": "Othello", "3": "chess", "4": "Gomoku or Renju", "6": "backgammon", "11": "Hex"}


def load_sgf(path: Path, *, komi: float, rules: Rules) -> GoHistory:
    """The first game of a file. The komi and rules apply where it states none."""
    with errors_about(path), open_text(path, encodings) as stream:
        for text in split_sgf(stream):
            return parse_sgf(text, komi=komi, rules=rules)
        raise InputError("it holds no SGF record")


def encodings(start: bytes) -> Sequence[str]:
    """Text must be decoded before it is parsed: in East Asian encodings, half a character can look like `]`."""
    if declared := re.search(rb"\bCA\s*\[([\w -]{1,40})\]", start):
        with suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            if not name.startswith(("utf", "ascii")) and "(;".encode(name) == b"(;":
                return [_EXTENSIONS.get(name, name)]
    return [*_EAST_ASIAN, *WESTERN]


def split_sgf(stream: TextIO) -> Iterator[str]:
    """The text of each game, with whatever follows it before the next."""
    for text in split_games(stream, _end_of_game):
        if start := _GAME_START.search(text):
            yield text[start.start() :]


def parse_sgf(text: str, *, komi: float | None = None, rules: Rules | None = None) -> GoHistory:
    nodes = _main_line(text)
    facts = {name: values[0] for node in reversed(nodes) for name, values in node.items() if values[0]}
    if (game := facts.get("GM", "1")) != "1":
        raise InputError(f"it is a record of {_OTHER_GAMES.get(game, 'another game')} (GM[{game:.20}]), not of Go")
    width, height = read_size(facts.get("SZ", "19"))
    handicap = int(facts["HA"]) if re.fullmatch("[0-9]{1,3}", facts.get("HA", "")) else 0
    steps, to_move = _steps(nodes, width, height)

    first = steps[0] if steps else None
    if handicap >= 2 and (first is None or (isinstance(first, Move) and first.colour == "white")):
        steps.insert(0, _fixed_handicap(handicap, width, height))
    if to_move is None:
        setups = [step for step in steps if isinstance(step, Setup)]
        only_handicap = sum(len(setup.black) for setup in setups) >= 2 and not any(setup.white for setup in setups)
        to_move = "white" if only_handicap else "black"
    if "KM" in facts:
        komi = read_komi(facts["KM"], from_fox="foxwq" in nodes[0].get("AP", []))
    elif komi is None:
        komi = 0.5 if handicap else 7.5
    stated = read_rules(facts.get("RU", ""))
    if stated is None and "RU" in facts:
        assumed = "the current" if rules else "Tromp-Taylor"
        _warn_once(f"The rules {facts['RU']!r:.40} are unknown, so {assumed} rules are used.")
    return GoHistory(width, height, komi, stated or rules or Rules(), tuple(steps), to_move)


@lru_cache
def _warn_once(text: str) -> None:
    logging.getLogger(__name__).warning(text)


def _end_of_game(text: str, start: int) -> int:
    following = _GAME_START.search(text, _end_of_tree(text, start))
    return following.start() if following else len(text)


def _end_of_tree(text: str, start: int) -> int:
    if opening := _GAME_START.search(text, start):
        for token, depth in tokens(TOKEN, text, opening.start()):
            if depth == 0:
                return token.end()
    return len(text)


def _main_line(text: str) -> list[_Node]:
    # sgfmill takes only ASCII spaces between items, and text pasted from a page has others.
    data = re.sub("[\u00a0\u3000]", " ", text).encode(errors="replace")
    try:
        tree = sgf_grammar.parse_sgf_game(data)
    except ValueError as error:
        raise InputError(f"the SGF is cut off or damaged after move {_readable_moves(data)}: {error}") from error
    if _STRAY_MOVE.search(text, _end_of_tree(text, 0)):
        raise InputError(f"a stray bracket closes the game after move {_readable_moves(data)}, and more moves follow")
    return [
        {name: [value.decode().strip() for value in values] for name, values in node.items()}
        for node in sgf_grammar.main_sequence_iter(tree)
    ]


def _readable_moves(data: bytes) -> int:
    main_line = takewhile(lambda item: item != ("D", b")"), sgf_grammar.tokenise(data)[0])
    return sum(item in (("I", b"B"), ("I", b"W")) and kind == "V" for item, (kind, _) in pairwise(main_line))


def _steps(nodes: list[_Node], width: int, height: int) -> tuple[list[Move | Setup], Colour | None]:
    """The moves and set-ups, and whose turn it is after them if the record shows that."""
    steps: list[Move | Setup] = []
    to_move: Colour | None = None
    number = 1
    for node in nodes:
        moves = [(colour, value) for name, colour in _COLOURS.items() for value in node.get(name, [])]
        with errors_about(f"move {number}"):
            setup = Setup(*(read_points(node.get(name, []), width, height) for name in ("AB", "AW", "AE")))
            if any(setup):
                steps.append(setup)
            if len(moves) > 1:
                raise InputError("two moves share one node; a semicolon is missing")
            for colour, value in moves:
                steps.append(Move(colour, read_move(value, width, height)))
                to_move = opponent(colour)
        check_limit(len(steps), MAX_MOVES, "moves")
        number += len(moves)
        for value in chain.from_iterable(node.values()):
            if hidden := _SWALLOWED_PROPERTY.search(value):
                raise InputError(
                    f"a value before move {number} lacks its closing bracket and hides {hidden[0]}]; "
                    "if the bracket is there, save the file as UTF-8 or name its encoding in CA"
                )
        if "PL" in node and not moves:
            to_move = _PLAYERS.get(node["PL"][0][:1].upper(), to_move)
    return steps, to_move


def _fixed_handicap(stones: int, width: int, height: int) -> Setup:
    """Old records give only the number, and mean the star points."""
    from pysgf import GoNode  # type: ignore[import-untyped]

    if stones > (9 if width % 2 and height % 2 and min(width, height) >= 9 else 4) or min(width, height) < 7:
        raise InputError(f"the record has a handicap of {stones}, but does not say where the stones stand")
    root = GoNode(properties={"SZ": f"{width}:{height}"})
    root.place_handicap_stones(stones)
    return Setup(black=read_points(root.get_list_property("AB"), width, height))


def heading(text: str) -> Heading:
    try:
        root = sgf_grammar.parse_sgf_game(text.encode(errors="replace")).sequence[0]
    except ValueError:  # The reader of the moves forgives more.
        root = {}
    found = (sgf_grammar.simpletext_value(root.get(name, [b""])[0]) for name in ("PB", "PW", "RE"))
    return Heading(*(value.decode().strip() or None for value in found))
