"""What the networks that can be trained share."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from adapters.agents.networks.encodings import ENCODINGS
from engine_proxy.builtin.training.views import VIEWS


class Guess(NamedTuple):
    policy: Tensor
    """Logits."""
    odds: Tensor
    """The logit of the expected result."""
    lead: Tensor
    """In units of the network's `lead_unit`."""


class Student(nn.Module):
    """`forward` takes the encoding's inputs, as the exported file does. `guess` takes only those that are shown."""

    encoding: str
    lead_unit: float

    def guess(self, planes: Tensor, numbers: Tensor) -> Guess:
        raise NotImplementedError

    def forward(self, *inputs: Any) -> dict[str, Tensor]:
        named = dict(zip(ENCODINGS[self.encoding].inputs, inputs, strict=True))
        policy, odds, lead = self.guess(*VIEWS[self.encoding].shown(named))
        return {"policy": policy, "value": torch.tanh(odds / 2), "lead": lead * self.lead_unit}
