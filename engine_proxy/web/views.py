"""What the page's script is told of a game and of each move. It sets all as text, but for the drawings."""

from typing import Any

from adapters.games.game import game_named
from adapters.records.formats import Heading
from adapters.support.svg import CELL
from engine_proxy.render.board import Layout
from engine_proxy.render.summary import summary_lines
from engine_proxy.service.surveying import summary_of
from engine_proxy.web.lines import POINT, cells
from engine_proxy.web.tree import Game, Node, for_first
from explain.analysis import Scale, decisive_mate
from explain.explanation import point_names
from explain.position import opponent

_HIGHLIGHTS = 2


def game_entry(identity: str, title: str, heading: Heading, kind: str) -> dict[str, Any]:
    first = game_named(kind).first
    names = [name for colour in (first, opponent(first)) if (name := getattr(heading, colour)) and name != "?"]
    result = "" if heading.result in (None, "*", "?") else heading.result
    return {"id": identity, "title": title, "players": " \u2013 ".join(names), "result": result}


def game_head(game: Game) -> dict[str, Any]:
    line, moves = game.line, game.main_line()
    praised = line.get("highlights", line.get("hard_moves", [])[:_HIGHLIGHTS])
    reviewed = line.get("reviewed", ())
    return {
        "look": _look(game),
        "black": game.heading.black,
        "white": game.heading.white,
        "side": reviewed[0] if len(reviewed) == 1 else None,
        "summary": _summary(game, moves),
        "worst": [node.id for node in worst_first(game)],
        "isMatch": "termination" in line,
        "praised": [node.id for node in moves if node.ply - 1 in praised and not node.is_fault],
        "isRecorded": bool(line.get("moves")),
        "isGrading": game.is_grading,
        "error": game.error,
    }


def node_entry(node: Node) -> dict[str, Any]:
    """Small, since a report holds one for each move of each game."""
    position, ending = node.position.describe(), node.position.ending
    entry: dict[str, Any] = {"id": node.id, "kind": node.kind, "ply": node.ply, "revision": node.revision}
    entry |= {"board": cells(position), "toMove": position["to_move"], "ending": ending and ending.reason}
    entry |= {"error": node.error}
    entry |= {"win": node.win, "lead": node.lead, "isExplained": node.is_explained, "hasMap": node.has_map}
    entry["isTrial"] = node.is_trial
    if node.step and node.parent:
        before, move = node.step.position.describe(), node.step.move
        look = game_named(node.history.game).look
        name = look.caption(before, [move], node.ply - 1) if node.ply else look.line(before, [move])
        entry |= {"parent": node.parent.id, "move": move, "name": name, "mover": before["to_move"]}
        entry |= {"grade": node.assessment.get("grade"), "before": cells(before), "cost": _cost(node)}
        if analysis := node.analysis:
            entry["was"] = for_first(node.step.position, analysis.best.win, analysis.best.lead)
    return {name: value for name, value in entry.items() if value is not None and value is not False and value != ""}


def worst_first(game: Game) -> list[Node]:
    """The reviewed player's faults. Where a log grades no move, those that it calls mistakes."""
    line, moves = game.line, game.main_line()
    if "mistakes" in line and "grades" not in line:
        losses = dict(enumerate(line.get("losses", ())))
        flagged = [node for node in moves if node.ply - 1 in line["mistakes"]]
        return sorted(flagged, key=lambda node: -(losses.get(node.ply - 1) or _swing(node)))
    colours = line.get("reviewed") or ("black", "white")
    faults = [node for node in moves if node.is_fault and node.step and node.step.position.mover in colours]
    return sorted(faults, key=lambda node: -(analysis.severity if (analysis := node.analysis) else 0))


def _swing(node: Node) -> float:
    wins = [each.win for each in (node.parent, node, node.next) if each and each.win is not None]
    return max(wins, default=0) - min(wins, default=0)


def _cost(node: Node) -> str:
    """In the unit that decides its rank."""
    if not (node.is_fault and (analysis := node.analysis)):
        return ""
    own, best = analysis.move, analysis.best
    by_chance = analysis.scale.severity(*(option._replace(lead=None, mate=None) for option in (own, best)))
    is_by_chance = by_chance >= analysis.severity
    if decisive_mate(own, best) and not is_by_chance:
        return "mate" if game_named(node.history.game).mates else "game"
    if own.win is not None and best.win is not None and is_by_chance:
        return f"\u2212{round(100 * best.win) - round(100 * own.win)}%"
    lead = analysis.loss("lead") if analysis.scale.counts_lead else None
    return f"\u2212{lead:.0f} {analysis.scale.lead_unit}" if lead else ""


def _summary(game: Game, moves: list[Node]) -> list[str]:
    """From the grades that are shown. A log has its own, or none."""
    if "id" in game.line or game.is_grading:
        return [] if game.is_grading else summary_lines(game.line)
    graded = [(node.step.position.mover, analysis) for node in moves if node.step and (analysis := node.analysis)]
    colours = dict.fromkeys(colour for colour, _ in graded)
    summaries = {colour: summary_of([found for mover, found in graded if mover == colour]) for colour in colours}
    facts = {"game": game.root.history.game, "summaries": summaries}
    return summary_lines({**game.line, **game.heading._asdict(), **facts})


def _look(game: Game) -> dict[str, Any]:
    kind, position = game_named(game.root.history.game), game.root.position.describe()
    bottom = kind.look.bottom
    layouts = [Layout(kind.name, position, side) for side in ([bottom, opponent(bottom)] if bottom else [None])]
    return {
        "grounds": [layout.ground() for layout in layouts],
        "bottom": bottom,
        "men": {man: {"name": name, "drawing": kind.look.man((0, 0), man)} for man, name in kind.editor.men().items()},
        "points": point_names(position),
        "width": len(position["columns"]),
        "cell": CELL,
        "edge": layouts[0].edge,
        "first": kind.first,
        "sides": {colour: kind.side(colour) for colour in ("black", "white")},
        "slides": len(POINT.findall(kind.opening.split()[0])) > 1,
        "leadUnit": game.root.position.lead_unit if Scale(game.root.position.lead_unit).counts_lead else "",
        "credit": kind.look.credit,
    }
