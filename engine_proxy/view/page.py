from typing import Any

from explain.explanation import Explanation


def live_page() -> str:
    return "<!doctype html><title>engine-proxy</title>"


def move_entry(explanation: Explanation, ply: int) -> dict[str, Any]:
    return {"ply": ply, "move": explanation.move}


def move_view(explanation: Explanation) -> dict[str, Any]:
    return explanation.to_record()
