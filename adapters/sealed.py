"""Cached bytes that show whether they are damaged, or were made for something else."""

import hashlib
from pathlib import Path

_DIGEST_BYTES = 32


def seal(content: bytes, purpose: str = "") -> bytes:
    return hashlib.sha256(purpose.encode() + content).digest() + content


def read_sealed(path: Path, purpose: str = "") -> bytes | None:
    try:
        sealed = path.read_bytes()
    except OSError:
        return None
    content = sealed[_DIGEST_BYTES:]
    return content if seal(content, purpose) == sealed else None
