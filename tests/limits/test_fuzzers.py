import pytest

from explain.errors import InputError
from tests.limits import fuzz


@pytest.mark.parametrize(("name", "cases"), [("lines", 2500), ("arguments", 2500), ("models", 300)])
def test_the_first_cases_give_only_results_and_refusals(name, cases, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_PROXY_CACHE", str(tmp_path / "cache"))
    outcomes, faults = fuzz.run(name, range(cases), tmp_path)
    assert not faults
    assert min(outcomes["accepted"], outcomes["refused"]) > cases / 10


@pytest.mark.parametrize(
    ("error", "outcome"), [(InputError("no"), "refused"), (InputError("two\nlines"), "fault"), (KeyError(), "fault")]
)
def test_only_a_one_line_refusal_is_clean(error, outcome):
    def case(dice):
        raise error

    assert fuzz.attempt(case, 0)[0] == outcome


def test_seeds_that_once_gave_faults(tmp_path):
    assert not fuzz.run("lines", [2899, 6150, 15389, 18379, 28639, 29635], tmp_path)[1]
