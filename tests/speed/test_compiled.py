"""Compiled convolutions give the answers of the plain graph, whatever surrounds them."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from adapters.agents.networks import devices, loading
from adapters.agents.networks.families import NetworkFile
from adapters.agents.networks.fast import lanes, plan
from adapters.agents.networks.fast.fusion import Fusion
from adapters.agents.networks.fast.program import Program
from adapters.agents.networks.fast.stored import compiled_plan
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.graph_cache import Model
from adapters.agents.networks.layers import Convolution, Dense, Norm
from explain.errors import EvaluatorError
from tests.support import katago_files
from tests.support.networks import PLAIN_CPU

ACTIVATIONS = ("identity", "relu", "mish", "silu", "squared relu")


@pytest.fixture(autouse=True)
def on_any_processor(monkeypatch):
    monkeypatch.setattr(lanes, "IS_SUPPORTED", True)


class Maker:
    def __init__(self, seed, width=9, height=9):
        self.random, self.graph = np.random.default_rng(seed), Graph(width, height)

    def numbers(self, *shape, scale=1.0):
        return (self.random.normal(size=shape) * scale).astype(np.float32)

    def input(self, channels):
        return self.graph.input("planes", channels, self.graph.height, self.graph.width)

    def convolve(self, x, inputs, outputs, side=3, dilation=1):
        weights = self.numbers(outputs, inputs, side, side, scale=(inputs * side * side) ** -0.5)
        bias = self.numbers(outputs) if self.random.random() < 0.5 else None
        return self.graph.convolve(x, Convolution(weights, bias, (dilation, dilation)))

    def model(self, *planes):
        for number, x in enumerate(planes):
            self.graph.output(f"output{number}", x, None, self.graph.height, self.graph.width)
        return Model(self.graph.serialise(), self.graph.work)


def tangle(seed):
    """Blocks that read any earlier tensor, so that some of what could be fused is also needed by itself."""
    dice = np.random.default_rng(seed)
    maker = Maker(seed, *dice.choice([(19, 19), (9, 9), (13, 7), (5, 13), (25, 3), (10, 16), (11, 11)]).tolist())
    graph, channels = maker.graph, int(dice.choice([32, 64, 96]))
    first = maker.convolve(maker.input(7), 7, channels, int(dice.choice([1, 3, 5])))
    tensors = [first, trunk := maker.convolve(first, channels, channels)]

    def earlier():
        return tensors[dice.integers(len(tensors))]

    def narrow(x):
        width = int(dice.choice([16, 32, 48]))
        return maker.convolve(maker.convolve(x, channels, width), width, channels, 1)

    def pooled():
        return graph.dense(graph.maximum(earlier()), Dense(maker.numbers(channels, channels, scale=0.05), None))

    blocks = [
        lambda x: maker.convolve(x, channels, channels),
        lambda x: maker.convolve(x, channels, channels, 1),
        lambda x: maker.convolve(x, channels, channels, *dice.choice([(5, 1), (3, 2)]).tolist()),
        lambda x: graph.add(*dice.permutation([x, earlier()]).tolist()),
        lambda x: graph.add(x, graph.constant(maker.numbers(1, channels, 1, 1))),
        lambda x: graph.add_everywhere(x, pooled()),
        lambda x: graph.normalise(x, Norm(maker.numbers(channels), maker.numbers(channels))),
        lambda x: graph.activate(x, str(dice.choice(ACTIVATIONS[:4]))),
        narrow,
    ]
    for block in dice.choice(len(blocks), 20, p=np.array([4, 2, 1, 4, 1, 2, 3, 4, 1]) / 22):
        tensors.append(blocks[block](tensors[-1] if dice.random() < 0.8 else earlier()))
    return maker.model(graph.add(tensors[-1], trunk), earlier())


@pytest.fixture
def at_any_cost(monkeypatch):
    monkeypatch.setattr(Fusion, "pays", True)


def compiled(model):
    program, _ = loading.load(model, devices.CPU)
    assert isinstance(program, Program)
    return program


def sparse_inputs(program, count):
    random = np.random.default_rng(count)
    numbers = {name: random.normal(size=(count, *shape)).astype(np.float32) for name, shape in program.shapes.items()}
    return {name: value * (abs(value) > 1) for name, value in numbers.items()}


def assert_plain_answers(model, counts=(1, 7, 2)):
    program, (plain, _) = compiled(model), loading.load(model, PLAIN_CPU)
    batches = [sparse_inputs(program, count) for count in counts]
    # All run before any is compared, so that an output in a reused buffer would show.
    for inputs, found in [(inputs, program.run(inputs, None)) for inputs in batches]:
        for name, wanted in plain.run(inputs, None).items():
            np.testing.assert_allclose(found[name], wanted, atol=1e-4 * abs(wanted).max())


@pytest.mark.parametrize("seed", range(30))
def test_a_random_graph_keeps_its_answers(seed, at_any_cost):
    assert_plain_answers(tangle(seed))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_residual_block_is_two_layers_if_its_activation_is_known(activation):
    maker = Maker(0)
    graph, x = maker.graph, maker.convolve(maker.input(3), 3, 32)
    y = graph.activate(graph.normalise(x, Norm(maker.numbers(32), maker.numbers(32))), activation)
    y = graph.activate(maker.convolve(y, 32, 32), activation)
    model = maker.model(graph.add(x, maker.convolve(y, 32, 32)))
    kinds = "".join(type(step).__name__[0] for step in compiled_plan(model.onnx).steps)
    assert kinds == ("SLLLS" if activation in ("identity", "relu", "mish") else "SLSLSLS")
    assert_plain_answers(model)


def through_one_layer(activation, values):
    maker = Maker(0)
    x = maker.input(32)
    same = maker.graph.convolve(x, Convolution(np.eye(32, dtype=np.float32)[..., None, None], None, (1, 1)))
    model = maker.model(maker.graph.activate(same, activation), maker.convolve(x, 32, 32))
    assert any(getattr(step, "activation", plan.IDENTITY) for step in compiled_plan(model.onnx).steps)
    planes = np.tile(np.array(values, np.float32)[:, None, None, None], (1, 32, 9, 9))
    return compiled(model).run({"planes": planes}, None)["output0"][:, 0, 0, 0]


def test_mish_is_accurate_over_its_whole_range():
    x = np.concatenate([np.linspace(-25, 25, 501), [-1e30, -1e4, 1e4, 1e30]])
    wanted = x * np.tanh(np.logaddexp(0, x))
    np.testing.assert_allclose(through_one_layer("mish", x), wanted, rtol=1e-6, atol=3e-6)


@pytest.mark.parametrize("activation", ["relu", "mish"])
def test_an_activation_does_not_hide_a_nan(activation):
    assert np.isnan(through_one_layer(activation, [np.nan, 1])).tolist() == [True, False]


def test_a_nested_network_of_katago_leaves_only_its_pooling_to_the_stages(tmp_path):
    shape = katago_files.Shape(128, 64, 32, 32, 32, (("gpool", "ordinary"), ("ordinary", "ordinary")))
    katago_files.write_network(path := tmp_path / "nested.bin", 15, shape)
    graph = NetworkFile(path).read().build((9, 9))
    model = Model(graph.serialise(), graph.work)
    layers = [step for step in compiled_plan(model.onnx).steps if isinstance(step, plan.Layer)]
    assert {layer.way for layer in layers} == {plan.WINOGRAD, plan.POINTWISE, plan.SPARSE}
    one_channel = 2  # The last layers of the policy and of the ownership.
    assert len(layers) == sum(node.op_type == "Conv" for node in graph.model().graph.node) - one_channel
    assert_plain_answers(model, [3])


def test_threads_do_not_share_buffers(at_any_cost):
    program = compiled(tangle(1))
    batches = [sparse_inputs(program, count) for count in range(1, 9)] * 4
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda inputs: program.run(inputs, None), batches))
    for inputs, found in zip(batches, together, strict=True):
        np.testing.assert_array_equal(found["output0"], program.run(inputs, None)["output0"])


def test_planes_of_another_size_are_refused(at_any_cost):
    program = compiled(tangle(2))
    with pytest.raises(ValueError, match="broadcast"):
        program.run({"planes": np.zeros((2, 7, 4, 4), np.float32)}, None)


def test_a_run_can_be_abandoned(at_any_cost):
    program, options = compiled(tangle(3)), loading.run_options()
    options.terminate = True
    with pytest.raises(EvaluatorError, match="abandoned"):
        program.run(sparse_inputs(program, 2), options)


def test_other_processors_and_small_boards_stay_with_onnx_runtime(monkeypatch):
    maker = Maker(0, 8, 8)
    assert compiled_plan(maker.model(maker.convolve(maker.input(32), 32, 32)).onnx) is None
    maker = Maker(0)
    compiled(model := maker.model(maker.convolve(maker.input(32), 32, 32)))
    monkeypatch.setattr(lanes, "IS_SUPPORTED", False)
    assert not isinstance(loading.load(model, devices.CPU)[0], Program)


def test_one_fitting_convolution_does_not_take_a_tower_from_the_faster_graph():
    maker = Maker(0)
    tower = maker.convolve(maker.convolve(maker.input(80), 80, 80), 80, 32)
    assert compiled_plan(maker.model(maker.convolve(tower, 32, 32)).onnx) is None


def test_what_pytorch_writes_for_padding_and_mish_is_fused():
    maker = Maker(0)
    graph, x = maker.graph, maker.input(32)
    for mish in (
        lambda x: graph.node("Mish", x),
        lambda x: graph.multiply(x, graph.node("Tanh", graph.node("Softplus", x))),
    ):
        x = mish(graph.node("Conv", x, graph.weight(maker.numbers(32, 32, 3, 3, scale=0.1)), auto_pad="SAME_UPPER"))
    model = maker.model(x)
    assert [step.activation for step in compiled_plan(model.onnx).steps[1:-1]] == [plan.MISH] * 2
    assert_plain_answers(model)


def test_lanes_follow_the_processor_that_numba_is_told_to_compile_for():
    code = "from adapters.agents.networks.fast.lanes import *\nassert (IS_SUPPORTED, WIDTH) == (False, 16)"
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"NUMBA_CPU_NAME": "generic"}, check=True)


def test_code_that_fails_to_compile_leaves_the_work_to_onnx_runtime(monkeypatch, at_any_cost):
    monkeypatch.setattr("adapters.agents.networks.fast.program.convolve", None)
    runner, shortfall = loading.load(tangle(0), devices.CPU)
    assert "could not be compiled" in shortfall and "not callable" in shortfall
    assert not isinstance(runner, Program) and runner.run(sparse_inputs(runner, 2), None)["output0"].any()


def test_the_narrow_lanes_of_avx2_give_the_same_answers():
    features = "+avx,+avx2,+fma" if lanes.WIDTH == 32 else ""
    narrow = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": features} if features else {}
    code = (
        "from tests.speed.test_compiled import *\nlanes.IS_SUPPORTED = Fusion.pays = True\nassert lanes.WIDTH == 16\n"
        "for seed in range(6): assert_plain_answers(tangle(seed))"
    )
    subprocess.run([sys.executable, "-c", code], env=os.environ | narrow, cwd=Path(__file__).parents[2], check=True)
