"""The folder for files that can be rebuilt."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("ENGINE_PROXY_CACHE") or platformdirs.user_cache_dir("engine-proxy", appauthor=False))
