"""Whether NVIDIA's card and driver are new enough for the CUDA that ONNX Runtime is built with."""

import re
import shutil
import subprocess

_OLDEST_DRIVER = 580
_TURING = (7, 5)
_SECONDS = 10


def too_old_for_cuda() -> str | None:
    """Says nothing where `nvidia-smi` does not. Of several cards, the newest counts."""
    cards = re.findall(r"^(.+), (\d+)\.(\d+)$", _query("name,compute_cap"), re.MULTILINE)
    if cards and all((int(major), int(minor)) < _TURING for _, major, minor in cards):
        return f"the {cards[0][0]} is too old for CUDA 13, which needs a Turing card (GTX 16, RTX 20) or newer"
    # Asked apart, because an old driver refuses a whole query that names the compute capability.
    driver = re.match(r"(\d+)\.[\d.]+", _query("driver_version"))
    if driver and int(driver[1]) < _OLDEST_DRIVER:
        return f"NVIDIA's driver {driver[0]} is too old for CUDA 13: update it to {_OLDEST_DRIVER} or later"
    return None


def _query(fields: str) -> str:
    if not (program := shutil.which("nvidia-smi")):
        return ""
    command = [program, f"--query-gpu={fields}", "--format=csv,noheader"]
    try:
        return subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, errors="replace", timeout=_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return ""
