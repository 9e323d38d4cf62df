"""The faster paths give the answers of the plain graph."""

from unittest.mock import Mock

import numpy as np
import onnx
import onnxruntime
import pytest

from adapters.agents.networks import devices, loading, runtime
from adapters.agents.networks.fast.stored import winograd_graph
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.graph_cache import Model
from adapters.agents.networks.layers import Convolution, Norm
from explain.errors import EvaluatorError
from tests.support.networks import PLAIN_CPU


def tower(width, height, channels, random):
    def numbers(*shape, scale=1.0):
        return (random.normal(size=shape) * scale).astype(np.float32)

    def convolution(inputs, size, dilation=1):
        weights = numbers(channels, inputs, size, size, scale=(inputs * size * size) ** -0.5)
        return Convolution(weights, numbers(channels), (dilation, dilation))

    graph = Graph(width, height)
    x = graph.convolve(graph.input("planes", 5, height, width), convolution(5, 3))
    y = graph.activate(graph.convolve(x, convolution(channels, 3)), "mish")
    y = graph.add_everywhere(graph.normalise(y, Norm(numbers(channels), numbers(channels))), graph.maximum(y))
    y = graph.convolve(graph.convolve(y, convolution(channels, 1)), convolution(channels, 3, dilation=2))
    x = graph.add(x, graph.convolve(graph.activate(y, "relu"), convolution(channels, 3)))
    graph.output("planes_out", x, channels, height, width)
    graph.output("mean", graph.mean(x), channels)
    return Model(graph.serialise(), graph.work), {"planes": numbers(11, 5, height, width)}


def assert_plain_answers(session, model, inputs):
    expected = onnxruntime.InferenceSession(model.onnx, providers=["CPUExecutionProvider"]).run(None, inputs)
    for found, wanted in zip(session.run(inputs).values(), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-4 * abs(wanted).max())


@pytest.mark.parametrize(
    ("width", "height", "channels"),
    [(19, 19, 32), (13, 13, 128), (9, 9, 48), (8, 8, 64), (25, 2, 32), (3, 7, 32), (6, 11, 32)],
)
def test_winograd_equals_direct_convolution(width, height, channels):
    model, inputs = tower(width, height, channels, np.random.default_rng(width))
    rewritten = winograd_graph(model.onnx, 32)
    # Only the narrow first convolution and the dilated one are left.
    assert sum(node.op_type == "Conv" for node in onnx.load_from_string(rewritten).graph.node) == 2
    assert_plain_answers(runtime.Runtime(Model(rewritten, model.work), [PLAIN_CPU]), model, inputs)
    assert_plain_answers(runtime.Runtime(model, [devices.CPU]), model, inputs)


def test_a_damaged_rewritten_graph_is_made_again(tmp_path):
    model, _ = tower(9, 9, 32, np.random.default_rng(0))
    (path := tmp_path / "graph.onnx").write_bytes(model.onnx)
    rewritten = winograd_graph(path, 32)
    (stored,) = tmp_path.glob("*.winograd*")
    stored.write_bytes(stored.read_bytes()[:-9] + bytes(9))
    assert winograd_graph(path, 32) == rewritten


@pytest.fixture
def cramped_gpu(monkeypatch):
    """The CPU, posing as a GPU that has room for eight positions. Yields the batch sizes that it was given."""
    sizes, run = [], loading._Whole.run

    def run_if_small(runner, inputs, options):
        sizes.append(len(inputs["planes"]))
        if sizes[-1] > 8:
            raise RuntimeError("out of memory")
        return run(runner, inputs, options)

    monkeypatch.setattr(loading._Whole, "run", run_if_small)
    return PLAIN_CPU._replace(name="gpu"), sizes


def test_a_gpu_that_runs_out_of_memory_gets_smaller_batches(cramped_gpu):
    gpu, sizes = cramped_gpu
    model, inputs = tower(9, 9, 32, np.random.default_rng(1))
    session = runtime.Runtime(model, [gpu])
    assert_plain_answers(session, model, inputs)
    assert session.batch_size == 8
    assert set(sizes) == {1, 8, 32}


def test_a_gpu_works_again_once_its_memory_is_back(cramped_gpu, monkeypatch):
    model, inputs = tower(9, 9, 32, np.random.default_rng(1))
    session = runtime.Runtime(model, [cramped_gpu[0]])
    with monkeypatch.context() as full, pytest.raises(EvaluatorError, match="out of memory"):
        full.setattr(loading._Whole, "run", Mock(side_effect=RuntimeError("out of memory")))
        session.run(inputs)
    assert_plain_answers(session, model, inputs)


def test_ending_on_the_cpu_says_why_and_how_to_mend_it(monkeypatch):
    monkeypatch.setattr(devices, "vulkan_gpus", list)
    monkeypatch.setattr(devices.sys, "platform", "linux")
    model, _ = tower(9, 9, 32, np.random.default_rng(2))
    session = runtime.Runtime(model, [devices.WEBGPU, devices.CPU])
    assert session.device.name == "cpu"
    assert "Vulkan lists no GPU" in session.refusals[0]
    assert "libvulkan1" in session.refusals[0]
    with pytest.raises(EvaluatorError, match="webgpu is not available"):
        runtime.Runtime(model, [devices.WEBGPU])


def test_a_long_error_keeps_its_cause():
    def fail(*_):
        raise RuntimeError(f"EP_FAIL : {'/source/file.cc:393 ' * 40}Failed to get an adapter")

    model, _ = tower(9, 9, 32, np.random.default_rng(2))
    (refusal,) = runtime.Runtime(model, [devices.WEBGPU._replace(attach=fail), devices.CPU]).refusals
    assert "Failed to get an adapter" in refusal and len(refusal) < 500


@pytest.mark.parametrize("device", [devices.WEBGPU, devices.CUDA], ids=lambda device: device.name)
@pytest.mark.parametrize("channels", [32, 192])
def test_a_gpu_gives_the_answers_of_the_cpu(device, channels):
    model, inputs = tower(19, 19, channels, np.random.default_rng(3))
    if absence := device.absence():
        pytest.skip(f"GPU: {absence}")
    session = runtime.Runtime(model, [device, devices.CPU])
    if session.device != device:
        pytest.skip(f"GPU: {session.refusals[0]}")
    assert session.refusals == []
    assert_plain_answers(session, model, inputs)


def test_a_batch_on_the_cpu_can_be_abandoned():
    model, inputs = tower(19, 19, 256, np.random.default_rng(4))
    session = runtime.Runtime(model, [devices.CPU])
    assert list(session.stream([inputs] * 3, stopped=lambda: True)) == []
    assert_plain_answers(session, model, inputs)
