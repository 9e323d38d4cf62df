"""Says what a move of Xiangqi does: the mate or the material that it leads to, its tactic, or else its purpose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import cast

from adapters.games.coach import Coach, Lesson, motifs_along
from adapters.games.wording import listed
from adapters.games.xiangqi import board
from adapters.games.xiangqi.board import KINDS, POINTS, WORTH, Move, is_side, man_words, side_name
from adapters.games.xiangqi.motifs import check_words, find_motifs, man, risk
from adapters.games.xiangqi.parts import check_parts
from adapters.games.xiangqi.position import XiangqiPosition
from adapters.games.xiangqi.state import MOVE_TABLE, State
from explain.analysis import FAULTS, Option
from explain.evaluation import Request
from explain.evidence import Assessment, Tactic

_SEEN_PLIES, _NAMED_PARTS, _SHORT_THREAT = 7, 3, 3
_BORNE_OUT = 0.4
"""The share of a gain that the engine's values must show, compared with the other move."""
_NUMBERS = ("two", "three", "four", "five")


class XiangqiCoach(Coach):
    def tell(self, lesson: Lesson) -> Assessment:
        position, analysis = cast(XiangqiPosition, lesson.position), lesson.analysis
        own, other = analysis.move, analysis.other
        if analysis.grade in FAULTS and other:
            story = list(_fault(position, own, other))
        else:
            story = list(_mate(position, own) if own.mate else _merits(lesson, position))
        if analysis.versus and analysis.versus is not other and (analysis.versus.mate or 0) < 0 <= (own.mate or 0):
            story += _mate(position, analysis.versus, "The other move")
        motifs = [*motifs_along(position, own.line), *_mating_motifs(position, own.line)]
        return {"story": story, "motifs": motifs}


def _end_of(position: State, line: Sequence[str]) -> State:
    return next((before.after(move) for before, move in reversed(list(position.along(line)))), position)


def _mating_motifs(position: State, line: Sequence[str]) -> Iterator[Tactic]:
    for part in check_parts(end) if (end := _end_of(position, line)).ending else ():
        text = f"mates, as {man_words(end.cells, part.point)} {part.text}"
        yield Tactic(name=part.name, points=[POINTS[part.point]], text=text, move=line[-1], ply=len(line) - 1)


def _mate(position: State, option: Option, subject: str = "It") -> Iterator[str]:
    assert option.mate
    line, end = position.line_words(option.line), _end_of(position, option.line)
    if option.mate < 0:
        yield f"{subject} {'leads to' if end.ending else 'allows'} mate: {line}."
    elif option.mate > 1:
        yield f"It mates in {option.mate}{': ' if end.ending else ', starting '}{line}."
    if not end.ending:
        return
    if end.checkers:
        start = "It is mate in 1," if option.mate == 1 else "The mate is given"
        yield f"{start} by {' and by '.join(check_words(end.cells, checker) for checker in end.checkers)}."
    else:
        start = "It is mate in 1:" if option.mate == 1 else "In the end"
        yield f"{start} {side_name(end.red)} is not in check but has no legal move, which loses."
    parts: dict[int, str] = {}
    for part in check_parts(end):
        if part.name != "screen":
            parts.setdefault(part.point, f"{man_words(end.cells, part.point)} {part.text}")
    if told := "; ".join(list(parts.values())[:_NAMED_PARTS]):
        yield f"{told[0].upper()}{told[1:]}."


def _spoils(position: State, line: Sequence[str]) -> tuple[float, str, int]:
    """The mover's gain where the line first comes to rest after a capture, in words too, and the plies up to there."""
    taken = {True: Counter[str](), False: Counter[str]()}
    steps = list(position.along(line))
    for ply, (before, move) in enumerate(steps[:_SEEN_PLIES], 1):
        after = before.after(move)
        if before.cells[move[1]] == ".":
            if not (before.checkers or after.checkers or ply <= 2):
                break
            continue
        taken[before.red == position.red][before.cells[move[1]].lower()] += 1
        goes_on = any(each.cells[goal] != "." or each.checkers for each, (_, goal) in steps[ply : ply + 1])
        is_retaken = any(each.cells[goal] != "." and goal == move[1] for each, (_, goal) in steps[ply + 1 : ply + 3])
        if not (goes_on or is_retaken or risk(after.cells, move[1])):
            won, lost = taken[True] - taken[False], taken[False] - taken[True]
            gain = sum(WORTH[kind] * (won[kind] - lost[kind]) for kind in KINDS)
            return gain, " for ".join(_men(men) for men in ((won, lost) if gain >= 0 else (lost, won)) if men), ply
    return 0.0, "", 0


def _men(men: Counter[str]) -> str:
    def words(kind: str) -> str:
        return (
            f"{_NUMBERS[men[kind] - 2]} {KINDS[kind]}s"
            if men[kind] > 1
            else f"{'an' if kind in 'ab' else 'a'} {KINDS[kind]}"
        )

    return listed([words(kind) for kind in sorted(men, key=lambda kind: -WORTH[kind])])


def _is_borne_out(gain: float, better: Option, worse: Option | None) -> bool:
    return worse is None or better.lead is None or worse.lead is None or better.lead - worse.lead >= _BORNE_OUT * gain


def _fault(position: XiangqiPosition, own: Option, better: Option) -> Iterator[str]:
    if (own.mate or 0) < 0:
        yield from _mate(position, own)
        return
    if (better.mate or 0) > 0:
        yield f"The mate is {position.line_words(better.line)}."
        return
    gain, words, plies = _spoils(position, own.line)
    if gain <= -1 and _is_borne_out(-gain, better, own):
        yield f"It loses {words}: {position.line_words(own.line[:plies])}."
    for after, reply in list(position.along(own.line))[1:2]:
        for motif in find_motifs(after, reply)[:1]:
            yield f"The reply {after.line_words(own.line[1:2])} {motif.text}."
    missed, words, plies = _spoils(position, better.line)
    if missed >= max(1, gain + 1) and _is_borne_out(missed, better, own):
        yield f"It misses {position.line_words(better.line[:plies])}, which wins {words}."
    elif gain > -1:
        shared = list(_deeds(position, own))
        for deed in [deed for deed in _deeds(position, better) if deed not in shared][:1]:
            yield f"{position.line_words(better.line[:1])} instead {deed}."


def _deeds(position: XiangqiPosition, option: Option) -> Iterator[str]:
    move = MOVE_TABLE[position.parse_move(option.line[0])]
    yield from (motif.text for motif in find_motifs(position, move))
    if position.cells[move[1]] != ".":
        yield f"takes {man(position.cells, move[1])}"
    yield from _purposes(position, move)


def _merits(lesson: Lesson, position: XiangqiPosition) -> Iterator[str]:
    own, move = lesson.analysis.move, MOVE_TABLE[position.parse_move(lesson.analysis.move.line[0])]
    deeds = [motif.text for motif in find_motifs(position, move)][:2]
    gain, words, plies = _spoils(position, own.line)
    if gain >= 1 and _is_borne_out(gain, own, lesson.analysis.other):
        history = lesson.history
        last = history.at(history.ply - 1).position().describe()["board"] if history.ply else None
        is_recapture = last and is_side("".join(last)[move[1]], position.red)
        if is_recapture and position.cells[move[1]] != ".":
            deeds.append(f"takes back on {POINTS[move[1]]}")
        else:
            deeds.append(f"wins {words}{f': {position.line_words(own.line[:plies])}' * (plies > 1)}")
    elif position.cells[move[1]] != ".":
        deeds.append(f"takes {man(position.cells, move[1])}")
    deeds += _mating_threats(lesson, position, move)
    yield from (f"It {deed}." for deed in deeds or list(_purposes(position, move))[:1])


def _mating_threats(lesson: Lesson, position: XiangqiPosition, move: Move) -> Iterator[str]:
    """One that the move makes, and one that it stops: what each side would do if the other passed."""
    boards = {"threatens": position.after(move), "stops the threat of": position}
    free = {verb: each.skipped() for verb, each in boards.items() if not each.checkers and not each.skipped().ending}
    found = lesson.search([Request(each, None, 1) for each in free.values()]) if lesson.can_search else []
    for (verb, each), option in zip(free.items(), found, strict=False):
        if option and 0 < (option.mate or 0) <= _SHORT_THREAT:
            yield f"{verb} mate in {option.mate}, with {each.line_words(option.line[:1])}"


def _purposes(position: State, move: Move) -> Iterator[str]:
    (source, goal), before, after = move, position.cells, position.after(move)
    cells, kind, name = after.cells, before[source].lower(), KINDS[before[source].lower()]
    if position.checkers:
        yield "steps out of check" if kind == "k" else "parries the check"
    elif after.checkers:
        yield "gives check"
    if risk(before, source) > risk(cells, goal) == 0:
        yield f"moves the {name} out of attack"
    for point in sorted(
        (p for p in range(90) if cells[p] not in ".Kk" and p != goal), key=lambda p: -board.worth(cells, p)
    ):
        if is_side(cells[point], position.red) and risk(before, point) > risk(cells, point) == 0:
            yield f"protects {man(cells, point)}"
        elif is_side(cells[point], after.red) and risk(cells, point) > risk(before, point) == risk(cells, goal) == 0:
            yield f"attacks {man(cells, point)}"
    rank, to_rank = (9 - point // 9 if position.red else point // 9 for point in move)
    if kind == "p" and (rank, to_rank) == (4, 5):
        yield "takes the soldier across the river, where it can also move sideways"
    elif kind == "c" and goal % 9 == board.general(cells, after.red) % 9 != source % 9:
        yield f"puts the cannon on the file of {side_name(after.red)}'s general"
    elif kind in "nr" and rank == 0 and source % 9 in ((1, 7) if kind == "n" else (0, 8)):
        yield f"develops the {name}"
    elif kind in "ab" and any(cells[point] == cells[goal] for point in board.attackers(cells, goal, position.red)):
        yield f"lets the two {name}s guard each other"
    for point, piece in enumerate(cells):
        legs = board.STEPS[piece][point].items() if piece in "Nn" and is_side(piece, position.red) else ()
        if point != goal and any(leg == source and not is_side(cells[to], position.red) for to, leg in legs):
            yield f"frees the leg of {man(cells, point)}"


COACH = XiangqiCoach()
