"""Moves `adapters` and `explain` inside `engine_proxy` in the wheel, where those names would clash with others'.

The checkout and an editable install stay as they are. `python hatch_build.py FOLDER` points a copy of the tests at the
wheel's names.
"""

import re
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

INNER = ("adapters", "explain")
_MENTION = re.compile(rf"""(\bfrom (?=[\w.]+ import )|"(?=\w+\.[\w.]+"))({"|".join(INNER)})\b""".encode())


def moved(source: bytes) -> bytes:
    """Renames the inner packages in `from` imports, and in strings that are a module's dotted name."""
    return _MENTION.sub(rb"\1engine_proxy._\2", source)


class MoveInnerPackages(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return
        self._staged = tempfile.TemporaryDirectory()
        for package in ("engine_proxy", *INNER):
            home = Path(self._staged.name, "engine_proxy", f"_{package}" if package in INNER else "")
            for path in Path(self.root, package).rglob("*"):
                if path.is_file() and "__pycache__" not in path.parts:
                    copy = home / path.relative_to(Path(self.root, package))
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(moved(path.read_bytes()) if path.suffix == ".py" else path.read_bytes())
        build_data["force_include"][str(Path(self._staged.name, "engine_proxy"))] = "engine_proxy"


if __name__ == "__main__":
    for script in Path(sys.argv[1]).rglob("*.py"):
        script.write_bytes(moved(script.read_bytes()))
