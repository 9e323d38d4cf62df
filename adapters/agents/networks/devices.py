"""The devices that networks can run on, and how ONNX Runtime is pointed at each."""

import ctypes
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import onnxruntime

from adapters.support.cache import cache_folder
from explain.errors import EvaluatorError

Providers = list[tuple[str, dict[str, str]]]


class Device(NamedTuple):
    name: str
    provider: str
    options: dict[str, str]
    absence: Callable[[], str | None]
    """Why the hardware is certainly not there. Much quicker than a session that fails."""
    attach: Callable[["Device", Any], Providers | None]
    """Prepares the session's options, and gives the providers unless the options now hold them."""
    remedy: str = ""
    winograd_from: int | None = None
    """The number of channels from which Winograd's convolution is faster than the provider's own."""
    compiles: bool = False
    """Whether convolutions may leave ONNX Runtime for compiled code."""
    automatic: bool = True
    steady: bool = False
    """Whether every batch is padded to one size, since each change of shape has all convolutions planned again."""
    shape_options: Callable[[Path | bytes, int], dict[str, str]] = lambda graph, batch_size: {}
    """Further options, which depend on the graph's inputs."""
    half_options: dict[str, str] | None = None
    """Further options for half precision, if that is to be tried."""
    converts_to_half: bool = False
    """Whether the provider does so itself, given the float32 graph."""

    @property
    def is_gpu(self) -> bool:
        return self.name != "cpu"

    def with_options(self, options: dict[str, str]) -> "Device":
        return self._replace(options=self.options | options)


def _built_in(device: Device, _: Any) -> Providers:
    if device.provider not in onnxruntime.get_available_providers():
        raise EvaluatorError("this build of ONNX Runtime does not support it")
    return [(device.provider, device.options)]


def _nvidia_absence() -> str | None:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "no NVIDIA driver is installed"
    return None


def _cuda(device: Device, options: Any) -> Providers:
    providers = _built_in(device, options)
    with redirect_stdout(io.StringIO()):  # It prints each library that it misses.
        onnxruntime.preload_dlls()
    return providers


def _tensorrt(device: Device, options: Any) -> Providers:
    engines = cache_folder() / "tensorrt"
    engines.mkdir(parents=True, exist_ok=True)
    caching = {"trt_engine_cache_enable": "True", "trt_engine_cache_path": str(engines)}
    return _built_in(device.with_options(caching), options) + _cuda(CUDA, options)


def _tensorrt_profile(graph: Path | bytes, batch_size: int) -> dict[str, str]:
    """Without it, TensorRT builds its engine anew for a larger batch. Loading tries one position."""
    from onnx import ModelProto

    inputs = ModelProto.FromString(graph if isinstance(graph, bytes) else graph.read_bytes()).graph.input
    axes = {each.name: "".join(f"x{axis.dim_value}" for axis in each.type.tensor_type.shape.dim[1:]) for each in inputs}
    return {
        f"trt_profile_{bound}_shapes": ",".join(f"{name}:{size}{rest}" for name, rest in axes.items())
        for bound, size in (("min", 1), ("opt", batch_size), ("max", batch_size))
    }


@cache
def _webgpu_adapters() -> list[Any]:
    import onnxruntime_ep_webgpu as plugin

    onnxruntime.register_execution_provider_library("webgpu", plugin.get_library_path())
    return [found for found in onnxruntime.get_ep_devices() if found.ep_name == plugin.get_ep_name()]


def _webgpu_absence() -> str | None:
    try:
        return None if _webgpu_adapters() else "no GPU was found"
    except Exception as error:  # The plug-in has no wheel for some platforms, and may not load on others.
        return f"its plug-in could not be loaded ({error})"


def _webgpu(device: Device, options: Any) -> None:
    if sys.platform == "linux" and not vulkan_gpus():
        raise EvaluatorError("Vulkan lists no GPU")  # WebGPU would take a software renderer, and call it one.
    options.add_provider_for_devices(_webgpu_adapters()[:1], device.options)


def vulkan_gpus() -> list[str]:
    """The names of the adapters that are real hardware."""
    try:
        vulkan = ctypes.CDLL("libvulkan.so.1")
    except OSError:
        return []
    create_info = (ctypes.c_uint32 * 16)(1)  # VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, and nothing asked for.
    instance, count, adapters = ctypes.c_void_p(), ctypes.c_uint32(16), (ctypes.c_void_p * 16)()
    if vulkan.vkCreateInstance(create_info, None, ctypes.byref(instance)):
        return []
    names = []
    if vulkan.vkEnumeratePhysicalDevices(instance, ctypes.byref(count), adapters) >= 0:
        for adapter in adapters[: count.value]:
            properties = ctypes.create_string_buffer(4096)
            vulkan.vkGetPhysicalDeviceProperties(ctypes.c_void_p(adapter), properties)
            kind, name = int.from_bytes(properties.raw[16:20], sys.byteorder), properties.raw[20:].split(b"\0")[0]
            if kind in (1, 2, 3):  # Integrated, discrete or virtual; 4 is a CPU.
                names.append(name.decode(errors="replace"))
    vulkan.vkDestroyInstance(instance, None)
    return names


CPU = Device("cpu", "CPUExecutionProvider", {}, lambda: None, _built_in, winograd_from=32, compiles=True)
CUDA = Device(
    "cuda",
    "CUDAExecutionProvider",
    {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC", "arena_extend_strategy": "kSameAsRequested"},
    _nvidia_absence,
    _cuda,
    "install engine-proxy with its cuda extra, and a current NVIDIA driver",
    steady=True,
)
WEBGPU = Device(
    "webgpu",
    "WebGpuExecutionProvider",
    # The default cache of buffers drops large ones, and allocating them again takes longer than the arithmetic.
    {"powerPreference": "high-performance", "storageBufferCacheMode": "simple"},
    _webgpu_absence,
    _webgpu,
    "update the graphics driver; on Linux, install its Vulkan driver and the loader (libvulkan1)",
    winograd_from=192,
)
# Building a TensorRT engine takes minutes, which nobody should meet without asking for it.
TENSORRT = Device(
    "tensorrt",
    "TensorrtExecutionProvider",
    {},
    _nvidia_absence,
    _tensorrt,
    "install engine-proxy with its cuda extra, and put NVIDIA's TensorRT libraries on the library path",
    automatic=False,
    steady=True,
    shape_options=_tensorrt_profile,
)
# The check of half precision sees only the first positions, so it cannot vouch for every map: these have to be named.
# Tensor cores want the channels last, which gains nothing in float32.
CUDA_HALF = CUDA._replace(name="cuda-half", automatic=False, half_options={"prefer_nhwc": "1"})
TENSORRT_HALF = TENSORRT._replace(name="tensorrt-half", half_options={"trt_fp16_enable": "True"}, converts_to_half=True)
DEVICES = (TENSORRT_HALF, TENSORRT, CUDA_HALF, CUDA, WEBGPU, CPU)
"""In the order in which `auto` tries them."""
