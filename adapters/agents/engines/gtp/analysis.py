"""Reads a line of `lz-analyze` or `kata-analyze`. It does no I/O."""

import re

from explain.analysis import Option

_POINT = re.compile(r"[A-Z]\d+|pass", re.IGNORECASE)


def entries(line: str) -> list[tuple[dict[str, str], tuple[str, ...]]]:
    """The fields and the variation of each move, the engine's choice first."""
    found = []
    for text in line.split("info ")[1:]:
        head, _, variation = text.partition(" pv ")
        words = head.split()
        found.append(
            (dict(zip(words[::2], words[1::2], strict=False)), tuple(filter(_POINT.fullmatch, variation.split())))
        )
    return sorted(found, key=lambda entry: int(entry[0].get("order", 0)))


def candidates(line: str, is_reversed: bool) -> list[tuple[Option, int]]:
    """Each move with its visits. `is_reversed` says that the numbers are from the opponent's side."""
    found = []
    for fields, variation in entries(line):
        lead = float(fields["scoreLead"]) if "scoreLead" in fields else None
        win = float(fields["winrate"]) / (10_000 if lead is None and fields["winrate"].isdigit() else 1)
        if not 0 <= win <= 1 or not abs(lead or 0) < 1e4:
            raise ValueError(f"{fields['move']} has no possible winrate or lead")
        if is_reversed:
            win, lead = 1 - win, lead and -lead
        found.append((Option((fields["move"], *variation[1:]), win, win, lead), int(fields["visits"])))
    return found
