"""What is done for NVIDIA's devices, with the CPU in their place."""

import os
import sys
from argparse import ArgumentParser, Namespace
from unittest.mock import Mock

import numpy as np
import onnxruntime
import pytest

from adapters.agents.networks import devices, half_precision, loading, runtime
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.graph_cache import Model
from adapters.agents.networks.nvidia import too_old_for_cuda
from engine_proxy.commands import doctor

INPUTS = {"planes": np.linspace(0.1, 1, 150 * 6, dtype=np.float32).reshape(150, 1, 2, 3)}


def scaling(factor):
    graph = Graph(3, 2)
    graph.output("policy", graph.flatten(graph.scale(graph.input("planes", 1, 2, 3), factor)), 6)
    return Model(graph.serialise(), graph.work)


def exact(factor, inputs=INPUTS):
    return inputs["planes"].reshape(-1, 6) * np.float32(factor)


@pytest.fixture
def sessions(monkeypatch):
    """Each session that is asked for runs on the CPU, and keeps its calls and the first provider's options."""
    made, real = [], onnxruntime.InferenceSession

    def session(graph, _, providers, **__):
        made.append(Mock(wraps=real(graph, providers=["CPUExecutionProvider"]), options=providers[0][1]))
        made[-1].get_providers.return_value = [name for name, _ in providers]
        return made[-1]

    monkeypatch.setattr(onnxruntime, "InferenceSession", session)
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [each.provider for each in devices.DEVICES])
    return made


def batch_sizes(session):
    return [len(call.args[1]["planes"]) for call in session.run.call_args_list[1:]]  # The first is part of loading.


@pytest.mark.parametrize("device", [devices.CUDA, devices.TENSORRT], ids=lambda device: device.name)
def test_every_batch_has_one_shape(sessions, device):
    network = runtime.Runtime(scaling(3), [device])
    for count in (1, 150, 9):
        inputs = {"planes": INPUTS["planes"][-count:]}
        np.testing.assert_array_equal(network.run(inputs)["policy"], exact(3, inputs))
    assert batch_sizes(*sessions) == [128] * 4
    assert network.batches(256) == [slice(0, 128), slice(128, 256)]


def test_tensorrts_profile_follows_the_batch_size(sessions):
    network = runtime.Runtime(scaling(3), [devices.TENSORRT])
    sessions[0].run.side_effect = RuntimeError("out of memory")
    network.run(INPUTS)
    for session, size in zip(sessions, (128, 64), strict=True):
        shapes = [session.options[f"trt_profile_{bound}_shapes"] for bound in ("min", "opt", "max")]
        assert shapes == ["planes:1x1x2x3", f"planes:{size}x1x2x3", f"planes:{size}x1x2x3"]
        assert session.options["trt_engine_cache_enable"] == "True"
        assert set(batch_sizes(session)) == {size}


def test_auto_never_takes_half_precision(monkeypatch):
    monkeypatch.setattr(runtime, "DEVICES", [each._replace(absence=lambda: None) for each in devices.DEVICES])
    assert [each.name for each in runtime.candidates("auto")] == ["cuda", "webgpu", "cpu"]


@pytest.mark.parametrize(
    ("device", "option"), [(devices.CUDA_HALF, "prefer_nhwc"), (devices.TENSORRT_HALF, "trt_fp16_enable")]
)
def test_half_precision_that_agrees_works_alone_after_its_trial(sessions, device, option):
    network = runtime.Runtime(scaling(1.1), [device])
    for _ in range(5):
        np.testing.assert_allclose(network.run(INPUTS)["policy"], exact(1.1), atol=2e-3)
    assert [len(batch_sizes(session)) for session in sessions] == [half_precision.TRIAL_BATCHES, 10]
    assert [option in session.options for session in sessions] == [False, True]


def test_half_precision_that_disagrees_is_dropped(sessions):
    network = runtime.Runtime(scaling(3001), [devices.CUDA_HALF])  # Half precision has no such number.
    np.testing.assert_array_equal(network.run(INPUTS)["policy"], exact(3001))
    assert len(batch_sizes(sessions[1])) == 1


@pytest.mark.parametrize("overflow", [np.inf, np.nan])
def test_an_overflow_after_the_trial_is_redone_in_float32(overflow):
    masked = {"policy": np.array([[1, -np.inf]], np.float32)}
    half = Mock(side_effect=[masked] * 6 + [{"policy": np.array([[overflow, 0]])}])
    checked = half_precision.Checked(half, lambda *_: masked, {})
    assert all(checked.run({}, None) is masked for _ in range(9))
    assert half.call_count == 7


def test_half_precision_that_cannot_load_says_so(sessions, monkeypatch):
    monkeypatch.setattr(half_precision, "converted", lambda graph: b"no graph")
    runner, shortfall = loading.load(scaling(3), devices.CUDA_HALF)
    assert "runs in float32" in shortfall
    np.testing.assert_array_equal(runner.run(INPUTS, None)["policy"], exact(3))


@pytest.fixture
def nvidia_smi(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("the stand-in for nvidia-smi is a shell script")

    def install(driver, cards):
        answer = f"echo '{cards}'" if cards else "echo 'Field is not a valid field to query.'; exit 2"
        (path := tmp_path / "nvidia-smi").write_text(
            f'#!/bin/sh\ncase "$1" in *compute_cap*) {answer};; *) echo {driver};; esac\n'
        )
        path.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return install


@pytest.mark.parametrize(
    ("driver", "cards", "culprit"),
    [
        ("580.65.06", "GeForce RTX 2060, 7.5", None),
        ("580.65.06", "GeForce GTX 1080, 6.1\nGeForce RTX 5090, 12.0", None),
        ("Failed", "Some card, [N/A]", None),
        ("550.54", "Tesla V100, 7.0", "the Tesla V100"),
        ("575.57.08", "H100, 9.0", "NVIDIA's driver 575.57.08"),
        ("470.256.02", None, "NVIDIA's driver 470.256.02"),
    ],
)
def test_what_is_too_old_for_cuda(nvidia_smi, driver, cards, culprit):
    nvidia_smi(driver, cards)
    reason = too_old_for_cuda()
    assert (reason and reason.partition(" is too old")[0]) == culprit


def test_doctor_notes_an_old_card_without_failing(nvidia_smi, monkeypatch, capsys):
    nvidia_smi("580.65.06", "GeForce GTX 1080, 6.1")
    monkeypatch.setattr("engine_proxy.commands.install.checks.check", lambda *_: True)
    doctor.add_arguments(parser := ArgumentParser())
    assert doctor.run(parser.parse_args([], Namespace(engine=[]))) == 0
    assert "note  cuda         the GeForce GTX 1080 is too old for CUDA 13" in capsys.readouterr().out
