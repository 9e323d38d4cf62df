"""The main line of an SGF game. sgfmill reads the syntax; its game class has no rectangular boards."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise, takewhile
from pathlib import Path
from typing import TextIO

from sgfmill import sgf_grammar

from adapters.games.go.coordinates import move_names
from adapters.games.go.handicap import assumed_stones, lacks_stones
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import RULE_SETS, Rules
from adapters.games.go.sgf_tree import TOKEN
from adapters.games.go.sgf_values import read_komi, read_move, read_points, read_rules, read_size
from adapters.games.go.steps import Move, Setup
from adapters.records.formats import Heading, warn_once
from adapters.records.text import MAX_MOVES, check_limit, split_games, tokens
from adapters.support.files import WESTERN, encoding_named, errors_about, open_text
from explain.errors import InputError
from explain.position import Colour, opponent

_Node = dict[str, list[str]]

_EAST_ASIAN = ("gb18030", "cp932", "cp949", "cp950")
_GAME_START = re.compile(r"\(\s*+;\s*+(?:[A-Za-z]++\s*+\[|[;()])")
_STRAY_MOVE = re.compile(r";\s*+[BW]\[[a-z]{0,2}\]")
_SWALLOWED_PROPERTY = re.compile(r"(?<![A-Z])(?:[BW]|A[BEW]|HA|KM|PL|RU|SZ)\[[\w.,:+ -]{0,60}\Z")
_COLOURS: dict[str, Colour] = {"B": "black", "W": "white"}
_PLAYERS = _COLOURS | {"1": _COLOURS["B"], "2": _COLOURS["W"]}
_OTHER_GAMES = {"2": "Othello", "3": "chess", "4": "Gomoku or Renju", "6": "backgammon", "11": "Hex"}


def load_sgf(path: Path, *, komi: float, rules: Rules, is_scored: bool = True) -> GoHistory:
    """The first game of a file. The komi and rules apply where it states none."""
    with errors_about(path), open_text(path, encodings) as stream:
        text = next(split_sgf(stream), "")
        if (start := start_of_game(text)) is None:
            raise InputError("it holds no SGF record")
        return parse_sgf(text[start:], komi=komi, rules=rules, is_scored=is_scored)


def encodings(start: bytes) -> Sequence[str]:
    """Text must be decoded before it is parsed: in East Asian encodings, half a character can look like `]`."""
    if declared := re.search(rb"\bCA\s*\[([\w -]{1,40})\]", start):
        with suppress(InputError):
            if not (name := encoding_named(declared[1].decode())).startswith("utf"):
                return [name]
    return [*_EAST_ASIAN, "cp1251", *WESTERN]


def split_sgf(stream: TextIO) -> Iterator[str]:
    """The text of each game, with whatever follows it before the next."""
    return split_games(stream, _end_of_game)


def start_of_game(text: str) -> int | None:
    return found.start() if (found := _GAME_START.search(text)) else None


def parse_sgf(text: str, *, komi: float | None = None, rules: Rules | None = None, is_scored: bool = True) -> GoHistory:
    nodes = _main_line(text)
    facts = {name: values[0] for node in reversed(nodes) for name, values in node.items() if values[0]}
    if (game := facts.get("GM", "1")) != "1":
        raise InputError(f"it is a record of {_OTHER_GAMES.get(game, 'another game')} (GM[{game:.20}]), not of Go")
    width, height = read_size(facts.get("SZ", "19"))
    handicap = int(facts["HA"]) if re.fullmatch("[0-9]{1,3}", facts.get("HA", "")) else 0
    steps, to_move = _steps(nodes, width, height)

    if lacks_stones(handicap, steps):
        steps.insert(0, assumed_stones(handicap, steps, width, height))
    if to_move is None:
        setups = [step for step in steps if isinstance(step, Setup)]
        only_handicap = sum(len(setup.black) for setup in setups) >= 2 and not any(setup.white for setup in setups)
        to_move = "white" if only_handicap else "black"
    if not is_scored:
        return GoHistory(width, height, steps=tuple(steps), to_move=to_move)
    stated, from_fox = read_rules(facts.get("RU", "")), "foxwq" in nodes[0].get("AP", [])
    old_komi = next((value for value in nodes[0].get("KO", []) if re.search("[0-9]", value)), None)  # From KOmi.
    if written := facts.get("KM", old_komi):
        komi = read_komi(written, from_fox=from_fox)
        if from_fox and not komi:  # Fox leaves the usual komi unsaid.
            komi = 0.5 if handicap else 7.5 if stated == RULE_SETS["chinese"] else 6.5
    elif komi is None:
        komi = 0.5 if handicap else 7.5
    if stated is None and "RU" in facts:
        assumed = "the current" if rules else "Tromp-Taylor"
        warn_once(f"The rules {facts['RU']!r:.40} are unknown, so {assumed} rules are used.")
    return GoHistory(width, height, komi, stated or rules or Rules(), tuple(steps), to_move)


def handicap_notices(text: str) -> Iterator[str]:
    if not re.search(r"H[a-z]*A[a-z]*\s*\[\s*0*[2-9]", text):
        return
    history = parse_sgf(text, is_scored=False)
    if len(history.steps) > len(_steps(_main_line(text), history.width, history.height)[0]):
        stones, names = history.steps[0], move_names(history.width, history.height)
        assert isinstance(stones, Setup)
        points = ", ".join(names[point] for point in stones.black)
        yield f"the record does not say where its handicap stones stand, so they are assumed to be on {points}"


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
                    "if the bracket is there, save the file as UTF-8 or name its encoding with --encoding"
                )
        if "PL" in node and not moves:
            to_move = _PLAYERS.get(node["PL"][0][:1].upper(), to_move)
    return steps, to_move


def heading(text: str) -> Heading:
    try:
        root = sgf_grammar.parse_sgf_game(text.encode(errors="replace")).sequence[0]
    except ValueError:  # The reader of the moves forgives more.
        root = {}
    found = (sgf_grammar.simpletext_value(root.get(name, [b""])[0]) for name in ("PB", "PW", "RE"))
    return Heading(*(value.decode().strip() or None for value in found))
