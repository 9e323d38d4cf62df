import os
import subprocess
import sys

from tests.support.resources import ROOT


def test_an_explanation_leaves_no_telemetry_in_an_empty_home(tmp_path):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    script = f"from engine_proxy import Explainer; Explainer().explain({str(ROOT / 'examples/fork.fen')!r})"
    subprocess.run([sys.executable, "-c", script], env=inherited | {"HOME": str(tmp_path)}, check=True)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
