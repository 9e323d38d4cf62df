"""Writes lc0 network files with random weights. A message is a dict by field number; a list repeats its field."""

import gzip
import struct
from dataclasses import dataclass

import numpy as np

POLICIES = {"classical": 1, "convolution": 2, "attention": 3}
CHANNELS, HEADS, SMOLGEN = 16, 2, 8


@dataclass(frozen=True)
class Design:
    structure: int = 4
    blocks: int = 2
    excitation: bool = True
    encoders: int = 0
    smolgen: bool = False
    gates: bool = False
    dense_embedding: bool = False
    policy: str = "convolution"
    policy_encoders: int = 0
    wdl: bool = True
    mish: bool = False
    activations: tuple = (0, 0)
    """Of smolgen and the feed-forward layers."""
    several_heads: bool = False
    input_format: int = 1
    encoding: int = 0


_BODY = {"blocks": 0, "encoders": 2, "policy": "attention"}
_MODERN = _BODY | {"smolgen": True, "gates": True, "mish": True}
DESIGNS = {
    "classical": Design(1, excitation=False, policy="classical", wdl=False),
    "residual": Design(3, excitation=False),
    "se": Design(),
    "se-classical": Design(policy="classical", mish=True, wdl=False),
    "se-attention": Design(policy="attention", policy_encoders=1),
    "se-attention-mish": Design(policy="attention", policy_encoders=1, mish=True),
    "attention": Design(6, **_BODY),
    "smolgen": Design(6, **_MODERN, activations=(7, 8)),
    "smolgen-labelled-se": Design(4, **_MODERN),
    "smolgen-labelled-134": Design(134, **_MODERN, activations=(7, 1), several_heads=True),
    "smolgen-selu": Design(6, **_MODERN, activations=(6, 2), policy_encoders=1),
    "dense-embedding": Design(7, **_MODERN, activations=(7, 1), dense_embedding=True, several_heads=True),
    "dense-embedding-labelled-6": Design(6, **_MODERN, dense_embedding=True, several_heads=True, policy_encoders=1),
}


def network_message(design, seed=0):
    form = {1: design.input_format, 2: 1 + design.wdl, 3: design.structure, 4: POLICIES[design.policy]}
    form |= {5: 1 + design.wdl, 7: int(design.mish), 8: design.activations[0], 9: design.activations[1]}
    if design.structure >= 7:
        form[10] = 1 + design.dense_embedding
    return outer_message(form) | {10: _Weights(design, np.random.default_rng(seed)).message()}


def outer_message(form):
    return {1: np.uint32(0x1C0), 3: {1: 0, 2: 21}, 4: {1: 1, 2: form}}


def write_message(path, message):
    path.write_bytes(gzip.compress(encoded(message), 1) if path.suffix == ".gz" else encoded(message))
    return path


def write_network(path, design, seed=0):
    return write_message(path, network_message(design, seed))


def encoded(message):
    return b"".join(
        _field(number, value)
        for number, values in sorted(message.items())
        for value in (values if isinstance(values, list) else [values])
    )


def _field(number, value):
    if isinstance(value, np.uint32 | float):
        return _varint(8 * number + 5) + struct.pack("<f" if isinstance(value, float) else "<I", value)
    if isinstance(value, int):
        return _varint(8 * number) + _varint(value)
    data = encoded(value) if isinstance(value, dict) else value
    return _varint(8 * number + 2) + _varint(len(data)) + data


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


@dataclass
class _Weights:
    design: Design
    random: np.random.Generator

    def tensor(self, count, spread, centre=0.0):
        stored = self.random.integers(65536, size=count)
        values = (centre + spread * (stored / 32767.5 - 1)).astype("<f4")
        data = [stored.astype("<u2"), values.astype("<f2"), (values.view("<u4") >> 16).astype("<u2"), values]
        layer = {1: float(centre - spread), 2: float(centre + spread)}
        return layer | {3: data[max(0, self.design.encoding - 1)].tobytes(), 4: self.design.encoding or []}

    def dense(self, number, inputs, outputs):
        return {number: self.tensor(inputs * outputs, 2 / inputs**0.5), number + 1: self.tensor(outputs, 0.3)}

    def norm(self, number, channels):
        return {number: self.tensor(channels, 0.3, 1), number + 1: self.tensor(channels, 0.3)}

    def convolution(self, kernel, inputs, outputs, normalised=True):
        block = {1: self.tensor(kernel**2 * inputs * outputs, 2 / (kernel * inputs**0.5)), 2: self.tensor(outputs, 0.3)}
        if normalised:
            block |= {3: self.tensor(outputs, 0.3), 4: self.tensor(outputs, 0.3, 1)}
            block |= self.norm(5, outputs) if self.design.structure > 1 else {}
        return block

    def residual(self):
        block = {number: self.convolution(3, CHANNELS, CHANNELS) for number in (1, 2)}
        if self.design.excitation:
            block[3] = self.dense(1, CHANNELS, 4) | self.dense(3, 4, 2 * CHANNELS)
        return block

    def feed_forward(self, number):
        return {number: self.dense(1, CHANNELS, 24) | self.dense(3, 24, CHANNELS)} | self.norm(number + 1, CHANNELS)

    def encoder(self, smolgen=False):
        attention = {}
        for number in (1, 3, 5, 7):
            attention |= self.dense(number, CHANNELS, CHANNELS)
        if smolgen:
            attention[9] = {1: self.tensor(CHANNELS * 4, 0.5)} | self.dense(2, 64 * 4, 12) | self.norm(4, 12)
            attention[9] |= self.dense(6, 12, HEADS * SMOLGEN) | self.norm(8, HEADS * SMOLGEN)
        return {1: attention} | self.norm(2, CHANNELS) | self.feed_forward(4)

    def body(self):
        design, weights = self.design, {}
        if design.blocks:
            weights = {1: self.convolution(3, 112, CHANNELS), 2: [self.residual() for _ in range(design.blocks)]}
        if design.encoders:
            weights |= self.dense(25, 112 + (4 if design.dense_embedding else 64), CHANNELS)
            weights |= {27: [self.encoder(design.smolgen) for _ in range(design.encoders)], 28: HEADS}
        if design.dense_embedding:
            weights |= self.dense(37, 768, 64 * 4) | self.norm(39, CHANNELS) | self.feed_forward(41)
        if design.gates:
            weights |= self.norm(33, 64 * CHANNELS)
        if design.smolgen:
            weights[35] = self.tensor(4096 * SMOLGEN, 0.6)
        return weights

    def policy(self):
        design = self.design
        if design.policy == "classical":
            return {3: self.convolution(1, CHANNELS, 4)} | self.dense(4, 64 * 4, 1858)
        if design.policy == "convolution":
            return {11: self.convolution(3, CHANNELS, CHANNELS), 3: self.convolution(3, CHANNELS, 80, False)}
        query, key, promotions, encoders, heads = (3, 5, 7, 8, 9) if design.several_heads else (17, 19, 22, 21, 24)
        head = self.dense(query, CHANNELS, 8) | self.dense(key, CHANNELS, 8) | {promotions: self.tensor(4 * 8, 0.5)}
        head |= {encoders: [self.encoder() for _ in range(design.policy_encoders)], heads: HEADS}
        if design.several_heads:
            return {45: self.dense(1, CHANNELS, CHANNELS) | {3: head}}
        return self.dense(4, CHANNELS, CHANNELS) | head

    def value(self):
        design = self.design
        squares, hidden, output = (1, 3, 5) if design.several_heads else (29, 7, 9)
        head = self.dense(squares, CHANNELS, 32) if design.encoders else {6: self.convolution(1, CHANNELS, 32)}
        head |= self.dense(hidden, 64 * 32, 16) | self.dense(output, 16, 3 if design.wdl else 1)
        return {44: {1: head}} if design.several_heads else head

    def message(self):
        return self.body() | self.policy() | self.value()
