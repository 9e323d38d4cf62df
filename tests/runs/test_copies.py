"""A review loses nothing that is in its folder."""

import shutil
from pathlib import Path

import pytest

from engine_proxy import InputError, Selection, Settings, review
from engine_proxy.commands.sources import game_files
from engine_proxy.runs.copies import Copies
from tests.support.clients import run_proxy

GAME = "(;SZ[5]KM[0.5]PB[{}]PW[Bo];B[cc];W[cb];B[bb];W[dc];B[{}];W[bc])"


def centre_first(board):
    return {move: -abs(ord(move[0]) - ord("C")) - abs(int(move[1]) - 3) for move in board.moves if move != "pass"}


@pytest.fixture
def reviewed(tmp_path):
    def run(name, text=None, settings=None, **chosen):
        (source := tmp_path / name).parent.mkdir(exist_ok=True)
        if text:
            source.write_bytes(text if isinstance(text, bytes) else text.encode())
        review([source], tmp_path / "out", settings, agent=centre_first, selection=Selection(**chosen))
        return {path.name: path.read_text("latin-1") for path in (tmp_path / "out").glob("*.sgf")}

    return run


def test_two_files_of_one_name_are_both_kept(reviewed):
    first = reviewed("a/game.sgf", GAME.format("Ann", "aa"))
    both = reviewed("b/game.sgf", GAME.format("Ann", "ee"))
    assert both["game-reviewed.sgf"] == first["game-reviewed.sgf"] and "B[ee]" in both["game-2-reviewed.sgf"]
    assert reviewed("b/game.sgf") == reviewed("a/game.sgf") == both
    assert both.items() < reviewed("c/game.sgf", GAME.format("Cy", "aa")).items()


def test_later_moves_join_the_earlier(reviewed):
    reviewed("game.sgf", GAME.format("Ann", "aa"), every_move=True, first=1, last=2)
    (copy,) = reviewed("game.sgf", every_move=True, first=6, last=6).values()
    assert all(f"TR[{point}]" in copy for point in ("cc", "cb", "bc")) and copy.count("TR[") == 3


def test_a_copy_that_the_user_wrote_in_stays(reviewed, tmp_path):
    (copy,) = reviewed("game.sgf", GAME.format("Ann", "aa")).values()
    (tmp_path / "out/game-reviewed.sgf").write_text(edited := copy.replace(";W[bc]", ";W[bc]N[my idea]"))
    assert reviewed("game.sgf") == {"game-reviewed.sgf": edited, "game-reviewed-2.sgf": copy}


def test_a_copy_follows_its_file_as_that_grows_and_can_itself_be_reviewed(reviewed):
    reviewed("game.sgf", GAME.format("Ann", "aa"))
    (copy,) = reviewed("game.sgf", GAME.format("Ann Lee", "aa") + GAME.format("Cy", "ee")).values()
    assert "Ann Lee" in copy and "Cy" in copy
    assert reviewed("again.sgf", copy)["again-reviewed.sgf"].count("[") == copy.count("[")


def test_an_unknown_player_is_refused_with_the_names(reviewed, tmp_path):
    with pytest.raises(InputError, match=r"the names are Zo., Bo.*--encoding"):
        reviewed("game.sgf", GAME.format("Zoë", "aa").encode("cp850"), player="Zoë")
    assert not (tmp_path / "out").exists()
    (copy,) = reviewed("game.sgf", settings=Settings(encoding="cp850"), player="Zoë").values()
    assert copy.encode("latin-1").decode("cp850").count("Zoë") == 2


def test_a_folder_of_the_first_release_keeps_its_copys_name(tmp_path):

    release = Path(__file__).parents[1] / "stored/0.1.0"
    for name, folder in (("chess.pgn", "review-chess"), ("go.sgf", "review-go")):
        copies = Copies([release / name], release / folder, Settings())
        assert list(copies.names.values()) == [Path(name).stem]


def test_patterns_are_expanded_where_the_shell_has_not(tmp_path):
    (folder := tmp_path / "games [old]").mkdir()
    for name in ("b.sgf", "a.sgf", "c.pgn"):
        (folder / name).touch()
    assert game_files([str(folder / "*.sgf"), "*.absent"]) == [str(folder / "a.sgf"), str(folder / "b.sgf"), "*.absent"]


@pytest.mark.parametrize("words", [["stockfish"], ["{path}"], ["stockfish", "gtp", "-model", "net"]])
def test_an_engine_without_the_dashes_gets_a_hint(stockfish, tmp_path, words):
    shutil.copy(Path(__file__).parents[1] / "stored/0.1.0/chess.pgn", tmp_path)
    words = [word.format(path=stockfish) for word in words]
    done = run_proxy("review", "--out", tmp_path / "out", tmp_path / "chess.pgn", *words)
    assert done.returncode == 2 and "after --" in done.stderr and not (tmp_path / "out").exists()
