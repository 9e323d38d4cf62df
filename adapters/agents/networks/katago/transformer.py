"""KataGo's transformer blocks, on tokens."""

from collections.abc import Callable

import numpy as np

from adapters.agents.networks import tokens
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.katago import model
from adapters.agents.networks.layers import Floats


def branch(graph: Graph, x: str, block: model.TransformerBlock) -> str:
    """What a block adds to its input."""
    x = graph.multiply(tokens.unit_rms(graph, x, block.norm.epsilon, -1), graph.weight(block.norm.scale))
    if isinstance(block, model.AttentionBlock):
        rotate = None if block.frequencies is None else _rotation(graph, block.frequencies)
        return tokens.attend(graph, x, block.attention, rotate=rotate)
    hidden = graph.activate(tokens.dense(graph, x, block.widen), "silu")
    return tokens.dense(graph, graph.multiply(hidden, tokens.dense(graph, x, block.gate)), block.narrow)


def _rotation(graph: Graph, frequencies: Floats) -> Callable[[str], str]:
    """Turns each pair of channels by an angle that grows with the point's coordinates."""
    y, x = np.divmod(np.arange(graph.points), graph.width)
    angles = np.multiply.outer(x, frequencies[..., 0]) + np.multiply.outer(y, frequencies[..., 1])
    size = 2 * frequencies.shape[1]
    cosines, sines = (graph.constant(wave(angles).repeat(2, axis=-1).astype(np.float32)) for wave in (np.cos, np.sin))
    # (a, b) to (-b, a). A product with this matrix is much quicker than slicing.
    quarter_turn = graph.constant(np.kron(np.eye(size // 2), [[0, 1], [-1, 0]]).astype(np.float32))
    return lambda heads: graph.add(
        graph.multiply(heads, cosines), graph.multiply(graph.node("MatMul", heads, quarter_turn), sines)
    )
