"""Writes KataGo network files with random weights, for tests and benchmarks."""

import gzip
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Shape:
    channels: int = 16
    inner: int = 12
    """The channels inside a block."""
    pooled: int = 4
    head: int = 8
    hidden: int = 12
    blocks: tuple = ("ordinary", "gpool", ("gpool", "ordinary"))
    """A tuple stands for a nested bottleneck around its blocks. There are also "attention" and "ffn"."""
    rotation: str | None = "fixed"
    """Or "learned"."""
    rms_norm: str | None = None
    """At the end of the trunk: "point" or "board"."""


HEADS, GROUPS, KEY_SIZE, VALUE_SIZE, ROTATION_BASE = 4, 2, 8, 6, 100


SMALL = Shape()
B28 = Shape(512, 256, 64, 64, 128, tuple(("gpool" if n % 3 == 2 else "ordinary", "ordinary") for n in range(28)))


def write_network(path, version, shape=SMALL, *, seed=0, activation="MISH", options=(0,) * 8, arrays=None):
    """The name decides the format: .bin or .txt, with or without .gz. Versions 16 and 17 get the same weights.

    The first option makes a human-style network. A list given as `arrays` gets each array that is written.
    """
    with gzip.open(path, "wb", compresslevel=1) if path.suffix == ".gz" else path.open("wb") as file:
        writer = _Writer(file, ".txt" in path.suffixes, version, shape, np.random.default_rng(seed), activation, arrays)
        writer.network(options)
    return path


@dataclass
class _Writer:
    file: object
    text: bool
    version: int
    shape: Shape
    random: np.random.Generator
    activation_kind: str
    arrays: list | None

    def words(self, *words, since=0):
        if self.version >= since:
            self.file.write("".join(f"{word}\n" for word in words).encode())

    def array(self, count, spread, centre=0.0):
        values = (centre + spread * (2 * self.random.random(count, np.float32) - 1)).astype("<f4")
        if self.arrays is not None:
            self.arrays.append(values)
        if self.text:
            self.words(" ".join(f"{value:.9g}" for value in values))
        else:
            self.file.write(b"@BIN@" + values.tobytes() + b"\n")

    def convolution(self, size, inputs, outputs, gain=2.0):
        self.words("conv", size, size, inputs, outputs, 1, 1)
        self.array(size * size * inputs * outputs, gain / (size * inputs**0.5))

    def dense(self, inputs, outputs, bias=False):
        self.words("linear", inputs, outputs)
        self.array(inputs * outputs, 1.5 / inputs**0.5)
        if bias:
            self.words("bias", outputs)
            self.array(outputs, 0.3)

    def activation(self):
        self.words("act")
        self.words(f"ACTIVATION_{self.activation_kind}", since=11)

    def gate(self, channels):
        has_scale, has_bias = self.random.integers(2, size=2)
        self.words("norm", channels, 0.001, has_scale, has_bias)
        for centre in [0, 1] + [1] * has_scale + [0] * has_bias:
            self.array(channels, 0.3, centre)
        self.activation()

    def pooling(self, size, inputs, pooled, outputs):
        self.convolution(size, inputs, pooled)
        self.gate(pooled)
        self.dense(3 * pooled, outputs)

    def token_norm(self, channels):
        self.words("rms", channels, 0.001)
        self.array(channels, 0.3, 1)

    def attention(self, channels):
        rotation = self.shape.rotation
        self.words("transformer_attention_block", "block", HEADS, GROUPS, KEY_SIZE, VALUE_SIZE)
        self.words(int(bool(rotation)), int(rotation == "learned"))
        self.token_norm(channels)
        for outputs in (HEADS * KEY_SIZE, GROUPS * KEY_SIZE, GROUPS * VALUE_SIZE):
            self.dense(channels, outputs)
        self.dense(HEADS * VALUE_SIZE, channels)
        if rotation == "learned":
            self.words("rope", GROUPS, KEY_SIZE // 2, 2)
            self.array(GROUPS * KEY_SIZE, 1)
        elif rotation:
            self.words("rope", ROTATION_BASE)

    def ffn(self, channels):
        self.words("transformer_ffn_block", "block", channels, self.shape.inner, 1)
        self.token_norm(channels)
        self.dense(channels, self.shape.inner)
        self.dense(channels, self.shape.inner)
        self.dense(self.shape.inner, channels)

    def metadata_encoder(self, channels):
        self.words("metadata", 192)
        for inputs in (192, self.shape.hidden):
            self.dense(inputs, self.shape.hidden, bias=True)
            self.activation()
        self.dense(self.shape.hidden, channels)

    def rms_gate(self, channels):
        self.words("rms", channels, 0.001, int(self.shape.rms_norm == "board"), 0)
        self.array(channels, 0.3, 1)
        self.array(channels, 0.3)
        self.activation()

    def block(self, kind, channels):
        if kind in ("attention", "ffn"):
            getattr(self, kind)(channels)
            return
        nested, inner = isinstance(kind, tuple), self.shape.inner
        self.words(*(["nested_bottleneck_block", "block", len(kind)] if nested else [f"{kind}_block", "block"]))
        self.gate(channels)
        if kind == "gpool":
            inner -= self.shape.pooled
        self.convolution(1 if nested else 3, channels, inner)
        if kind == "gpool":
            self.pooling(3, channels, self.shape.pooled, inner)
        for each in kind if nested else ():
            self.block(each, inner)
        self.gate(inner)
        # Keeps the trunk's values of the order of 1 at any depth.
        self.convolution(1 if nested else 3, inner, channels, gain=2 / len(self.shape.blocks) ** 0.5)

    def network(self, options):
        shape, channels, head = self.shape, self.shape.channels, self.shape.head
        self.words(f"random-b{len(shape.blocks)}c{channels}-s1-d1", self.version, 22, 19)
        self.words(20, 19, 18, 17, 40, 0.25, 150, since=13)
        self.words(*options, since=15)
        self.words("trunk", len(shape.blocks), channels, shape.inner, shape.inner - shape.pooled, *[shape.pooled] * 2)
        self.words(int(bool(shape.rms_norm)), *[0] * 5, since=15)
        self.convolution(3 if self.version % 3 == 0 else 5, 22, channels, gain=4)
        self.dense(19, channels)
        if options[0]:
            self.metadata_encoder(channels)
        for kind in shape.blocks:
            self.block(kind, channels)
        (self.rms_gate if shape.rms_norm else self.gate)(channels)

        policies = 1 if self.version < 12 else 2 if self.version < 16 else 4
        self.words("policy")
        self.words(policies, 0, 0, 0, since=17)
        self.convolution(1, channels, head)
        self.pooling(1, channels, head, head)
        self.gate(head)
        self.convolution(1, head, policies)
        if self.version >= 15:
            self.dense(3 * head, head, bias=True)
            self.activation()
        self.dense(head if self.version >= 15 else 3 * head, policies)

        self.words("value")
        self.words(0, 0, 0, since=17)
        self.convolution(1, channels, head)
        self.gate(head)
        self.dense(3 * head, shape.hidden, bias=True)
        self.activation()
        self.dense(shape.hidden, 3, bias=True)
        self.dense(shape.hidden, 4 if self.version == 8 else 6, bias=True)
        self.convolution(1, head, 1)
