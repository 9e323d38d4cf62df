"""Which evaluator is picked, and what its values mean."""

import shutil

import numpy as np
import pytest

from adapters.agents.engines.gtp import prober as gtp_pool
from engine_proxy import Explainer, Settings, as_text
from explain.errors import EvaluatorError
from explain.evaluation import Request
from explain.explanation import NOT_REACHED
from explain.methods import METHODS
from tests.agents.commands import wrapped
from tests.support.go_games import game


def test_only_the_engines_own_weights_count_as_its_network(
    driver, katago_command, gnugo_command, small_network, tmp_path
):
    copy = shutil.copy(small_network, tmp_path / "copy.bin.gz")
    remote = [*wrapped(katago_command, tmp_path), "-model", "/elsewhere/net.bin.gz"]
    for words, model, kind, reason in [
        (katago_command, None, "network", f"loads {small_network.name}"),
        (katago_command, copy, "network", "the one that the engine loads"),
        ((), copy, "network", "there is no engine"),
        (gnugo_command, copy, "surrogate", "not known to be the engine's own"),
        (remote, copy, "surrogate", "not known to be the engine's own"),
        (remote, None, "engine", "net.bin.gz is not on this machine; kata-raw-nn"),
        (gnugo_command, None, "engine", "names no network that can be read; all_move_values"),
    ]:
        info = driver(words, model=model).evaluator.info
        assert info.kind == kind and reason in info.settings["reason"]
    assert driver(gnugo_command, model=copy, values="lookahead").evaluator.info.kind == "surrogate"


def test_a_broken_network_is_an_error_and_nothing_stands_in(driver, katago, katago_config, small_network, tmp_path):
    cut = tmp_path / "cut.bin.gz"
    cut.write_bytes(small_network.read_bytes()[:100_000])
    with pytest.raises(EvaluatorError, match="truncated"):
        driver([katago, "gtp", "-config", katago_config, "-model", cut])
    with pytest.raises(EvaluatorError, match=r"absent\.bin\.gz"):
        driver([katago, "gtp", "-config", katago_config, "-model", tmp_path / "absent.bin.gz"])


def test_settings_that_cannot_apply_are_named(driver, gnugo_command):
    info = driver(gnugo_command, values="lookahead", symmetries=True).evaluator.info
    assert info.notice.endswith("no effect: lookahead, symmetries") and info.settings["values"] == "search"


def test_a_network_alone_is_searched_by_the_built_in_agent(driver, small_network):
    position = game("E5 C3 D3").position()
    searched = driver(model=small_network, values="search", visits=16)
    shares = np.exp(searched.evaluate(Request(position)).values)
    policy = np.exp(driver(model=small_network).evaluate(Request(position)).values)
    assert (searched.evaluator.info.kind, searched.evaluator.info.settings["visits"]) == ("network", 16)
    assert not np.allclose(shares / np.nansum(shares), policy / np.nansum(policy), atol=0.01, equal_nan=True)


def test_a_lookahead_is_the_value_head_after_each_leading_move(driver, small_network):
    position = game("E5 C3 D3").position()
    network, ahead = driver(model=small_network), driver(model=small_network, values="lookahead", candidates=3)
    ranked = np.argsort(-network.evaluate(Request(position)).values)[: position.legal.sum()]
    returns = np.array([1 - 2 * network.evaluate(Request(position.play(move))).win for move in ranked.tolist()])
    result = ahead.evaluate(Request(position))
    np.testing.assert_allclose(result.values[ranked[:3]], returns[:3], atol=1e-4)
    untried = result.values[ranked[3:]]
    assert (np.diff(untried) <= 0).all() and untried[0] < returns[:3].max() == pytest.approx(2 * result.win - 1, 1e-3)
    every = driver(model=small_network, values="lookahead", candidates=0).evaluate(Request(position))
    np.testing.assert_allclose(every.values[ranked], returns, atol=1e-4)
    assert (ahead.evaluator.info.unit, ahead.evaluator.info.temperature) == ("expected return", 0.1)


def test_a_lookahead_always_tries_the_explained_move(small_network, record):
    def value(candidates, moves):
        with Explainer(Settings(model=str(small_network), values="lookahead", candidates=candidates)) as explainer:
            return [explainer.explain(record, move=move, method="iyer").assessment["value"] for move in moves]

    assert value(1, ["A1", "E5"]) == pytest.approx(value(0, ["A1", "E5"]), abs=1e-4)


@pytest.mark.parametrize("values", ["policy", "lookahead", "search"])
def test_every_method_takes_every_kind_of_values(katago_command, record, values):
    with Explainer(Settings(engine=katago_command, values=values, candidates=3, visits=6, seconds=200)) as explainer:
        for method in METHODS:
            found = explainer.explain(record, move="C3", method=method)
            assert found.complete and found.evaluator.settings["values"] == values
            assert "B3" in found.scores and found.top(1) and np.isfinite(list(found.raw.values())).all()


def test_a_slow_engine_gets_a_budget_unless_the_user_sets_one(gnugo_command, record, monkeypatch):
    monkeypatch.setattr(gtp_pool, "SLOW_SECONDS", 1e-9)
    with Explainer(Settings(engine=gnugo_command)) as explainer:
        found = explainer.explain(record)
    assert not found.complete and NOT_REACHED in found.untested.values() and "--seconds allows more" in as_text(found)
    with Explainer(Settings(engine=gnugo_command, seconds=float("inf"))) as explainer:
        assert explainer.explain(record).complete


def test_an_engine_that_was_not_started_in_gtp_mode_is_named(driver, gnugo, monkeypatch):
    monkeypatch.setenv("ENGINE_PROXY_PATIENCE", "2")
    with pytest.raises(EvaluatorError, match="GTP mode"):
        driver([gnugo])
