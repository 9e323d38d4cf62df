"""Keeps what is made from a graph beside it, so that a warm start need not import `onnx`.

Whatever is made from a file still refers to the weights beside that file.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from adapters.agents.networks.fast.plan import Plan
from adapters.support.cache import read_sealed, seal

if TYPE_CHECKING:
    from onnx import ModelProto

_REVISION = 3
"""Raise this whenever the same graph would be rewritten or planned differently."""


def winograd_graph(graph: Path | bytes, min_channels: int) -> bytes:
    def rewrite(model: "ModelProto") -> bytes:
        from adapters.agents.networks.fast.winograd import Winograd

        Winograd(model, min_channels).rewrite()
        return bytes(model.SerializeToString())

    return _stored(graph, f"winograd-{min_channels}", rewrite)


def compiled_plan(graph: Path | bytes) -> Plan | None:
    def plan(model: "ModelProto") -> bytes:
        from adapters.agents.networks.fast.planning import make_plan

        return msgspec.msgpack.encode(make_plan(model))

    found: Plan | None = msgspec.msgpack.decode(_stored(graph, "plan", plan), type=Plan | None)
    return found


def _stored(graph: Path | bytes, kind: str, make: Callable[["ModelProto"], bytes]) -> bytes:
    path = None if isinstance(graph, bytes) else graph.with_suffix(f".{kind}-{_REVISION}")
    if path and (made := read_sealed(path)):
        return made
    from onnx import ModelProto

    made = make(ModelProto.FromString(graph if isinstance(graph, bytes) else graph.read_bytes()))
    if path:
        with suppress(OSError):
            path.write_bytes(seal(made))
    return made
