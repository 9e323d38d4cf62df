"""Rule sets of Go, in the terms that KataGo uses."""

import json
import re
from typing import Any, Literal, NamedTuple, Self

from explain.errors import InputError


class Rules(NamedTuple):
    """The defaults are Tromp-Taylor."""

    ko: Literal["simple", "positional", "situational"] = "positional"
    scoring: Literal["area", "territory"] = "area"
    tax: Literal["none", "seki", "all"] = "none"
    suicide: bool = True
    """Whether two or more stones may commit suicide. A single one never may."""
    button: bool = False
    handicap_bonus: Literal["0", "n", "n-1"] = "0"
    friendly_pass: bool = False

    def with_rule(self, key: str, value: object) -> Self:
        """Changes one rule, which is named as in `kata-set-rule`."""
        name, choices = _RULES.get(key.lower(), (None, {}))
        if name is None or str(value).lower() not in choices:
            raise InputError(f"unknown Go rule: {key!r:.40} {value!r:.40}")
        return self._replace(**{name: choices[str(value).lower()]})


def _words(*words: str) -> dict[str, Any]:
    return {word: word for word in words}


_FLAG = {"true": True, "false": False}
_RULES: dict[str, tuple[str, dict[str, Any]]] = {
    "ko": ("ko", _words("simple", "positional", "situational")),
    "scoring": ("scoring", _words("area", "territory")),
    "tax": ("tax", _words("none", "seki", "all")),
    "suicide": ("suicide", _FLAG),
    "hasbutton": ("button", _FLAG),
    "whitehandicapbonus": ("handicap_bonus", _words("0", "n", "n-1")),
    "friendlypassok": ("friendly_pass", _FLAG),
}

_CHINESE = Rules("simple", suicide=False, handicap_bonus="n", friendly_pass=True)
_JAPANESE = Rules("simple", "territory", "seki", suicide=False)
_AGA = Rules("situational", suicide=False, handicap_bonus="n-1", friendly_pass=True)
RULE_SETS = {
    "tromp-taylor": Rules(),
    "chinese": _CHINESE,
    **dict.fromkeys(["chinese-ogs", "chinese-kgs"], _CHINESE._replace(ko="positional")),
    **dict.fromkeys(["japanese", "korean"], _JAPANESE),
    **dict.fromkeys(["aga", "bga", "french"], _AGA),
    "aga-button": _AGA._replace(button=True),
    **dict.fromkeys(["new-zealand", "nz"], Rules("situational", friendly_pass=True)),
    **dict.fromkeys(["stone-scoring", "ancient-area"], _CHINESE._replace(tax="all", handicap_bonus="0")),
    "ancient-territory": _JAPANESE._replace(tax="all"),
    **dict.fromkeys(["ing", "goe"], Rules(friendly_pass=True)),
}


def parse_rules(text: str) -> Rules:
    """Reads a rule set's name, or KataGo's JSON for one."""
    if not text.lstrip().startswith("{"):
        rules = RULE_SETS.get(re.sub(r"[ _]", "-", text.strip().lower()))
        if rules is None:
            raise InputError(f"unknown Go rules {text!r}; the known ones are {', '.join(RULE_SETS)}")
        return rules
    try:
        stated = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the Go rules {text[:200]!r} are not valid JSON") from error
    rules = Rules()
    for key, value in stated.items():
        if key != "komi":
            rules = rules.with_rule(key, value)
    return rules


def rules_as_json(rules: Rules) -> str:
    """KataGo's JSON for a rule set, as one word. `parse_rules` reads it."""
    stated = {
        "ko": rules.ko.upper(),
        "scoring": rules.scoring.upper(),
        "tax": rules.tax.upper(),
        "suicide": rules.suicide,
        "hasButton": rules.button,
        "whiteHandicapBonus": rules.handicap_bonus.upper(),
        "friendlyPassOk": rules.friendly_pass,
    }
    return json.dumps(stated, separators=(",", ":"))
