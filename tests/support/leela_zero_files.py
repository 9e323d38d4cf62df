"""Writes Leela Zero weights files with random weights."""

import gzip

import numpy as np


def write_network(path, version=1, *, side=19, blocks=2, channels=8, seed=0):
    random, lines, points = np.random.default_rng(seed), [str(version)], side * side

    def tensor(count, spread, centre=0.0):
        lines.append(" ".join(map("{:.4g}".format, (centre + random.uniform(-spread, spread, count)).tolist())))

    def unit(kernel, inputs, outputs):
        tensor(kernel * kernel * inputs * outputs, 3 / (kernel * inputs**0.5))
        for centre in (0.3, 0, 1):
            tensor(outputs, 0.3, centre)

    def dense(inputs, outputs, gain):
        tensor(inputs * outputs, gain / inputs**0.5)
        tensor(outputs, 0.1)

    unit(3, 18, channels)
    for _ in range(2 * blocks):
        unit(3, channels, channels)
    unit(1, channels, 2)
    dense(2 * points, points + 1, 2)
    unit(1, channels, 1)
    dense(points, 256, 1)
    dense(256, 1, 1)
    content = "\n".join(lines).encode()
    path.write_bytes(gzip.compress(content, 1) if path.suffix == ".gz" else content)
    return path
