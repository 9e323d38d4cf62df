"""A small Go agent in the style of AlphaGo Zero, ready for export. It plays on boards of any size.

    engine-proxy export torch_agent.py:Agent --encoding alphago-zero --heads policy,value -o agent.onnx

Add `--weights FILE` with a saved `state_dict`; without it the weights are random.
"""

import torch
from torch import nn


class Agent(nn.Module):
    def __init__(self, channels: int = 32) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(17, channels, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(channels, channels, 3, padding=1),
            nn.ReLU(),
        )
        self.to_points = nn.Conv2d(channels, 1, 1)
        self.to_pass = nn.Linear(channels, 1)
        self.to_value = nn.Linear(channels, 1)

    def forward(self, planes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.body(planes)
        pooled = features.mean(dim=(2, 3))
        policy = torch.cat([self.to_points(features).flatten(1), self.to_pass(pooled)], dim=1)
        return policy, torch.tanh(self.to_value(pooled))
