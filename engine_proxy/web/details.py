"""All that the page shows of one move: its sentences, lines, maps and counterfactuals."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from adapters.games.game import game_named
from engine_proxy.render.board import Layout, draw_legend, draw_map, evidence
from engine_proxy.render.selection import notable_things
from engine_proxy.render.sentences import ground
from engine_proxy.render.text import headline, plain, reasons
from engine_proxy.render.verdict import verdict
from engine_proxy.web.lines import POINT, Lines, cells, changes
from engine_proxy.web.supposing import choice_after, edits_by_point
from engine_proxy.web.tree import Node
from explain.explanation import EvaluatorInfo, Explanation, point_names
from explain.position import Position, opponent


def node_detail(node: Node, *, is_served: bool = True) -> dict[str, Any]:
    """A report can play no move, so it needs the legal ones only for trying again."""
    detail: dict[str, Any] = {"revision": node.revision, "grade": node.assessment.get("grade")}
    detail["legal"] = _legal(node.position) if is_served else {}
    if not node.step:
        return detail | {"views": []}
    position, assessment, explanations = node.step.position, node.assessment, node.explanations
    best = assessment.get("best", node.step.move)
    lines = Lines(position)
    for label, moves in _lines(node, is_short=not (is_served or explanations or node.is_fault)):
        lines.add(label, moves)
    views = [_view(node, each, lines) for each in explanations] or [_unmapped_view(node, lines)]
    if node.is_fault or (best != node.step.move and "grade" not in assessment):
        detail["tries"] = _legal(position, all_named=True)
    detail["mark"] = Layout(node.history.game, position.describe()).move(node.step.move)
    return detail | {"best": best, "views": views, "lines": lines.as_data()}


def unmapped(node: Node) -> Explanation:
    assert node.step
    judge = node.judge or EvaluatorInfo("engine", "")
    return Explanation.unmapped(
        node.history.game, node.step.position.describe(), node.step.move, node.assessment, judge
    )


def _lines(node: Node, *, is_short: bool) -> Iterator[tuple[str, list[str]]]:
    assert node.step
    assessment, move = node.assessment, node.step.move
    found = assessment.get("rival"), assessment.get("alternative"), assessment.get("move")
    options = {each["move"]: each["line"] for each in found if each}
    best, most = assessment.get("best", move), 1 if is_short else None
    yield "Played" if node.kind in ("game", "undone") else "This move", options.pop(move, [move])[:most]
    if best != move:
        yield "Better" if node.is_fault else "Best", options.pop(best, [best])[:most]
    for line in options.values():
        yield "", line[:most]


def _legal(position: Position, *, all_named: bool = False) -> dict[str, str]:
    """With a name for each move that a click cannot tell from another."""
    moves = list(map(position.move_name, position.legal.nonzero()[0].tolist()))
    look, described = game_named(position.game).look, position.describe()
    counts = Counter(tuple(POINT.findall(move)) for move in moves)
    names = {
        move: look.line(described, [move]) for move in moves if all_named or counts[tuple(POINT.findall(move))] > 1
    }
    return {move: "" if names.get(move, move) == move else names[move] for move in moves}


def _unmapped_view(node: Node, lines: Lines) -> dict[str, Any]:
    bare = unmapped(node)
    better = node.assessment.get("best", bare.move) if node.is_fault or "grade" not in node.assessment else bare.move
    marks = [Layout(bare.game, bare.position).move(better, dashed=True)] if better != bare.move else []
    told = verdict(bare) if node.analysis else ()
    return {
        "over": "".join(marks),
        "sentences": [lines.sentence(plain(text)) for text in told],
        "credit": _credit(bare),
    }


def _view(node: Node, explanation: Explanation, lines: Lines) -> dict[str, Any]:
    under, over = draw_map(explanation, Layout(explanation.game, explanation.position))
    _, effort, *notes = headline(explanation)
    is_done = node.is_explained or explanation.complete
    told = reasons(explanation) if is_done else verdict(unmapped(node)) if node.analysis else ()
    return {
        "method": explanation.method,
        "under": under,
        "over": over,
        "legend": [[key.inline() if key.width else "", meaning] for key, meaning in draw_legend(explanation)],
        "sentences": [_sentence(explanation, plain(text), lines) for text in told],
        "notes": [note for note in notes if is_done or not note.startswith("Incomplete")],
        "credit": effort,
        "isSurrogate": explanation.evaluator.kind == "surrogate",
        **_stakes(explanation),
        **(_counterfactuals(node, explanation) if is_done else {}),
    }


def _stakes(explanation: Explanation) -> dict[str, Any]:
    """The stones whose fate the move decides, and the points that it wins for either side."""
    position, assessment = explanation.position, explanation.assessment
    indices, mover = {point: index for index, point in enumerate(point_names(position))}, position["to_move"]
    stakes = []
    for stake in assessment.get("stakes", ()):
        points, fate = [indices[point] for point in stake["points"]], stake["fate"]
        men = game_named(explanation.game).editor.men()
        name = next((men[man] for index in points if (man := cells(position)[index]) in men), "stone")
        text = f"{len(points)} {name}s {fate.removesuffix('s')}" if points[1:] else f"1 {name} {fate}"
        stakes.append({"text": text, "points": points, "fate": fate})
    scored = {thing[0] for thing in notable_things(explanation)}
    territory = [
        [indices[point], mover if gain > 0 else opponent(mover), round(abs(gain), 1), point in scored]
        for point, gain in assessment.get("territory", {}).items()
    ]
    return {"stakes": stakes, "territory": territory}


def _credit(explanation: Explanation) -> str:
    judge = explanation.evaluator
    who = (
        f"the surrogate network {judge.name}, not by the engine that plays" if judge.kind == "surrogate" else judge.name
    )
    return plain(f"Graded by {who}.") if judge.name else ""


def _sentence(explanation: Explanation, text: str, lines: Lines) -> dict[str, Any]:
    """One about an edit leads to that edit, and its moves are played out on the edited board."""
    for point, found in explanation.evidence.items():
        if (check := found.get("check")) and text == plain(ground(explanation, check)):
            edited = Lines(game_named(explanation.game).editor.history(check["position"]).position())
            for option in (check["move"], check["rival"]):
                edited.add("", option["line"])
            sentence = edited.sentence(text, check["points"])
            return sentence | {"edit": point, "source": {"board": cells(check["position"]), "lines": edited.as_data()}}
    assessment, named = explanation.assessment, set(POINT.findall(text))
    groups = [stake["points"] for stake in assessment.get("stakes", ()) if named & {*stake["points"]}]
    groups += [motif["points"] for motif in assessment.get("motifs", ()) if plain(motif["text"]) in text]
    return lines.sentence(text, [point for group in groups for point in group])


def _counterfactuals(node: Node, explanation: Explanation) -> dict[str, Any]:
    """For each point, what is said of it. If it was tested: the changes to the board, and the agent's move then."""
    assert node.step
    position, look = explanation.position, game_named(explanation.game).look
    edits, layout = (
        edits_by_point(node.step.position, explanation.move, explanation),
        Layout(explanation.game, position),
    )
    mover = game_named(explanation.game).side(position["to_move"])
    points: list[list[object]] = []
    marks = {"": ""}
    for point, told in zip(point_names(position), chain(*evidence(explanation)), strict=True):
        found, edit = explanation.evidence.get(point), edits.get(point)
        if not (found and edit and edit.position and found.get("condition", edit.condition) == edit.condition):
            points.append([told])
            continue
        edited, best = edit.position.describe(), choice_after(explanation, point)
        marks[best] = marks.get(best) or (best and layout.move(best))
        verb = (
            "prefer"
            if explanation.versus and "check" not in found and explanation.evaluator.kind == "engine"
            else "play"
        )
        outcome = f"{mover} would {verb} {look.line(edited, [best])}." if best else ""
        points.append([told, changes(cells(position), cells(edited)), edit.condition, outcome, best])
    return {"points": points, "marks": marks}
