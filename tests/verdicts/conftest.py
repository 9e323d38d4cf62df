import pytest

from engine_proxy import Explainer, Settings


@pytest.fixture(scope="package")
def chess_explainer(stockfish):
    with Explainer(Settings(engine=[stockfish])) as explainer:
        yield explainer


@pytest.fixture(scope="package")
def go_explainer(small_network):
    with Explainer(Settings(model=str(small_network), device="cpu")) as explainer:
        yield explainer
