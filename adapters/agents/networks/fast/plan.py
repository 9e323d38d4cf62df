"""A graph, cut into convolutions for compiled code and the stages between them for ONNX Runtime."""

import msgspec

WINOGRAD, POINTWISE, SPARSE = range(3)
IDENTITY, RELU, MISH = range(3)


class Stage(msgspec.Struct, tag=True):
    graph: bytes
    inputs: list[str]
    outputs: list[str]


class Layer(msgspec.Struct, tag=True):
    """Strings name tensors, and an empty one means none. `convolution.Epilogue` says what they are for."""

    way: int
    height: int
    width: int
    x: str
    weights: str
    bias: str = ""
    vector: str = ""
    residual: str = ""
    raw: str = ""
    scale: str = ""
    offset: str = ""
    activation: int = IDENTITY
    gated: str = ""

    @property
    def inputs(self) -> list[str]:
        return list(filter(None, [self.x, self.vector, self.residual]))

    @property
    def outputs(self) -> list[str]:
        return list(filter(None, [self.raw, self.gated]))

    @property
    def constants(self) -> list[str]:
        return list(filter(None, [self.weights, self.bias, self.scale, self.offset]))


class Plan(msgspec.Struct):
    shapes: dict[str, tuple[int, ...]]
    """Of each input, after its batch axis."""
    outputs: list[str]
    constants: Stage
    """Has no inputs, and gives the layers' constants."""
    steps: list[Stage | Layer]
