"""Cuts a graph at its fused layers, into as few stages as their order allows."""

from collections.abc import Iterable, Sequence

from onnx import ModelProto, NodeProto, TensorProto, helper

from adapters.agents.networks.fast.fusion import LAYER, Fusion
from adapters.agents.networks.fast.plan import Layer, Plan, Stage


def make_plan(model: ModelProto) -> Plan | None:
    """None unless compiled code would take most of the tower. Changes the model."""
    fusion = Fusion(model)
    fusion.rewrite()
    if not fusion.pays:
        return None
    graph, outputs = model.graph, [entry.name for entry in model.graph.output]
    shapes = {
        entry.name: tuple(axis.dim_value for axis in entry.type.tensor_type.shape.dim[1:]) for entry in graph.input
    }
    groups, variable = _groups(_needed(graph.node, outputs), set(shapes))
    if not variable.issuperset(outputs):
        return None
    fixed = [node for node in graph.node if variable.isdisjoint(node.input)]

    def stage(nodes: list[NodeProto], results: list[str]) -> Stage:
        nodes = _needed([*fixed, *nodes], results)
        read = {name for node in nodes for name in node.input}
        inputs = sorted(read & variable - {name for node in nodes for name in node.output})
        ends = [
            [helper.make_tensor_value_info(n, fusion.element_types.get(n, TensorProto.FLOAT), None) for n in names]
            for names in (inputs, results)
        ]
        tensors = [tensor for tensor in graph.initializer if tensor.name in read or tensor.name in results]
        part = helper.make_graph(nodes, "stage", ends[0], ends[1], tensors)
        whole = helper.make_model(part, opset_imports=model.opset_import, ir_version=model.ir_version)
        return Stage(whole.SerializeToString(), inputs, results)

    steps: list[Stage | Layer] = []
    wanted = set(outputs)
    for nodes in reversed(groups):
        if nodes[0].op_type == LAYER:
            layer = fusion.layers[nodes[0].name]
            layer.raw, layer.gated = (name if name in wanted else "" for name in (layer.raw, layer.gated))
            steps.append(layer)
        else:
            steps.append(stage(nodes, [name for node in nodes for name in node.output if name in wanted]))
        wanted.update(steps[-1].inputs)
    constants = {name for step in steps if isinstance(step, Layer) for name in step.constants}
    return Plan(shapes, outputs, stage([], sorted(constants)), steps[::-1])


def _needed(nodes: Sequence[NodeProto], results: Iterable[str]) -> list[NodeProto]:
    wanted, kept = set(results), []
    for node in reversed(nodes):
        if not wanted.isdisjoint(node.output):
            wanted.update(filter(None, node.input))
            kept.append(node)
    return kept[::-1]


def _groups(nodes: list[NodeProto], variable: set[str]) -> tuple[list[list[NodeProto]], set[str]]:
    """Each layer is a group. Other nodes wait until a layer needs one. Also gives the tensors that inputs affect."""
    groups, waiting = [], list[NodeProto]()
    for node in nodes:
        if variable.isdisjoint(node.input):
            continue
        variable.update(filter(None, node.output))
        if node.op_type != LAYER:
            waiting.append(node)
            continue
        if _needed(waiting, node.input):
            groups.append(waiting)
            waiting = []
        groups.append([node])
    return [*groups, waiting], variable
