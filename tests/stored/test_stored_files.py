"""Files as a release stored them open whole. They are never regenerated: a new format gets a new file."""

import tomllib
from pathlib import Path

import pytest

from engine_proxy import Explanation, as_text, load_settings, read_log, write_report
from engine_proxy.render.sentences import moves_named

HERE = Path(__file__).parent


@pytest.mark.parametrize("log", sorted(HERE.glob("*.jsonl")), ids=lambda path: path.name)
def test_a_stored_log(log, tmp_path):
    records = read_log(log)
    assert len(records) == len(log.read_text().splitlines())
    for record in records:
        explanation = Explanation.from_record(record)
        assert (
            explanation.to_record().items() >= {k: record[k] for k in record.keys() - {"id", "game_id", "ply"}}.items()
        )
        assert moves_named(explanation, record["move"]) in as_text(explanation)
    write_report(log, tmp_path / "report.html")


@pytest.mark.parametrize("config", sorted(HERE.glob("*.toml")), ids=lambda path: path.name)
def test_a_stored_config(config):
    settings = load_settings(config)
    for name, value in tomllib.loads(config.read_text()).items():
        expected = str(HERE / value) if name in ("folder", "model", "log") else value
        assert getattr(settings, name) in (expected, tuple(value) if name == "engine" else expected)
