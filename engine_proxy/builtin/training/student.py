"""What the networks of both games share."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from adapters.agents.networks.encodings import ENCODINGS
from adapters.games.schooling import Subject


class Guess(NamedTuple):
    policy: Tensor
    """Logits."""
    odds: Tensor
    """The logit of the expected result."""
    lead: Tensor
    """In units of the network's `lead_unit`."""


class Student(nn.Module):
    """`forward` takes the encoding's inputs, as the exported file does. `guess` takes only those that are shown."""

    lead_unit: float

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.subject = subject

    def guess(self, planes: Tensor, numbers: Tensor) -> Guess:
        raise NotImplementedError

    def forward(self, *inputs: Any) -> dict[str, Tensor]:
        named = dict(zip(ENCODINGS[self.subject.encoding].inputs, inputs, strict=True))
        policy, odds, lead = self.guess(*self.subject.shown(named))
        return {"policy": policy, "value": torch.tanh(odds / 2), "lead": lead * self.lead_unit}
