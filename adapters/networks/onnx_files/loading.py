"""Reads an ONNX file that may come from anyone: it gets standard operators, and no file from outside its folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import onnx
from google.protobuf.message import Message
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, external_data_helper, inliner

from adapters.networks.model_file import MAX_UNPACKED_BYTES, ModelError, damaged
from adapters.networks.protobuf import parse

Part = TypeVar("Part", bound=Message)
_STANDARD = ("", "ai.onnx")


def load(data: bytes, folder: Path | None) -> ModelProto:
    """A model that holds all of its weights. Without a folder it may refer to no other file."""
    model = parse(ModelProto, data)
    if not (model.graph.output and model.opset_import):
        raise EOFError
    if model.ir_version > onnx.IR_VERSION or opset(model) > onnx.defs.onnx_opset_version():
        raise ModelError(f"it is too new (ONNX format {model.ir_version}, operator set {opset(model)})")
    if sum(path.stat().st_size for path in _files(model, folder)) > MAX_UNPACKED_BYTES:
        raise ModelError(f"its weights take more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    try:
        for tensor in _external(model):
            external_data_helper.load_external_data_for_tensor(tensor, str(_file(tensor, folder).parent.resolve()))
            tensor.data_location = TensorProto.DEFAULT
            del tensor.external_data[:]
        if model.functions:
            model = inliner.inline_local_functions(model)
        for node in _parts(model, NodeProto):
            if node.domain not in _STANDARD:
                raise ModelError(f"it uses {f'{node.domain}.{node.op_type}'[:60]!r}, which is no standard operator")
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, ValueError, RuntimeError) as error:
        raise damaged(" ".join(str(error).split())[:200]) from error
    return model


def companions(data: bytes, folder: Path) -> list[Path]:
    return _files(parse(ModelProto, data), folder)


def opset(model: ModelProto) -> int:
    return max((int(entry.version) for entry in model.opset_import if entry.domain in _STANDARD), default=0)


def metadata(model: ModelProto) -> dict[str, str]:
    # Text that is not UTF-8 arrives as bytes.
    return {str(entry.key): str(entry.value) for entry in model.metadata_props}


def inputs(model: ModelProto) -> dict[str, ValueInfoProto]:
    weights = {tensor.name for tensor in model.graph.initializer}
    return {entry.name: entry for entry in model.graph.input if entry.name not in weights}


def outputs(model: ModelProto) -> dict[str, ValueInfoProto]:
    return {entry.name: entry for entry in model.graph.output}


def shape(entry: ValueInfoProto) -> list[int]:
    """A free axis is 0."""
    return [max(0, axis.dim_value) for axis in entry.type.tensor_type.shape.dim]


def _files(model: ModelProto, folder: Path | None) -> list[Path]:
    return sorted({_file(tensor, folder) for tensor in _external(model)})


def _file(tensor: TensorProto, folder: Path | None) -> Path:
    """Judged by its name before it is touched: on Windows, merely looking at a path can reach another machine."""
    names = [entry.value for entry in tensor.external_data if entry.key == "location"]
    name = names[0] if len(names) == 1 else ""
    if folder is None or not isinstance(name, str) or not name.strip(". ") or set(name) & set("/\\:\0"):
        raise ModelError(f"it refers to {name[:80]!r}, which is not a file in its own folder")
    path = folder / name
    if path.is_symlink() or not path.is_file():
        raise ModelError(f"its weights are in {name[:80]!r}, which is missing, or is not a plain file")
    return path


def _external(model: ModelProto) -> list[TensorProto]:
    return [tensor for tensor in _parts(model, TensorProto) if tensor.data_location == TensorProto.EXTERNAL]


def _parts(message: Message, kind: type[Part]) -> Iterator[Part]:
    """At any depth: subgraphs, functions, attributes and sparse tensors can all hold them."""
    if isinstance(message, kind):
        yield message
    if isinstance(message, TensorProto | ValueInfoProto):
        return
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if isinstance(value, Message) else value:
                yield from _parts(child, kind)
