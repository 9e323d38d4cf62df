"""Adds labels, comments, judgements and variations to an SGF game."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import cycle, pairwise

from adapters.games.go.coordinates import PASS, move_index
from adapters.games.go.history import GoHistory
from adapters.games.go.sgf import parse_sgf
from adapters.games.go.sgf_tree import STAMP, Node, tree_of
from adapters.games.go.sgf_values import read_points
from adapters.games.go.unmarking import line_fingerprint, removals, sgf_point
from adapters.records.markup import Drawing, Note, Remark, Splice, fingerprint, spliced
from explain.errors import InputError

_MARKERS = ("LB", "CR", "TR", "SQ", "MA")
_JUDGEMENTS = {"!": ("TE", "1"), "?!": ("DO", ""), "?": ("BM", "1"), "??": ("BM", "2")}


def annotate_sgf(text: str, notes: Mapping[int, Note]) -> str:
    """Marks and their sentences go on the node before the move; its judgement goes on the move."""
    history = parse_sgf(text, is_scored=False)
    if (root := next(tree_of(text).main_line())).mover:
        text = _with_bare_root(text, root, root.mover)
    places = _places(text)
    text = spliced(text, removals([places[ply] for ply in notes], history))
    places, additions = _places(text), _Additions(history)
    for ply, note in sorted(notes.items()):
        additions.add(ply, note, *places[ply])
    return spliced(text, additions.splices()) + ("" if text.endswith(("\n", "\r")) else "\n")


def as_utf_8(text: str) -> str:
    root = next(tree_of(text).main_line())
    return text if "CA" in root.values else spliced(text, [Splice(root.start + 1, root.start + 1, "CA[UTF-8]")])


def _places(text: str) -> list[tuple[Node, Node | None]]:
    """For each position, the node that shows it and the node of the next move."""
    nodes = list(tree_of(text).main_line())
    return [*((before, node) for before, node in pairwise(nodes) if node.mover), (nodes[-1], None)]


def _with_bare_root(text: str, root: Node, mover: str) -> str:
    """Otherwise no node shows the position before the first move."""
    value = root.values[mover][0]
    moved = Splice(root.end, root.end, f";{mover}{value[0]}")
    return spliced(text, [Splice(root.names[mover].start(), value.end()), moved])


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("]", "\\]")


class _Additions:
    def __init__(self, history: GoHistory) -> None:
        self._history = history
        self._values: dict[Node, list[tuple[str, str]]] = defaultdict(list)
        self._comments: dict[Node, list[str]] = defaultdict(list)
        self._variations: dict[Node, dict[str, str]] = defaultdict(dict)
        """By their first move: the answer to one fault is often the better line for the next."""

    def add(self, ply: int, note: Note, home: Node, played: Node | None) -> None:
        told = note.sentences if note.drawing else note.summary
        self._tell(home, "board", told, list(self._markers(home, note.drawing)) if note.drawing else [])
        if not (played and played.mover):  # A variation here would become a part of the game.
            return
        for remark in note.remarks:
            if remark.line[0].lower() == self._history.move_at(ply).lower():
                self._judge(ply, remark, home, played)
            elif not remark.sentences:
                self._vary(home, "line", played.mover, remark.line, "This is better.")
            elif remark.line[1:]:
                self._vary(home, "line", played.mover, remark.line, remark.sentences[0])

    def splices(self) -> Iterator[Splice]:
        for node, pairs in self._values.items():
            added: dict[str, str] = defaultdict(str)
            for name, value in pairs:
                added[name] += f"[{value}]"
            comment = "\n\n".join(self._comments[node])
            if comment and "C" in node.values:
                end = node.values["C"][0].end() - 1
                yield Splice(end, end, f"\n\n{comment}")
            elif comment:
                added["C"] = f"[{comment}]"
            for name in sorted(added, key=lambda name: name not in node.values):  # A node holds each property once.
                at = node.values[name][-1].end() if name in node.values else node.end
                yield Splice(at, at, added[name] if name in node.values else name + added[name])
        for node in sorted(self._variations, key=lambda node: -node.start):  # Inner brackets close first.
            later, close = node.branch.nodes[node.branch.nodes.index(node) + 1 :], node.branch.end - 1
            if later:
                yield Splice(later[0].start, later[0].start, "(")
            yield Splice(close, close, (")" if later else "") + "".join(self._variations[node].values()))

    def _judge(self, ply: int, remark: Remark, home: Node, played: Node) -> None:
        if not remark.glyph:
            return
        is_judged = any(name in played.values for name in ("BM", "DO", "IT", "TE"))
        self._tell(played, "move", remark.sentences[:1], [] if is_judged else [_JUDGEMENTS[remark.glyph]])
        history, title = self._history, "What follows with best play."
        game = [history.move_at(each) for each in range(ply, min(ply + len(remark.line), history.ply))]
        if remark.glyph != "!" and list(remark.line) != game:
            if len(game) > 1:
                self._vary(played, "sequel", "W" if played.mover == "B" else "B", remark.line[1:], title)
            else:
                self._vary(home, "line", played.mover or "B", remark.line, title)

    def _tell(self, node: Node, kind: str, sentences: Sequence[str], values: list[tuple[str, str]]) -> None:
        words = _escaped("\n".join(sentences))
        if words or values:
            stamp = " ".join([kind, fingerprint(words), *(name.lower() + value for name, value in values)])
            self._values[node] += [*values, (STAMP, stamp)]
            self._comments[node] += [words] if words else []

    def _vary(self, node: Node, kind: str, mover: str, line: Sequence[str], title: str) -> None:
        colours, title = cycle("BW" if mover == "B" else "WB"), _escaped(title)
        first, *rest = (f";{next(colours)}[{sgf_point(move, self._history)}]" for move in line)
        stamp = line_fingerprint(tree_of(f"({first}C[{title}]{''.join(rest)})"))
        self._variations[node][first] = f"({first}C[{title}]{STAMP}[{kind} {stamp}]{''.join(rest)})"

    def _markers(self, node: Node, drawing: Drawing) -> Iterator[tuple[str, str]]:
        """A point shows one marker, and the record's own comes first."""
        width, height = self._history.width, self._history.height
        taken: set[int] = set()
        for name in _MARKERS:
            for value in node.values.get(name, []):
                with suppress(InputError):  # A marker off the board hides nothing.
                    taken.update(read_points([value[0][1:3] if name == "LB" else value[0][1:-1]], width, height))
        labels = (("LB", mark.point, f":{mark.label}") for mark in drawing.marks)
        for name, point, label in (("TR", drawing.move, ""), ("SQ", drawing.versus, ""), *labels):
            if point and point != PASS and (index := move_index(point, width, height)) not in taken:
                taken.add(index)
                yield name, sgf_point(point, self._history) + label
