"""Runs a network's graph with PyTorch's own operators, as a yardstick on an NVIDIA GPU."""

import onnx
import torch
from torch.nn import functional

from adapters.agents.networks.families import NetworkFile
from benchmarks.measuring import timed

OPERATORS = {
    "Add": torch.add,
    "BatchNormalization": lambda x, scale, offset, mean, variance: functional.batch_norm(
        x, mean, variance, scale, offset, eps=1e-12
    ),
    "Concat": lambda *parts: torch.cat(parts, 1),
    "Conv": lambda x, weights, bias=None: functional.conv2d(x, weights, bias, padding=weights.shape[-1] // 2),
    "Div": torch.div,
    "Flatten": lambda x: x.flatten(1),
    "Gemm": lambda x, weights, bias=0: x @ weights + bias,
    "GlobalAveragePool": lambda x: x.mean((2, 3), keepdim=True),
    "GlobalMaxPool": lambda x: x.amax((2, 3), keepdim=True),
    "Identity": lambda x: x,
    "Mul": torch.mul,
    "Neg": torch.neg,
    "Relu": torch.relu,
    "Sigmoid": torch.sigmoid,
    "Sub": torch.sub,
    "Unsqueeze": lambda x, _: x[..., None, None],
}


def forward_times(network, inputs):
    """Seconds for one batch, copies to and from the GPU included, with and without NVIDIA's shortened floats."""
    if not torch.cuda.is_available():
        return {}
    graph = onnx.load_from_string(NetworkFile(network).read().build((19, 19)).serialise()).graph
    weights = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)).cuda() for each in graph.initializer}
    last_use = {name: number for number, node in enumerate(graph.node) for name in node.input}

    @torch.inference_mode()
    def forward():
        values = weights | {name: torch.from_numpy(value).cuda() for name, value in inputs.items()}
        for number, node in enumerate(graph.node):
            values[node.output[0]] = OPERATORS[node.op_type](*(values[name] for name in node.input))
            for name in {name for name in node.input if last_use[name] == number}:
                del values[name]
        return [values[output.name].cpu() for output in graph.output]

    times = {}
    for precision in ("float32", "TF32"):
        torch.backends.cudnn.allow_tf32 = precision == "TF32"
        times[precision] = min(timed(forward)[0] for _ in range(3))
    return times
