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


def find_large_network(pattern="var/katago/weights/*b28*.bin.gz"):
    """The b28 network that conda-forge installs with KataGo."""
    katago = find_program("katago")
    return next(Path(katago).resolve().parents[1].glob(pattern), None) if katago else None


def find_middle_network():
    """b10c128, which lies among the package's test files."""
    return find_large_network("etc/conda/test-files/katago/**/*b10c128*.bin.gz")
