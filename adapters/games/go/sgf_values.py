"""The values of single SGF properties, as servers and editors write them."""

import re
from contextlib import suppress

from adapters.games.go.coordinates import MAX_SIZE, PASS
from adapters.games.go.rules import RULE_SETS, Rules, parse_rules
from explain.errors import InputError

_RULE_WORDS = {
    "japanese": r"japan|japon|\bjpn?\b|nihon|日本|日韩|日韓|일본",
    "korean": r"korea|\bkr\b|한국|[韩韓][国國]",
    "chinese": r"chin[aeo]|\bcn\b|中[国國]|중국",
    "ing": r"\bing\b|\bgoe\b|[应應]氏",
    "aga": r"\b[ab]ga\b|americ|french",
    "new-zealand": r"zealand|\bnz\b",
    "tromp-taylor": r"tromp|\btt\b|\bsimple\b",
}
_LONGEST_RULES = 400
_KATAGO_RULES = re.compile(r"(ko|score|tax|sui|button|whb|fpok)(N-1|[A-Z]+|[01])")
_KATAGO_KEYS = {
    "score": "scoring",
    "sui": "suicide",
    "button": "hasButton",
    "whb": "whiteHandicapBonus",
    "fpok": "friendlyPassOk",
}


def read_size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([0-9]{1,3})(?:\s*[:x]\s*([0-9]{1,3}))?", text):
        width, height = int(match[1]), int(match[2] or match[1])
        if min(width, height) >= 2 and max(width, height) <= MAX_SIZE:
            return width, height
    raise InputError(f"the board size {text[:20]!r} is not supported; each side must have 2 to {MAX_SIZE} lines")


def read_move(text: str, width: int, height: int) -> int:
    if text.lower() in ("", PASS) or (text == "tt" and min(width, height) <= 19):
        return width * height
    x, y = _read_point(text, width, height)
    return y * width + x


def read_points(values: list[str], width: int, height: int) -> tuple[int, ...]:
    """A value is one point, or two corners of a rectangle."""
    points: set[int] = set()
    for value in filter(None, dict.fromkeys(values)):
        columns, rows = zip(*(_read_point(corner, width, height) for corner in value.split(":", 1)), strict=True)
        for y in range(min(rows), max(rows) + 1):
            points.update(range(y * width + min(columns), y * width + max(columns) + 1))
    return tuple(sorted(points))


def read_komi(text: str, *, from_fox: bool) -> float:
    """In points. Fox writes hundredths, and Chinese counting states komi in stones, which are two points each."""
    if not (match := re.fullmatch(r"([-+]?[0-9]{0,4}[.,]?[0-9]{1,20})[.目]?", text.replace("\u2212", "-"))):
        raise InputError(f"the komi {text[:20]!r} is not a number")
    komi = float(match[1].replace(",", "."))
    if komi in (275, 325, 350, 375, 550, 650, 700, 750) or (from_fox and abs(komi) >= 25):
        komi = 7 if komi == 350 else komi / 100
    return float(komi * 2 if komi % 0.5 == 0.25 else komi)


def read_rules(text: str) -> Rules | None:
    """None if the text, which may be anything, names no rules that are known."""
    text = text[:_LONGEST_RULES]
    with suppress(InputError):
        return _katago_rules(text) if text.startswith("ko") and not _KATAGO_RULES.sub("", text) else parse_rules(text)
    found = {match.start(): name for name, words in _RULE_WORDS.items() if (match := re.search(words, text.lower()))}
    return RULE_SETS[found[min(found)]] if found else None


def _katago_rules(text: str) -> Rules:
    rules = Rules()
    for key, value in _KATAGO_RULES.findall(text):
        flag = value if key == "whb" else {"0": "false", "1": "true"}.get(value, value)
        rules = rules.with_rule(_KATAGO_KEYS.get(key, key), flag)
    return rules


def _read_point(text: str, width: int, height: int) -> tuple[int, int]:
    if len(text) == 2:
        x, y = (ord(letter) - ord("a") for letter in text)
        if 0 <= x < width and 0 <= y < height:
            return x, y
    raise InputError(f"{text[:20]!r} is not a point of the {width}x{height} board")
