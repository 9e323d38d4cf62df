"""Where the nodes and branches of an SGF game stand in its text, which sgfmill does not tell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from adapters.records.text import tokens

TOKEN = re.compile(r"\[(?:[^\\\]]++|\\.)*+\]?|[();]|[A-Za-z]++", re.DOTALL)
STAMP = "PROXY"
"""The property that lists what we have added to a node."""


@dataclass(eq=False)
class Node:
    start: int
    end: int
    branch: "Branch"
    names: dict[str, re.Match[str]] = field(default_factory=dict)
    values: dict[str, list[re.Match[str]]] = field(default_factory=dict)
    """With their brackets."""

    @property
    def mover(self) -> str | None:
        return next((name for name in "BW" if name in self.values), None)


@dataclass(eq=False)
class Branch:
    """All between two round brackets, and those too."""

    start: int
    parent: "Branch | None"
    end: int = 0
    nodes: list[Node] = field(default_factory=list)
    children: list["Branch"] = field(default_factory=list)

    def main_line(self) -> Iterator[Node]:
        branch = self
        yield from branch.nodes
        while branch.children:
            branch = branch.children[0]
            yield from branch.nodes


def tree_of(text: str) -> Branch:
    """The text begins with a game that is known to be sound."""
    root = branch = Branch(text.index("("), None)
    name = ""
    for token, depth in tokens(TOKEN, text, root.start):
        if token[0] == "(" and depth > 1:
            branch.children.append(branch := Branch(token.start(), branch))
        elif token[0] == ")":
            branch.end = token.end()
            if branch.parent is None:
                break
            branch = branch.parent
        elif token[0] == ";":
            branch.nodes.append(Node(*token.span(), branch))
        elif token[0].isalpha() and branch.nodes:
            name = re.sub("[a-z]", "", token[0])  # Old files spell names out, as in AddBlack.
            branch.nodes[-1].names.setdefault(name, token)
        elif token[0] != "(" and branch.nodes:
            branch.nodes[-1].values.setdefault(name, []).append(token)
            branch.nodes[-1].end = token.end()
    return root
