"""Where the tests and benchmarks find engines, networks and data."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("ENGINE_PROXY_SHARED", ROOT.parent / "shared")).resolve()
SMALL_NETWORK = SHARED / "models" / "g170-b6c96-s175395328-d26788732.bin.gz"

KATAGO_CONFIG = """\
rules = tromp-taylor
maxVisits = 8
numSearchThreads = 1
nnRandomize = false
searchRandSeed = 1
chosenMoveTemperature = 0
chosenMoveTemperatureEarly = 0
allowResignation = false
resignThreshold = -0.99
ponderingEnabled = false
logAllGTPCommunication = false
logSearchInfo = false
logToStderr = false
nnCacheSizePowerOfTwo = 12
nnMutexPoolSizePowerOfTwo = 8
"""


def find_program(name):
    # Debian puts engines in a folder that is often not on PATH.
    return shutil.which(name) or shutil.which(name, path="/usr/games")


def find_large_network():
    """The b28 network that conda-forge installs with KataGo."""
    katago = find_program("katago")
    weights = Path(katago).resolve().parents[1] / "var/katago/weights" if katago else ROOT / "none"
    return next(weights.glob("*b28*.bin.gz"), None)
