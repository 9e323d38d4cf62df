"""Finds what earlier notes have added to an SGF game, so that new ones replace it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from string import ascii_lowercase

from adapters.games.go.coordinates import move_index
from adapters.games.go.history import GoHistory
from adapters.games.go.sgf_tree import STAMP, Branch, Node
from adapters.records.markup import FIRST_RELEASE_HEADLINE, Splice, fingerprint, without
from explain.errors import InputError

_FIRST_RELEASE = re.compile(rf"(?:\r?\n){{0,2}}{FIRST_RELEASE_HEADLINE}(?:\r?\n[^\r\n]+)+")
_SCORE = re.compile(r"\[[a-z]{2}:[0-9]{2,3}!?\]")


def removals(places: list[tuple[Node, Node | None]], history: GoHistory) -> Iterator[Splice]:
    """Each place is the node of a position, and that of the move from it."""
    kinds: dict[Node, set[str]] = defaultdict(set)
    for home, played in places:
        kinds[home] |= {"board", "line"}
        if played:
            kinds[played] |= {"move", "sequel"}
    for node, replaced in kinds.items():
        yield from _from_node(node, replaced, history)
        for branch in node.branch.children[1:] if node is node.branch.nodes[-1] else ():
            stamps = [value[0] for each in branch.nodes[:1] for value in each.values.get(STAMP, [])]
            if not branch.children and any(f"[{kind} {line_fingerprint(branch)}]" in stamps for kind in replaced):
                yield Splice(branch.start, branch.end)


def line_fingerprint(branch: Branch) -> str:
    """Whatever order another program gives to the properties."""
    properties = (pair for node in branch.nodes for pair in sorted(node.values.items()) if pair[0] != STAMP)
    text = " ".join(name + value[0] for name, values in properties for value in values)
    return fingerprint(text.replace("[tt]", "[]"))


def _from_node(node: Node, kinds: set[str], history: GoHistory) -> Iterator[Splice]:
    own = comment = node.values["C"][0][0][1:-1] if "C" in node.values else ""
    ours: set[str] = set()
    for value in node.values.get(STAMP, []):
        kind, words, *items = [*value[0][1:-1].split(), "", ""]
        if kind in kinds:
            comment = without(comment, words)
            ours |= {STAMP.lower() + value[0][1:-1], *items}
    if "board" in kinds and (old := _FIRST_RELEASE.search(comment)):
        comment = _FIRST_RELEASE.sub("", comment)
        ours |= {f"lb{value[0][1:-1]}" for value in node.values.get("LB", []) if _SCORE.fullmatch(value[0])}
        for name, move in (("tr", old["move"]), ("sq", old["versus"] or "")):
            with suppress(InputError):
                ours.add(name + sgf_point(move, history))
    if comment != own and comment.strip():
        yield Splice(*node.values["C"][0].span(), f"[{comment}]")
    elif comment != own:
        ours.add(f"c{own}")
    for name, values in node.values.items():
        unwanted = [value for value in values if name.lower() + value[0][1:-1] in ours]
        yield from (Splice(*value.span()) for value in unwanted)
        if len(unwanted) == len(values):
            yield Splice(*node.names[name].span())


def sgf_point(move: str, history: GoHistory) -> str:
    y, x = divmod(move_index(move, history.width, history.height), history.width)
    return "" if y == history.height else ascii_lowercase[x] + ascii_lowercase[y]
