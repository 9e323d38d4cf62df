"""What every game in the table must do. A new game is tested here by being listed there."""

import io
import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from adapters.games.game import GAMES, game_named
from adapters.games.reading import read_record
from adapters.games.referee import Conditions, Outcome
from adapters.records.formats import Heading
from engine_proxy import Explainer, Explanation, InputError, as_text, save_explanation
from engine_proxy.render.markup import annotate
from explain.methods import METHODS


@pytest.fixture(params=GAMES)
def game(request):
    return game_named(request.param)


def played(game, seed, plies=24):
    """Random moves after the game's own opening."""
    history, dice = game.referee.set_up(game.start, None, Conditions()), random.Random(seed)
    for move in game.opening.split():
        history = history.then(move)
    while history.ply < plies and not (position := history.position()).ending:
        history = history.then(position.move_name(dice.choice(np.flatnonzero(position.legal).tolist())))
    return history


def cells(position):
    described = position.describe()
    first, rows = described.get("first_row", 1), described["board"][::-1]
    return {
        f"{column}{first + y}": cell
        for y, row in enumerate(rows)
        for column, cell in zip(described["columns"], row, strict=True)
    }


def test_its_entry_imports_nothing_heavy(game):
    script = f"from adapters.games.game import game_named; import sys; game = game_named({game.name!r})\n"
    script += "game.protocol == 'uci' and game.dialect; print({'chess', 'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("seed", range(3))
def test_histories_replay_and_are_stored(game, seed):
    history = played(game, seed)
    positions = list(history.positions())
    assert len(positions) == history.ply + 1 and positions[0].mover == game.first
    for ply, position in enumerate(positions[:-1]):
        assert position.game == game.name and history.at(ply).position().key == position.key
        assert position.play(position.parse_move(history.move_at(ply))).key == positions[ply + 1].key
        assert history.at(ply).then(history.move_at(ply)) == history.at(ply + 1)
    assert history.same_board(pickle.loads(pickle.dumps(history))) and not history.same_board(history.at(1))
    assert game.start.from_stored(json.loads(json.dumps(history.stored()))) == history


@pytest.mark.parametrize("seed", range(3))
def test_moves_have_names_and_edits_change_what_they_say(game, seed):
    position = played(game, seed).position()
    legal, before = np.flatnonzero(position.legal).tolist(), cells(position)
    assert [position.parse_move(position.move_name(move)) for move in legal] == legal
    with pytest.raises(InputError):
        position.parse_move("nonsense")
    for edits in (position.edits(legal[0]), position.gentle_edits(legal[0])):
        assert {edit.point for edit in edits} == before.keys()
        for edit in (edit for edit in [*edits, *position.group_edits(legal[0])] if edit.position):
            after = cells(edit.position)
            assert {point for point in before if before[point] != after[point]} == set(edit.changed)
            assert edit.occupied == (before[edit.point] != ".") and edit.position.mover == position.mover
            assert not edit.position.ending and len(edit.position.legal) == len(position.legal)


@pytest.mark.parametrize("seed", range(3))
def test_a_described_board_is_set_up_again_and_can_be_changed(game, seed):
    position = played(game, seed).position()
    described = position.describe()
    assert game.editor.history(described).position().describe() == described
    assert game.editor.beginning(described).same_board(game.start)
    assert {*"".join(described["board"])} <= {".", *game.editor.men()}
    edited = next(edit.position for edit in position.edits(position.legal.argmax()) if edit.position).describe()
    assert game.editor.history(described | {"board": edited["board"]}).position().describe() == edited


def test_a_game_ends_with_a_result(game):
    position, dice = game.start.position(), random.Random(1)
    for _ in range(2000):
        if ending := game.referee.ending(position, 0):
            break
        closing = game.referee.closing_move(position)
        position = position.play(dice.choice(np.flatnonzero(position.legal).tolist()) if closing is None else closing)
    assert ending.reason and ending.win in (0, 0.5, 1) and (ending.win - 0.5) * ending.lead >= 0
    assert len({game.referee.result(Outcome(winner, ending.reason)) for winner in ("black", "white", None)}) == 3


@pytest.mark.parametrize("method", METHODS)
def test_its_record_is_explained_drawn_and_annotated(game, method, tmp_path):
    history, outcome, kind = played(game, 5), Outcome("white", "resignation"), game.formats[0]
    heading = Heading('A "B" ]', "C", game.referee.result(outcome))
    (path := tmp_path / f"game{kind.suffix}").write_text(game.referee.write(history, heading, outcome, 1), "utf-8")
    record = read_record(str(path), variant=game.name)
    assert record.history() == history and record.heading() == heading

    with Explainer(agent=lambda board: {move: len(move) - ord(move[0]) / 9 for move in board.moves}) as explainer:
        found = explainer.explain(path, at=8, move="played", method=method)
    assert found.complete and found.scores.keys() | found.untested.keys() == cells(history.position()).keys()
    assert Explanation.from_record(json.loads(json.dumps(found.to_record(), allow_nan=False))) == found
    assert game.name == found.game and as_text(found)
    for ending in (".svg", ".html"):
        save_explanation(found, tmp_path / f"map{ending}")
    (copy,) = kind.split(io.StringIO(annotate(record, {8: [found]})))
    assert kind.parse(copy) == history and "Evaluated by" in copy
