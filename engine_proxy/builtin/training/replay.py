"""The replay buffer. It lives on the training device."""

import torch
from torch import Tensor

from engine_proxy.builtin.training.examples import Arrays, Examples
from engine_proxy.builtin.training.views import View

Batch = Examples[Tensor]


class _Shelf:
    """The latest positions of one board size."""

    def __init__(self, like: Batch, capacity: int, view: View) -> None:
        self.rows = Examples(*(column.new_empty((capacity, *column.shape[1:])) for column in like))
        self.capacity, self.added = capacity, 0
        height, width = like.planes.shape[2:]
        tables = view.symmetries((width, height))
        self.points, self.moves = (torch.as_tensor(table, device=like.planes.device) for table in tables)

    def __len__(self) -> int:
        return min(self.added, self.capacity)


class Replay:
    def __init__(self, view: View, capacity: int, device: torch.device) -> None:
        self._view, self._capacity, self._device = view, capacity, device
        self._shelves: dict[torch.Size, _Shelf] = {}

    @property
    def added(self) -> int:
        return sum(shelf.added for shelf in self._shelves.values())

    def add(self, examples: Arrays) -> Batch:
        """Returns the same examples, on the device."""
        batch = Examples(*(torch.as_tensor(column, device=self._device) for column in examples))
        if (size := batch.planes.shape[2:]) not in self._shelves:
            self._shelves[size] = _Shelf(batch, self._capacity, self._view)
        shelf, count = self._shelves[size], len(batch.planes)
        places = torch.arange(shelf.added, shelf.added + count, device=self._device) % self._capacity
        for stored, column in zip(shelf.rows, batch, strict=True):
            stored[places[-self._capacity :]] = column[-self._capacity :]
        shelf.added += count
        return batch

    def sample(self, count: int) -> Batch:
        shelves = list(self._shelves.values())
        shelf = shelves[int(torch.multinomial(torch.tensor([float(len(each)) for each in shelves]), 1))]
        return self.turned(shelf.rows, torch.randint(len(shelf), (count,), device=self._device))

    def turned(self, examples: Batch, rows: Tensor) -> Batch:
        """These rows, each under a random symmetry of its board."""
        batch = Examples(*(column[rows] for column in examples))
        shelf = self._shelves[batch.planes.shape[2:]]
        choices = torch.randint(len(shelf.points), rows.shape, device=self._device) * batch.symmetric
        flat = batch.planes.flatten(2)
        planes = flat.gather(2, shelf.points[choices, None].expand_as(flat)).view_as(batch.planes)
        return batch._replace(planes=planes, policy=batch.policy.gather(1, shelf.moves[choices]))
