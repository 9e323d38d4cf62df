from dataclasses import replace

import pytest

from engine_proxy import Explainer, Settings


@pytest.fixture(scope="session")
def go_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "wide.sgf"
    path.write_text("(;SZ[9:7]KM[7];B[cd];W[gd];B[ec];W[fe];B[gc];W[hc];B[fc];W[hb])")
    return path


@pytest.fixture(scope="session")
def go_maps(small_network, go_file):
    """By ply."""
    with Explainer(Settings(model=str(small_network))) as explainer:
        return {ply: explainer.explain(go_file, at=ply) for ply in (0, 1, 2, 7, 8)}


@pytest.fixture(scope="session")
def go_map(go_maps):
    return go_maps[8]


@pytest.fixture(scope="session")
def chess_map(stockfish):
    fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
    with Explainer(Settings(engine=[stockfish], method="paper", depth=3, processes=1)) as explainer:
        return explainer.explain(fen, move="g1f3")


@pytest.fixture(scope="session")
def surrogate_map(go_map):
    name = "</script><img src=x onerror=alert(1)>]\\"
    return replace(go_map, evaluator=replace(go_map.evaluator, kind="surrogate", name=name, notice="no GPU & no luck"))
