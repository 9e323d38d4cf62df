"""Adds labels and comments to an SGF game."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase

from sgfmill.sgf_grammar import escape_text

from adapters.games.go.coordinates import PASS, move_index
from adapters.games.go.sgf import TOKEN, parse_sgf
from adapters.games.go.sgf_values import read_points
from adapters.records.markup import Note, Splice, spliced
from adapters.records.text import tokens
from explain.errors import InputError

_MARKERS = ("LB", "CR", "TR", "SQ", "MA")


@dataclass
class _Node:
    end: int
    values: dict[str, list[re.Match[str]]] = field(default_factory=dict)


def annotate_sgf(text: str, notes: Mapping[int, Note]) -> str:
    """A note goes on the node before its move. The result declares UTF-8, and must be saved so."""
    history, nodes = parse_sgf(text), list(_main_line(text))
    before_moves = [nodes[max(i - 1, 0)] for i, node in enumerate(nodes) if {"B", "W"} & node.values.keys()]
    homes = [*before_moves, nodes[-1]]
    if len(homes) > 1 and homes[0] is homes[1]:
        # The root holds a move, so no node shows the position before it: give the move a node of its own.
        return annotate_sgf(_with_bare_root(text, nodes[0]), notes)
    splices = [Splice(*value.span(), "[UTF-8]") for value in nodes[0].values.get("CA", [])]
    splices = splices or [Splice(text.index(";") + 1, text.index(";") + 1, "CA[UTF-8]")]
    additions = []
    for ply, note in notes.items():
        additions += _additions(homes[ply], note, history.width, history.height)
    return spliced(text, splices + additions).rstrip() + "\n"


def _main_line(text: str) -> Iterator[_Node]:
    node, name = None, ""
    for token, _ in tokens(TOKEN, text):
        if token[0] in ";)":
            if node:
                yield node
            if token[0] == ")":
                return
            node = _Node(token.end())
        elif token[0].isalpha():
            name = re.sub("[a-z]", "", token[0])  # Old files spell names out, as in AddBlack.
        elif node and token[0] != "(":
            node.values.setdefault(name, []).append(token)
            node.end = token.end()


def _with_bare_root(text: str, root: _Node) -> str:
    name = "B" if "B" in root.values else "W"
    value = root.values[name][0]
    start = len(re.sub(r"[A-Za-z]+\s*\Z", "", text[: value.start()]))
    return spliced(text, [Splice(start, value.end(), ""), Splice(root.end, root.end, f";{name}{value[0]}")])


def _additions(node: _Node, note: Note, width: int, height: int) -> list[Splice]:
    taken = _marked_points(node, width, height)
    wanted = [("TR", note.move, ""), ("SQ", note.versus, ""), *(("LB", m.point, f":{m.label}") for m in note.marks)]
    added: dict[str, str] = {}
    for name, point, label in wanted:
        # A point shows one marker, and the record's own comes first.
        if point and point != PASS and (index := move_index(point, width, height)) not in taken:
            taken.add(index)
            y, x = divmod(index, width)
            added[name] = f"{added.get(name, '')}[{ascii_lowercase[x]}{ascii_lowercase[y]}{label}]"

    # A node may hold each property only once.
    inside = [(node.values[name][-1].end(), values) for name, values in added.items() if name in node.values]
    after = [(node.end, name + values) for name, values in added.items() if name not in node.values]
    comment = escape_text("\n".join(note.sentences).encode()).decode()
    if "C" in node.values:
        inside.append((node.values["C"][0].end() - 1, f"\n\n{comment}"))
    else:
        after.append((node.end, f"C[{comment}]"))
    return [Splice(at, at, new) for at, new in inside + after]


def _marked_points(node: _Node, width: int, height: int) -> set[int]:
    points: set[int] = set()
    for name in _MARKERS:
        for value in node.values.get(name, []):
            try:
                points.update(read_points([value[0][1:3] if name == "LB" else value[0][1:-1]], width, height))
            except InputError:
                continue  # A marker off the board hides nothing.
    return points
