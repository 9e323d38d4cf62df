"""Keeps a rewritten graph beside the one that it came from, so that a warm start need not import `onnx`."""

from contextlib import suppress
from pathlib import Path

from adapters.sealed import read_sealed, seal

_REVISION = 1
"""Raise this whenever the same graph would be rewritten differently."""


def winograd_graph(graph: Path | bytes, min_channels: int) -> bytes:
    """A graph from a file still refers to the weights beside that file."""
    if isinstance(graph, bytes):
        return _rewrite(graph, min_channels)
    path = graph.with_suffix(f".winograd-{min_channels}-{_REVISION}")
    if rewritten := read_sealed(path):
        return rewritten
    rewritten = _rewrite(graph.read_bytes(), min_channels)
    with suppress(OSError):
        path.write_bytes(seal(rewritten))
    return rewritten


def _rewrite(graph: bytes, min_channels: int) -> bytes:
    from onnx import ModelProto

    from adapters.networks.fast.channels_last import with_winograd

    model = ModelProto.FromString(graph)
    with_winograd(model, min_channels)
    return bytes(model.SerializeToString())
