"""How each GUI reads what an engine writes."""

import json
import re
import time
from pathlib import Path

from engine_proxy import Explanation, read_log
from engine_proxy.render.selection import notable_points
from tests.support.clients import PATIENCE, Process

NODE = Path(__file__).parent / "node"
VERTEX = re.compile(r"[A-HJ-Z]\d{1,2}|pass")


def entries(line):
    """The entries of an `info` line by their points, as text."""
    found = {}
    for entry in re.split(r" (?:rootInfo|ownership) ", line)[0].split("info ")[1:]:
        fields, _, variation = entry.partition(" pv ")
        words = fields.split()
        found[words[1]] = dict(zip(words[::2], words[1::2], strict=True)) | {"pv": variation.split()}
    return found


def sabaki_entries(line):
    """Sabaki loses an entry that does not end in a vertex."""
    assert VERTEX.fullmatch(line.split()[-1]), line
    found = entries(line)
    assert all(entry["pv"] and float(entry["winrate"]) > 0 for entry in found.values())
    return found


def visits(line):
    return {point: int(entry["visits"]) for point, entry in sabaki_entries(line).items()}


def notable(record):
    """The scores that a GUI should be shown."""
    points = notable_points(Explanation.from_record(record))
    assert points and all(record["evidence"][point]["legal"] for point in points)
    if full := record["settings"].get("full_scale"):
        return {point: round(min(1, abs(record["measured"][point]) / full), 4) for point in points}
    return {point: record["scores"][point] for point in points}


def as_visits(record):
    """The move itself has the faintest mark."""
    return {record["move"]: 1} | {point: round(100 * score) for point, score in notable(record).items()}


def drawn(reply):
    """The last map in a reply."""
    return [line for line in reply.split("\n") if line.startswith("info ")][-1]


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def finished_records(path):
    return [record for record in read_log(path) if record["complete"]] if path.exists() else []


class Sabaki(Process):
    def __init__(self, node, command):
        super().__init__([node, NODE / "sabaki.js", *command])

    def act(self, action, **values):
        self.send(json.dumps({"action": action, **values}))
        return json.loads(self.line())

    def type(self, text):
        response = self.act("send", text=text)
        assert not response["error"], response
        return response["content"]

    def record(self, arguments=""):
        return json.loads(self.type(f"explain json {arguments}"))

    def drawn_until(self, wanted):
        """The analysis lines up to the first that is wanted."""
        lines, deadline = [], time.monotonic() + PATIENCE
        while not lines or not wanted(lines[-1]):
            assert time.monotonic() < deadline, lines[-1:]
            if (line := self.act("next")).startswith("info "):
                lines.append(line)
        return lines

    def __exit__(self, *_):
        self.finish()


def check_for_lizzie(line, *, katago):
    """Lizzie's reader ends for good at any of these."""
    assert " -> " not in line
    assert not line.startswith(("=", "?")) or re.match(r"[=?]\d+( |$)", line)
    assert not line.startswith("play")
    if line.startswith("info"):
        for entry in entries(line).values():
            assert entry["visits"].isdecimal() and entry["pv"]
            for name in ("winrate", "prior"):
                assert 0 <= float(entry[name]) <= 1 if katago else entry[name].isdecimal()
