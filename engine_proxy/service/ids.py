"""The ids of logged lines. Those that a release has stored must come out the same for ever."""

import hashlib
import json
from typing import Any

from adapters.records.history import History


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


def game_digest(history: History) -> str:
    """In a review's ids, the parts of a history are lists of their values."""

    def bare(value: Any) -> Any:
        if isinstance(value, dict):
            return list(value.values())
        return list(map(bare, value)) if isinstance(value, list) else value

    return digest({name: bare(value) for name, value in history.stored().items()})[:8]
