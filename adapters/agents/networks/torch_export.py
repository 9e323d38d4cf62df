"""Writes a PyTorch module as an ONNX file that states its own contract."""

import io
import pickle
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from adapters.agents.networks import onnx_contract, runtime
from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.family import BoardSize, Contract, Tensors
from adapters.agents.networks.footprint import check_footprint
from adapters.agents.networks.graph import OPSET
from adapters.agents.networks.graph_cache import Model
from adapters.agents.networks.heads import checked
from adapters.agents.networks.model_file import ModelError
from adapters.support.files import write_atomically
from explain.errors import EvaluatorError, InputError

_OTHER_SIZE = (9, 7)
_TOLERANCE = 1e-3
_STATE_KEYS = ("state_dict", "model_state_dict", "model")


def export_module(
    module: torch.nn.Module,
    path: Path | str,
    *,
    game: str | None = None,
    encoding: str,
    heads: Sequence[str],
    name: str | None = None,
    temperature: float | None = None,
    size: int | BoardSize | None = None,
) -> None:
    """Exports the module in evaluation mode, and checks that the file computes what the module does.

    `forward` gets the encoding's inputs in order, as float32 with the batch first: `planes`, and for "katago" also
    `globals`. It returns one tensor for each of `heads`: alone, as a tuple in that order, or as a dict by name.
    All are from the mover's side:

        policy  [batch, moves]  logits, in the encoding's order of moves; those of illegal moves are ignored
        q       [batch, moves]  action values; the policy is softmax(q / temperature), so state `temperature`
        value   [batch] or [batch, 1]  the expected result in -1..1
        wdl     [batch, 3]      logits of a win, a draw and a loss
        lead    [batch] or [batch, 1]  the expected margin, in points or pawns
        ownership  [batch, points]  in Go, who will own each point, -1..1, in the policy's order

    `size` is the side, or the width and height, of the only Go board that the module can play on. Without it the
    file's height and width are free.
    """
    path, fixed = Path(path), (size, size) if isinstance(size, int) else size
    try:
        contract = onnx_contract.make_contract(encoding, list(heads), name or path.stem, temperature, game)
        modes = [(part, part.training) for part in module.modules()]
        try:
            model = _export(_Heads(module, contract.heads).eval(), contract._replace(size=fixed))
        finally:
            for part, training in modes:
                part.training = training
        write_atomically(path, [model.SerializeToString()])
    except (ModelError, OSError) as error:
        raise InputError(f"cannot export to {path}: {getattr(error, 'strerror', None) or error}") from error


def load_weights(module: torch.nn.Module, path: Path) -> None:
    """From a saved `state_dict`, or a checkpoint that holds one. No code from the file is run."""
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        nested = (state[key] for key in _STATE_KEYS if isinstance(state.get(key), Mapping))
        module.load_state_dict(next(nested, state))
    except pickle.UnpicklingError as error:
        raise InputError(f"{path} is not a file of plain tensors; save the module's state_dict()") from error
    except Exception as error:  # PyTorch's errors share no other base.
        cause = " ".join(str(error).split())[:300] or "the file is truncated"
        raise InputError(f"cannot load the weights {path}: {cause}") from error


class _Heads(torch.nn.Module):
    """Returns the heads as a tuple, however the module does."""

    def __init__(self, module: torch.nn.Module, heads: tuple[str, ...]) -> None:
        super().__init__()
        self.module, self.heads = module, heads

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        outputs = self.module(*inputs)
        if isinstance(outputs, Mapping):
            outputs = [outputs[head] for head in self.heads if head in outputs]
        outputs = (outputs,) if isinstance(outputs, torch.Tensor) else tuple(outputs)
        if len(outputs) != len(self.heads):
            raise ModelError(f"the module returns {len(outputs)} tensors for the heads {', '.join(self.heads)}")
        return outputs


def _export(module: _Heads, contract: Contract) -> onnx.ModelProto:
    encoding = ENCODINGS[contract.encoding]
    size = contract.size or encoding.usual_size
    if not encoding.fits(size):
        raise ModelError("{} has no board of {}x{}".format(encoding.game, *size))
    free = {
        name: {index: axis for index, axis in enumerate(shape, 1) if isinstance(axis, str) and not contract.size}
        for name, shape in encoding.inputs.items()
    }
    examples = _random_inputs(contract, size, 2)
    _answers(module, contract, examples, size)
    buffer: Any = io.BytesIO()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # What tracing warns of is tested below.
            torch.onnx.export(
                module,
                _as_torch(module, examples),
                buffer,
                input_names=list(encoding.inputs),
                output_names=list(contract.heads),
                dynamic_axes={name: {0: "batch", **free.get(name, {})} for name in (*free, *contract.heads)},
                opset_version=OPSET,
                dynamo=False,
            )
    except Exception as error:  # The module is the user's, and may raise anything.
        raise ModelError(f"PyTorch cannot trace the module: {_first_line(error)}") from error
    model = onnx.load_model_from_string(buffer.getvalue())
    onnx_contract.label(model, contract)
    for each in (size, _OTHER_SIZE) if any(free.values()) else (size,):
        _compare(module, model, contract, each)
    return model


def _compare(module: _Heads, model: onnx.ModelProto, contract: Contract, size: BoardSize) -> None:
    inputs = _random_inputs(contract, size, 3)
    expected = _answers(module, contract, inputs, size)
    graph = onnx_contract.read(model).build(size)
    check_footprint(graph.model("weights"))
    try:
        found = runtime.Runtime(Model(graph.serialise(), graph.work), [runtime.CPU]).run(inputs)
    except EvaluatorError as error:
        raise ModelError(f"the traced module fails on another batch or board: {error}") from error
    for head, values in expected.items():
        tolerance = _TOLERANCE * max(1, np.abs(values).max())
        if found[head].shape != values.shape or not np.allclose(found[head], values, rtol=0, atol=tolerance):
            raise ModelError(f"the traced {head} differs from the module's; does `forward` branch on its input?")


def _answers(module: _Heads, contract: Contract, inputs: Tensors, size: BoardSize) -> Tensors:
    try:
        with torch.no_grad():
            outputs = [output.float().cpu().numpy() for output in module(*_as_torch(module, inputs))]
        policy_size = ENCODINGS[contract.encoding].policy_size(size)
        return checked(dict(zip(contract.heads, outputs, strict=True)), contract, len(inputs["planes"]), policy_size)
    except Exception as error:
        free = not contract.size and "width" in ENCODINGS[contract.encoding].inputs["planes"]
        hint = "; if it plays on one board size only, state that size" * free
        shape = list(inputs["planes"].shape)
        raise ModelError(f"the module fails on planes of the shape {shape}: {_first_line(error)}{hint}") from error


def _random_inputs(contract: Contract, size: BoardSize, count: int) -> Tensors:
    random, shapes = np.random.default_rng(count), ENCODINGS[contract.encoding].shapes(size)
    inputs = {name: (random.random((count, *shape)) < 0.2).astype(np.float32) for name, shape in shapes.items()}
    if contract.encoding.startswith("katago"):
        inputs["planes"][:, 0] = 1  # The mask of the board, by whose sum a module may divide.
    return inputs


def _as_torch(module: torch.nn.Module, inputs: Tensors) -> tuple[torch.Tensor, ...]:
    device = next((parameter.device for parameter in module.parameters()), None)
    return tuple(torch.as_tensor(tensor, device=device) for tensor in inputs.values())


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
