"""Reads an ONNX file that may come from anyone: it gets standard operators, and no file from outside its folder."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar

import onnx
from google.protobuf.message import Message
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, external_data_helper, inliner, numpy_helper

from adapters.agents.networks.model_file import ModelError, check_expansion, check_parts, damaged, unsupported
from adapters.agents.networks.protobuf import parse

Part = TypeVar("Part", bound=Message)
_STANDARD = ("", "ai.onnx")
_MAX_ARGUMENT_BYTES = 1000


def load(data: bytes, folder: Path | None) -> ModelProto:
    """A model that holds all of its weights. Without a folder it may refer to no other file."""
    model = parse(ModelProto, data)
    check_parts(len(model.graph.node) + len(model.graph.initializer))
    if not (model.graph.output and model.opset_import):
        raise EOFError
    if model.ir_version > onnx.IR_VERSION or opset(model) > onnx.defs.onnx_opset_version():
        raise ModelError(f"it is too new (ONNX format {model.ir_version}, operator set {opset(model)})")
    if not all(map(_is_text, parts(model, Message))):
        raise damaged("a name is not text")
    try:
        _check_growth(model, len(data), folder)
        for tensor in _external(model):
            external_data_helper.load_external_data_for_tensor(tensor, str(_file(tensor, folder).parent.resolve()))
            tensor.data_location = TensorProto.DEFAULT
            del tensor.external_data[:]
        if model.functions:
            model = inliner.inline_local_functions(model)
        for node in parts(model, NodeProto):
            if node.domain not in _STANDARD:
                raise ModelError(f"it uses {f'{node.domain}.{node.op_type}'[:60]!r}, which is no standard operator")
        # Not the full check, whose inference of shapes has no limit on memory. `footprint` does that part.
        onnx.checker.check_model(model)
        for tensor in parts(model, TensorProto):
            numpy_helper.to_array(tensor)  # The checker lets data pass that is too long for its shape.
    except (onnx.checker.ValidationError, ValueError, RuntimeError, KeyError, TypeError) as error:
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


def _check_growth(model: ModelProto, size: int, folder: Path | None) -> None:
    """Many tensors may name the same bytes of a file, and functions may call one another many times over."""
    functions = {(each.domain, each.name, each.overload): each for each in model.functions}
    bodies = cache(lambda key: expanded(functions[key]))

    def called(node: NodeProto) -> tuple[int, int]:
        if (key := (node.domain, node.op_type, node.overload)) not in functions:
            return 0, 0
        arguments = (*node.attribute, *functions[key].attribute_proto)
        if any(each.ByteSize() > _MAX_ARGUMENT_BYTES or each.HasField("g") or each.graphs for each in arguments):
            raise unsupported("a function that takes weights or a graph as an attribute")
        return bodies(key)

    def expanded(part: Message) -> tuple[int, int]:
        """Operations and bytes."""
        calls = [called(node) for node in parts(part, NodeProto)]
        read = sum(_stored_bytes(tensor, folder) for tensor in _external(part))
        return len(calls) + sum(count for count, _ in calls), part.ByteSize() + read + sum(held for _, held in calls)

    operations, total = expanded(model.graph)
    check_parts(operations)
    total = max(total, sum(_stored_bytes(tensor, folder) for tensor in _external(model)))
    check_expansion(total, size + sum(path.stat().st_size for path in _files(model, folder)))


def _stored_bytes(tensor: TensorProto, folder: Path | None) -> int:
    whole = _file(tensor, folder).stat().st_size
    return max(0, external_data_helper.ExternalDataInfo(tensor).length or whole)


def _is_text(part: Message) -> bool:
    """Text that is not UTF-8 arrives as bytes."""
    names = [*part.input, *part.output, part.op_type] if isinstance(part, NodeProto) else []
    return all(isinstance(name, str) for name in (*names, getattr(part, "name", "")))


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


def _external(model: Message) -> list[TensorProto]:
    return [tensor for tensor in parts(model, TensorProto) if tensor.data_location == TensorProto.EXTERNAL]


def parts(message: Message, kind: type[Part]) -> Iterator[Part]:
    """At any depth: subgraphs, functions, attributes and sparse tensors can all hold them."""
    if isinstance(message, kind):
        yield message
    if isinstance(message, TensorProto | ValueInfoProto):
        return
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if isinstance(value, Message) else value:
                yield from parts(child, kind)
