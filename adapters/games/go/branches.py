"""The lines of an SGF game. After an undo, some programs leave the dead end first, and go on in a later branch."""

from collections.abc import Iterator

from adapters.games.go.sgf import parse_sgf
from adapters.games.go.sgf_tree import STAMP, Branch, tree_of
from adapters.records.formats import Line
from adapters.records.markup import Splice, spliced
from explain.errors import InputError


def notices(text: str) -> Iterator[str]:
    if text.count("(") > 2:
        lengths = [moves for _, moves in _ends(text)]
        if max(lengths) > lengths[0]:
            yield (
                f"its main line ends at move {lengths[0]}, but line {lengths.index(max(lengths)) + 1} of "
                f"{len(lengths)} goes on to move {max(lengths)}; to follow that one, give --line longest"
            )


def with_main_line(text: str, line: Line) -> str:
    """Moves each branch on the way to the front of its fellows."""
    if not tree_of(text).end:
        parse_sgf(text)  # It names the damage.
    ends = list(_ends(text))
    if line != "longest" and not 1 <= line <= len(ends):
        raise InputError(f"there is no line {line}: the game has {len(ends)}")
    branch = max(ends, key=lambda end: end[1])[0] if line == "longest" else ends[line - 1][0]
    while branch.parent:  # The inner ones first, which leaves the outer ones where they were.
        if branch is not (first := branch.parent.children[0]):
            moved = Splice(first.start, first.start, text[branch.start : branch.end])
            text = spliced(text, [moved, Splice(branch.start, branch.end)])
        branch = branch.parent
    return text


def _ends(text: str) -> Iterator[tuple[Branch, int]]:
    """The last branch of each line, and the line's moves. Variations that we have added are no lines of the game."""
    waiting = [(tree_of(text), 0)]
    while waiting:
        branch, moves = waiting.pop()
        moves += sum(bool(node.mover) for node in branch.nodes)
        children = branch.children[:1] + [child for child in branch.children[1:] if not _is_ours(child)]
        waiting += [(child, moves) for child in reversed(children)]
        if not children:
            yield branch, moves


def _is_ours(branch: Branch) -> bool:
    stamps = (value[0] for node in branch.nodes[:1] for value in node.values.get(STAMP, []))
    return any(stamp.startswith(("[line", "[sequel")) for stamp in stamps)
