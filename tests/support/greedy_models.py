"""Small model files that ask for far more memory or time than their size suggests."""

import gzip

import numpy as np
from onnx import TensorProto, helper, numpy_helper

STARTS = {
    "KataGo": (b"net 8 22 19", b" "),
    "Leela Zero": (b"1\n", b"0 "),
    "lc0": (b"\x0d\xc0\x01\x00\x00", b"\0"),
    "ONNX": (b"\x08\x09\x12", b"\0"),
}
HUGE = 1 << 36


def gzip_bomb(family, mebibytes):
    start, filling = STARTS[family]
    return gzip.compress(start) + gzip.compress(filling * ((1 << 20) // len(filling))) * mebibytes


def value_of(nodes, tensors=(), functions=()):
    """A Go network whose value depends on the tensor `x` that the nodes make."""
    ending = [
        helper.make_node("ReduceMean", ["x"], ["small"], keepdims=0),
        helper.make_node("ReduceMean", ["planes", "axes"], ["mean"], keepdims=0),
        helper.make_node("Mul", ["mean", "small"], ["value"]),
    ]
    planes = helper.make_tensor_value_info("planes", TensorProto.FLOAT, ["batch", 17, "height", "width"])
    value = helper.make_tensor_value_info("value", TensorProto.FLOAT, ["batch"])
    graph = helper.make_graph([*nodes, *ending], "net", [planes], [value], [*tensors, _tensor("axes", [1, 2, 3])])
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("own", 1)]
    model = helper.make_model(graph, opset_imports=opsets, functions=functions, ir_version=9)
    contract = {"game": "go", "encoding": "alphago-zero", "heads": "value"}
    helper.set_model_props(model, {f"engine_proxy.{key}": entry for key, entry in contract.items()})
    return model.SerializeToString()


def constant(size=HUGE):
    return value_of([helper.make_node("ConstantOfShape", ["shape"], ["x"])], [_tensor("shape", [size])])


def computed_shape():
    nodes = [helper.make_node("Shape", ["planes"], ["sides"]), helper.make_node("Mul", ["sides", "sides"], ["times"])]
    return value_of([*nodes, helper.make_node("Tile", ["planes", "times"], ["x"])])


def shape_from_the_board():
    nodes = [
        helper.make_node("ReduceSum", ["planes", "axes"], ["stones"], keepdims=0),
        helper.make_node("Cast", ["stones"], ["shape"], to=TensorProto.INT64),
    ]
    return value_of([*nodes, helper.make_node("ConstantOfShape", ["shape"], ["x"])])


def many_axes(count=10_000_000):
    ones = helper.make_node("ConstantOfShape", ["count"], ["shape"], value=_tensor("one", [1]))
    return value_of([ones, helper.make_node("ConstantOfShape", ["shape"], ["x"])], [_tensor("count", [count])])


def hidden_in_a_branch(size=HUGE):
    made = helper.make_tensor_value_info("made", TensorProto.FLOAT, None)
    branch = helper.make_graph([helper.make_node("ConstantOfShape", ["shape"], ["made"])], "branch", [], [made])
    choice = helper.make_node("If", ["yes"], ["x"], then_branch=branch, else_branch=branch)
    return value_of([choice], [_tensor("shape", [size]), _tensor("yes", True)])


def endless_loop():
    def entries(**kinds):
        return [helper.make_tensor_value_info(name, kind, []) for name, kind in kinds.items()]

    steps = [helper.make_node("Identity", ["go"], ["again"]), helper.make_node("Neg", ["old"], ["new"])]
    given = entries(turn=TensorProto.INT64, go=TensorProto.BOOL, old=TensorProto.FLOAT)
    body = helper.make_graph(steps, "body", given, entries(again=TensorProto.BOOL, new=TensorProto.FLOAT))
    loop = helper.make_node("Loop", ["", "yes", "one"], ["x"], body=body)
    return value_of([loop], [_tensor("yes", True), _tensor("one", np.float32(1))])


def doubling_functions(depth=40):
    def call(level, source, target):
        return helper.make_node(f"f{level}" if level else "Abs", [source], [target], domain="own" * (level > 0))

    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("own", 1)]
    functions = [
        helper.make_function("own", f"f{level + 1}", ["a"], ["c"], [call(level, *"ab"), call(level, *"bc")], opsets)
        for level in range(depth)
    ]
    return value_of([call(depth, "planes", "x")], functions=functions)


def repeated_weights(folder, count=5000):
    (folder / "weights").write_bytes(bytes(1 << 20))
    tensors = [TensorProto(name=f"w{n}", data_type=TensorProto.FLOAT, dims=[1 << 18]) for n in range(count)]
    for tensor in tensors:
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights")
    return value_of([helper.make_node("Sum", [tensor.name for tensor in tensors], ["x"])], tensors)


def _tensor(name, value):
    return numpy_helper.from_array(np.array(value), name)
