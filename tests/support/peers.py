"""The baseline scripts in the shared folder."""

import importlib.util

from tests.support.resources import SHARED


def load_peer(name):
    spec = importlib.util.spec_from_file_location(name, SHARED / "baselines" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
