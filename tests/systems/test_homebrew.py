"""Homebrew's layout, rebuilt in a temporary folder."""

import gzip
import random
import shutil
import sys
from pathlib import Path

import pytest

from adapters.agents.networks.discovery import find_network
from adapters.agents.networks.lc0.engine import LC0_MAGIC
from adapters.support.processes import EngineCommand
from engine_proxy import load_settings
from engine_proxy.cli import main
from engine_proxy.commands.install import rehearsal, store
from engine_proxy.config import locate

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs symbolic links")
WEIGHTS = gzip.compress(LC0_MAGIC + random.Random(1).randbytes(600_000))


def pour(prefix, name, version, files):
    """Installs or upgrades."""
    shutil.rmtree(prefix / "Cellar" / name, ignore_errors=True)
    keg = prefix / "Cellar" / name / version
    for file in (f"bin/{name}", *files):
        (keg / file).parent.mkdir(parents=True, exist_ok=True)
        (keg / file).write_bytes(WEIGHTS)
    (keg / "bin" / name).chmod(0o755)
    for link, target in {"opt": keg, "bin": keg / "bin" / name}.items():
        (prefix / link).mkdir(exist_ok=True)
        (prefix / link / name).unlink(missing_ok=True)
        (prefix / link / name).symlink_to(target)
    return keg


def test_a_stored_katago_outlasts_an_upgrade(tmp_path, monkeypatch):
    for name, value in {"PATH": tmp_path / "bin", "HOME": tmp_path, "ENGINE_PROXY_HOME": tmp_path / "home"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(locate, "ENGINE_FOLDERS", ())
    monkeypatch.setattr(rehearsal, "rehearse", lambda _: None)

    def stored_files():
        words = load_settings(tmp_path / "home/engines/katago.toml").engine
        return [Path(word).name for word in words if Path(word).is_file()]

    def set_up():
        with pytest.raises(SystemExit, match="0"):
            main(["setup"])

    config = "share/katago/configs/gtp_example.cfg"
    pour(tmp_path, "katago", "1.15", ["share/katago/kata1-a.bin.gz", config])
    set_up()
    keg = pour(tmp_path, "katago", "1.16", ["share/katago/kata1-a.bin.gz", config])
    assert stored_files() == ["katago", "kata1-a.bin.gz", "gtp_example.cfg"]

    store.store_engine("given", {"engine": [str(keg / "bin/katago"), f"-config={keg / config}"]})
    assert "Cellar" not in (tmp_path / "home/engines/given.toml").read_text()

    pour(tmp_path, "katago", "1.17", ["share/katago/kata1-b.bin.gz", config])
    set_up()
    assert stored_files() == ["katago", "kata1-b.bin.gz", "gtp_example.cfg"]


def test_lc0s_network_is_found_behind_its_script_and_in_the_library(tmp_path, monkeypatch):
    keg = pour(tmp_path, "lc0", "0.32", ["libexec/lc0", "libexec/net.pb.gz"])
    (keg / "libexec/lc0").write_text("The program")
    lc0 = EngineCommand((str(tmp_path / "bin/lc0"),), tmp_path)
    assert find_network(lc0) == keg / "libexec/net.pb.gz"

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    (tmp_path / "Library/lc0").mkdir(parents=True)
    own = (keg / "libexec/net.pb.gz").rename(tmp_path / "Library/lc0/mine.pb.gz")
    assert find_network(lc0) == own
    (tmp_path / "Library/Preferences/lc0").mkdir(parents=True)
    (tmp_path / "Library/Preferences/lc0/lc0.config").write_text("weights=named.pb.gz")
    assert find_network(lc0) == tmp_path / "named.pb.gz"
