"""Files that can be rebuilt: their folder, and a seal that shows if they are damaged or made for something else."""

import hashlib
import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("ENGINE_PROXY_CACHE") or platformdirs.user_cache_dir("engine-proxy", appauthor=False))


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
