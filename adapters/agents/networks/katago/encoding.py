"""KataGo's encodings. Numba is imported only once a position is encoded."""

import re
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from adapters.agents.networks.family import Compact, Contract
from adapters.agents.networks.go_encoding import GoEncoding
from adapters.agents.networks.katago.model import GLOBALS, METADATA, PLANES, Header
from adapters.agents.networks.katago.profiles import metadata

if TYPE_CHECKING:
    from adapters.games.go.position import GoPosition


class KataGoEncoding(GoEncoding):
    def __init__(self, human: bool, suicide_pass_alive: bool) -> None:
        self.inputs = {"planes": (PLANES, "height", "width"), "globals": (GLOBALS,)}
        if human:
            self.inputs["metadata"] = (METADATA,)
        self.takes_profile = human
        self._suicide_pass_alive = suicide_pass_alive

    def compact(self, positions: Sequence["GoPosition"], history: bool, profile: str | None) -> Compact:
        from adapters.agents.networks.katago import inputs

        tensors = inputs.encode(positions, history, self._suicide_pass_alive)
        if self.takes_profile:
            tensors["metadata"] = np.array([metadata(profile, each.mover, len(each.stones)) for each in positions])
        return tensors

    def may_end_undecided(self, position: "GoPosition") -> bool:
        rules = position.terms.rules
        return rules.scoring != "area" or rules.ko == "simple"


def encoding_name(human: bool, suicide_pass_alive: bool) -> str:
    return "katago" + "-human" * human + "-suicide" * suicide_pass_alive


KATAGO_ENCODINGS = {encoding_name(*flags): KataGoEncoding(*flags) for flags in product((False, True), repeat=2)}


def contract(header: Header) -> Contract:
    name = re.sub(r"-s\d+M?(-d\d+M?)?$", "", header.name)
    heads = ("policy", "value", "lead", "ownership")
    return Contract(name, encoding_name(header.human, header.suicide_pass_alive), heads)
