"""A transformer over the 64 squares.

Which piece attacks which square is worked out inside the network, with no weights, and steers its attention.
A network this small would otherwise spend most of its data on learning how the pieces move.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from adapters.agents.networks.lc0.moves import pair_places, policy_moves
from engine_proxy.builtin.training.student import Guess, Student

_HEADS = 4
_RELATIONS = 16
_SQUARE_FEATURES = 44
_PROMOTIONS = ("", "q", "r", "b")


class _Geometry(nn.Module):
    """Its tables are [source, target]. The mover plays up the board."""

    lines: Tensor
    fixed: Tensor

    def __init__(self) -> None:
        super().__init__()
        squares = torch.arange(64)
        across, up = (axis[None] - axis[:, None] for axis in (squares % 8, squares // 8))
        rising, distance = up > 0, torch.maximum(across.abs(), up.abs())
        lines = [(up == 0) & (across > 0), rising & (across == 0), rising & (across == up), rising & (across == -up)]
        knight, pawn = (across * up).abs() == 2, (across.abs() == 1) & (up == 1)
        fixed = [knight, distance == 1, pawn, across == 0, across.abs() == 1, up.sign(), distance / 4]
        self.register_buffer("lines", torch.stack(lines).float(), persistent=False)
        self.register_buffer("fixed", torch.stack([table.float() for table in fixed]), persistent=False)

    def forward(self, pieces: Tensor) -> tuple[Tensor, Tensor]:
        """From pieces [batch, 12, 64]: features of each square, and the relations between each pair of squares."""
        occupied = pieces.sum(1)[:, None, None]
        # Exporting would store a table anew for each direct use.
        lines, fixed = (table * torch.ones_like(occupied[..., :1]) for table in (self.lines, self.fixed))
        beyond = (lines * occupied).sum(3)
        between = beyond[..., None] - beyond[:, :, None] - occupied
        straight, diagonal = self._both_ways(lines * (between == 0))
        behind_straight, behind_diagonal = self._both_ways(lines * (between == 1))

        def either_side(kind: int) -> Tensor:
            return (pieces[:, kind] + pieces[:, kind + 6])[:, :, None]

        knight, king, pawn = fixed[:, 0], fixed[:, 1], fixed[:, 2]
        like_bishop, like_rook = either_side(2) + either_side(4), either_side(3) + either_side(4)
        attacks = like_bishop * diagonal + like_rook * straight + either_side(1) * knight + either_side(5) * king
        attacks = attacks + pieces[:, 0, :, None] * pawn + pieces[:, 6, :, None] * pawn.transpose(1, 2)
        x_rays = like_bishop * behind_diagonal + like_rook * behind_straight
        own = attacks * pieces[:, :6].sum(1)[:, :, None]

        kings = pieces[:, [5, 11]]
        near_kings = [kings @ table for table in (straight, diagonal, knight, king)]
        squares = torch.cat([pieces, pieces @ attacks, pieces @ x_rays, *near_kings], 1)
        directed = torch.stack([own, attacks - own, x_rays], 1)
        undirected = torch.stack([straight, diagonal, behind_straight + behind_diagonal], 1)
        return squares.transpose(1, 2), torch.cat([directed, directed.transpose(2, 3), undirected, fixed], 1).flatten(2)

    def _both_ways(self, lines: Tensor) -> tuple[Tensor, Tensor]:
        lines = lines + lines.transpose(2, 3)
        return lines[:, 0] + lines[:, 1], lines[:, 2] + lines[:, 3]


class _Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.width = channels // _HEADS
        self.questions = nn.Sequential(nn.LayerNorm(channels), nn.Linear(channels, 3 * channels, bias=False))
        self.steering = nn.Parameter(torch.randn(1, _HEADS, _RELATIONS) / 4)
        self.answer = nn.Linear(channels, channels)
        self.thought = nn.Sequential(
            nn.LayerNorm(channels), nn.Linear(channels, 2 * channels), nn.ReLU(), nn.Linear(2 * channels, channels)
        )

    def forward(self, squares: Tensor, relations: Tensor) -> Tensor:
        query, key, value = self.questions(squares).reshape(-1, 64, 3, _HEADS, self.width).permute(2, 0, 3, 1, 4)
        # The factor lets a few small steps of the optimiser make a relation decisive.
        steering = (6 * self.steering @ relations).reshape(-1, _HEADS, 64, 64)
        attention = (query / math.sqrt(self.width) @ key.transpose(2, 3) + steering).softmax(3, dtype=value.dtype)
        squares = squares + self.answer((attention @ value).transpose(1, 2).flatten(2))
        result: Tensor = squares + self.thought(squares)
        return result


class SquareTransformer(Student):
    encoding = "lc0"
    lead_unit = 3.0
    pairs: Tensor
    promotions: Tensor

    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.geometry = _Geometry()
        self.stem = nn.Linear(_SQUARE_FEATURES, channels)
        self.castling = nn.Linear(4, channels)
        self.places = nn.Parameter(torch.randn(64, channels) / 10)
        self.blocks = nn.ModuleList(_Block(channels) for _ in range(blocks))
        self.norm = nn.LayerNorm(channels)
        self.source, self.target = nn.Linear(channels, channels), nn.Linear(channels, channels)
        self.promotion = nn.Linear(channels, len(_PROMOTIONS))
        self.summary = nn.Linear(channels, channels)
        self.whole = nn.Sequential(nn.Linear(channels, channels), nn.ReLU(), nn.Linear(channels, 2))
        self.scale = channels**-0.5
        promotions = [len(_PROMOTIONS) * move.target + _PROMOTIONS.index(move.promotion) for move in policy_moves()]
        self.register_buffer("pairs", torch.as_tensor(pair_places()), persistent=False)
        self.register_buffer("promotions", torch.as_tensor(promotions), persistent=False)

    def guess(self, planes: Tensor, numbers: Tensor) -> Guess:
        features, relations = self.geometry(planes.flatten(2))
        squares = self.stem(features)
        relations = relations.to(squares.dtype)  # Once, rather than in each block, where precision is mixed.
        squares = squares + self.castling(numbers)[:, None] + self.places
        for block in self.blocks:
            squares = block(squares, relations)
        squares = self.norm(squares)
        pairs = (self.source(squares) * self.scale @ self.target(squares).transpose(1, 2)).flatten(1)
        promotions = self.promotion(squares).flatten(1)
        whole = self.whole(relu(self.summary(squares)).mean(1))
        policy = pairs.index_select(1, self.pairs) + promotions.index_select(1, self.promotions)
        return Guess(policy, whole[:, 0], whole[:, 1])
