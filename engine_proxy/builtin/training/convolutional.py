"""A residual network for Go boards of any size.

It has no normalisation, whose statistics would differ between sizes. Each block starts as the identity instead.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from adapters.agents.networks import nogo_encoding
from engine_proxy.builtin.training.student import Guess, Student
from engine_proxy.builtin.training.views import KATAGO_GLOBALS, KATAGO_PLANES

_POOLS = 3


def _pooled(features: Tensor, extent: Tensor) -> Tensor:
    """The whole board in brief. The mean is also given scaled by the board's size, so that points can be counted."""
    mean = features.mean((2, 3))
    return torch.cat([mean, mean * extent, features.amax((2, 3))], 1)


class _Block(nn.Module):
    def __init__(self, channels: int, pools: bool) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, channels, 3, padding=1)
        self.overview = nn.Linear(_POOLS * channels, channels) if pools else None
        self.second = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        nn.init.zeros_(self.second.weight)

    def forward(self, features: Tensor, extent: Tensor) -> Tensor:
        active = relu(features)
        inner = self.first(active)
        if self.overview:
            inner = inner + self.overview(_pooled(active, extent))[:, :, None, None]
        result: Tensor = features + self.second(relu(inner))
        return result


class Convolutional(Student):
    encoding = "katago"
    lead_unit = 15.0
    inputs = len(KATAGO_PLANES), len(KATAGO_GLOBALS)

    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        planes, numbers = self.inputs
        self.stem = nn.Conv2d(planes, channels, 3, padding=1)
        self.terms = nn.Linear(numbers, channels)
        self.blocks = nn.ModuleList(_Block(channels, pools=index % 2 == 1) for index in range(blocks))
        self.points = nn.Conv2d(channels, 1, 1)
        self.summary = nn.Conv2d(channels, channels // 2, 1)
        self.whole = nn.Sequential(
            nn.Linear(_POOLS * (channels // 2) + numbers, 2 * channels), nn.ReLU(), nn.Linear(2 * channels, 3)
        )

    def guess(self, planes: Tensor, numbers: Tensor) -> Guess:
        extent = planes[:, 0].sum((1, 2))[:, None] / 100 - 1  # The first plane is all ones.
        planes = planes.contiguous(memory_format=torch.channels_last) if self.training else planes
        features = self.stem(planes) + self.terms(numbers)[:, :, None, None]
        for block in self.blocks:
            features = block(features, extent)
        features = relu(features)
        whole = self.whole(torch.cat([_pooled(relu(self.summary(features)), extent), numbers], 1))
        return Guess(torch.cat([self.points(features).flatten(1), whole[:, :1]], 1), whole[:, 1], whole[:, 2])


class NoGoConvolutional(Convolutional):
    encoding = "nogo"
    inputs = nogo_encoding.PLANES, nogo_encoding.GLOBALS
