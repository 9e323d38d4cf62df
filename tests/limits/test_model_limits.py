import gzip
import struct

import onnx
import pytest

from adapters.agents.networks.model_file import MAX_PARTS
from explain.errors import EvaluatorError
from tests.support import greedy_models as greedy
from tests.support import katago_files
from tests.support.go_games import game
from tests.support.networks import assert_refused, evaluate

GO = [game("C3", size=(19, 19)).position()]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "net").write_bytes(content)
        return tmp_path / "net"

    return save


@pytest.mark.parametrize("family", greedy.STARTS)
def test_a_small_file_that_unpacks_without_end(saved, family):
    assert_refused(saved(greedy.gzip_bomb(family, 3000)), "limit of 20 times its size")


@pytest.mark.parametrize(
    ("start", "part"), [(b"1\n", b"0\n"), (b"1\n", b"\n"), (greedy.STARTS["lc0"][0], b"\x10\0")], ids=str
)
def test_countless_tiny_parts(saved, start, part):
    assert_refused(saved(gzip.compress(start + part * (MAX_PARTS + 1))), "limit of 100,000 tensors")


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (greedy.constant, "limit of 128 MiB for each position"),
        (greedy.computed_shape, "limit of 128 MiB for each position"),
        (greedy.hidden_in_a_branch, "limit of 128 MiB for each position"),
        (greedy.shape_from_the_board, "cannot be known before it runs"),
        (greedy.many_axes, "cannot be known before it runs"),
        (greedy.endless_loop, "because of the operator Loop"),
        (greedy.doubling_functions, "limit of 100,000 tensors or operations"),
    ],
)
def test_a_graph_that_would_exhaust_the_machine(saved, model, cause):
    with pytest.raises(EvaluatorError, match=cause):
        evaluate(saved(model()), GO)


@pytest.mark.parametrize("model", [greedy.constant, greedy.doubling_functions, greedy.hidden_in_a_branch])
def test_modest_graphs_of_the_same_kinds_run(saved, model):
    assert 0.5 <= evaluate(saved(model(3)), GO)[0].win < 0.6


def test_a_branch_that_gives_nothing(saved):
    model = onnx.load_from_string(greedy.hidden_in_a_branch(3))
    for branch in model.graph.node[0].attribute:
        del branch.g.output[:]
    with pytest.raises(EvaluatorError, match="wrong number of outputs"):
        evaluate(saved(model.SerializeToString()), GO)


def test_one_file_of_weights_named_many_times(saved, tmp_path):
    assert evaluate(saved(greedy.repeated_weights(tmp_path, 2)), GO)[0].win == 0.5
    assert_refused(saved(greedy.repeated_weights(tmp_path)), "limit of 2048 MiB")


def test_an_engines_own_format_is_held_to_the_same_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(katago_files, "HEADS", 1000)
    network = katago_files.write_network(tmp_path / "net.bin", 17, katago_files.Shape(blocks=("attention",)))
    with pytest.raises(EvaluatorError, match="MiB for each position"):
        evaluate(network, GO)


def test_weights_that_overflow(tmp_path, saved):
    content = katago_files.write_network(tmp_path / "net.bin", 15).read_bytes()
    means = content.index(b"@BIN@", content.index(b"\nnorm\n"))
    arrays = [b"@BIN@" + struct.pack("<f", value) * 16 + b"\n" for value in (3e38, 0)]
    assert_refused(saved(content[:means] + b"".join(arrays) + content[means + 2 * len(arrays[0]) :]), "out of range")
