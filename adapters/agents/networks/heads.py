"""The outputs that a network may have, and the results that they give."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.agents.action_values import CHOICE_LOGIT
from adapters.agents.networks.encoding import Encoding
from adapters.agents.networks.family import Contract, Tensors
from adapters.agents.networks.model_file import ModelError
from explain.evaluation import Result

MOVE_HEADS = ("policy", "q")
"""A number for each move. The first of these that a network has gives its action values."""
HEADS = (*MOVE_HEADS, "value", "wdl", "lead", "ownership")
_ROUNDING = 1e-3


def move_head(contract: Contract) -> str | None:
    return next((head for head in MOVE_HEADS if head in contract.heads), None)


def checked(outputs: Tensors, contract: Contract, count: int, policy_size: int) -> Tensors:
    """Each output as [position, number], if it is what the contract promises."""
    # KataGo's own value is three logits: a win, a loss, and no result.
    value_widths = (1, 3) if contract.encoding.startswith("katago") else (1,)
    widths = {"value": value_widths, "wdl": (3,), "lead": (1,), "ownership": (policy_size - 1,)}
    outputs = {head: _unmasked(output) if head in MOVE_HEADS else output for head, output in outputs.items()}
    for head, output in outputs.items():
        allowed = widths.get(head, (policy_size,))
        if output.shape[:1] != (count,) or output[0].size not in allowed:
            raise ModelError(f"its {head} has the shape {list(output.shape)} where {[count, allowed[0]]} is needed")
        if not np.isfinite(output).all():
            raise ModelError(f"its {head} has values that are not finite")
        is_bounded = head == "ownership" or (head == "value" and output.size == count)
        if is_bounded and np.abs(output).max() > 1 + _ROUNDING:
            what = "an ownership" if head == "ownership" else "a value"
            raise ModelError(f"it gave {what} of {output.flat[np.abs(output).argmax()]:.3g}, outside -1..1")
    return {head: output.reshape(count, -1) for head, output in outputs.items()}


def _unmasked(output: NDArray[np.float32]) -> NDArray[np.float32]:
    """A network may rule moves out with -inf."""
    if output.ndim < 2 or not (is_masked := output == -np.inf).any():
        return output
    floors = np.where(is_masked, np.inf, output).min(axis=tuple(range(1, output.ndim)), keepdims=True) - CHOICE_LOGIT
    return np.where(is_masked, floors, output)


def decode(outputs: Tensors, positions: Sequence[Any], contract: Contract, encoding: Encoding) -> list[Result]:
    legal = encoding.legal(positions)
    values = np.full(legal.shape, np.nan, np.float32)
    if head := move_head(contract):
        rows = map(np.ndarray.take, outputs[head], map(encoding.policy_indices, positions))
        np.copyto(values, np.array(list(rows)), where=legal)
    wins, undecided = _outcomes(outputs, [encoding.may_end_undecided(position) for position in positions])
    leads = (outputs["lead"][:, 0] * (1 - undecided)).tolist() if "lead" in outputs else [None] * len(positions)
    owners: Any = [None] * len(positions)
    if "ownership" in outputs:
        owners = outputs["ownership"].take(encoding.policy_indices(positions[0])[:-1], axis=1).astype(np.float16)
    each = zip(values, wins, leads, owners, strict=True)
    return [Result(row, win, lead, ownership=owned) for row, win, lead, owned in each]


def _outcomes(outputs: Tensors, may_end_undecided: list[bool]) -> tuple[list[Any], NDArray[np.float64] | float]:
    """The expected results, and the chances of no result, in which case KataGo counts no lead."""
    if "wdl" in outputs:
        win, draw, _ = _chances(outputs["wdl"])
        return (win + draw / 2).tolist(), 0.0
    if "value" not in outputs:
        return [None] * len(may_end_undecided), 0.0
    if outputs["value"].shape[1] == 1:
        return ((outputs["value"][:, 0].clip(-1, 1) + 1) / 2).tolist(), 0.0
    logits = outputs["value"].copy()
    logits[np.logical_not(may_end_undecided), 2] = -np.inf
    win, _, no_result = _chances(logits)
    return (win + no_result / 2).tolist(), no_result


def _chances(logits: NDArray[np.float32]) -> NDArray[np.float64]:
    odds = np.exp(logits.astype(np.float64) - logits.max(axis=1, keepdims=True))
    chances: NDArray[np.float64] = (odds / odds.sum(axis=1, keepdims=True)).T
    return chances
