import io
import re
from dataclasses import replace

import chess.pgn
import pytest
from sgfmill import sgf_grammar

from adapters.games.reading import read_games, read_record
from adapters.records.markup import Drawing, Marker, Note
from engine_proxy import InputError
from engine_proxy.render.colours import point_colour
from engine_proxy.render.markup import annotate
from engine_proxy.render.selection import notable_points

GO_MARKS = Drawing("A1", "B1", [Marker("A2", "for", "90"), Marker("B2", "against", "40!")], {})
CHESS_MARKS = Drawing("g1f3", None, [Marker("e4", "for", "90"), Marker("e5", "against", "40")], {})
GO_NOTE, CHESS_NOTE = Note([], GO_MARKS, ["Said ] so \\"]), Note([], CHESS_MARKS, ["Said so."])


@pytest.fixture
def record(tmp_path):
    def read(text, ending):
        path = tmp_path / f"game.{ending}"
        path.write_text(text, encoding="utf-8")
        return read_record(str(path))

    return read


def nodes(text):
    return list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(text.encode())))


def test_sgf_markup_merges_with_the_nodes_own(record):
    source = record("(;SZ[3]XX[y];B[cb]C[mine \\] é]LB[ab:A]TR[cc](;W[ba]C[main])(;W[aa]C[side]))", "sgf")
    text = source.annotated({1: GO_NOTE, 2: GO_NOTE})
    root, first, second = nodes(text)
    assert root == {"CA": [b"UTF-8"], "SZ": [b"3"], "XX": [b"y"]}
    assert (first["LB"], first["TR"], first["SQ"]) == ([b"ab:A", b"bb:40!"], [b"cc", b"ac"], [b"bc"])
    assert [sgf_grammar.text_value(value).decode() for value in first["C"]] == ["mine ] é\n\nSaid ] so \\"]
    assert second["LB"] == [b"ab:90", b"bb:40!"] and second["C"][0].startswith(b"main\n")
    assert "(;W[aa]C[side])" in text and text.count("LB") == 2


def test_a_move_in_the_root_gets_a_node_before_it(record):
    root, move = nodes(record("(;B[cc]SZ[3])", "sgf").annotated({0: GO_NOTE}))
    assert "LB" in root and move == {"B": [b"cc"]}


def test_pgn_tags_merge_into_one_list(record):
    moves = (
        "1. e4 e5! $14 {mine [%csl Re4] [%clk 0:01:00]} (1... c5 {side [%csl Gc5]}) {[%csl Ga1][%cal Bd2d4]} 2. Nf3 *"
    )
    text = record(f'[Event "E"]\n[Odd "kept"]\n\n{moves}', "pgn").annotated({0: CHESS_NOTE, 2: CHESS_NOTE})
    assert "[%csl Re4,Ga1,Be5] [%cal Bd2d4,Gg1f3]" in text and "(1... c5 {side [%csl Gc5]})" in text
    game = chess.pgn.read_game(io.StringIO(text))
    node = game.next().next()
    assert not game.errors and game.headers["Odd"] == "kept" and len(game.arrows()) == 3
    assert len(node.arrows()) == 5 and node.clock() == 60 and node.nags == {1, 14}


def test_a_new_pgn_comment_precedes_variations(record):
    text = record("1. e4 $1 ; remark\n(1. d4) e5 *", "pgn").annotated({1: CHESS_NOTE})
    assert re.match(r"1\. e4 \$1 \{ [^}]*Said so[^}]*\} +; remark\n\(1\. d4\)", text)


def test_a_fen_gives_a_pgn_with_scids_heat_map(chess_map):
    source = read_record(chess_map.position["fen"])
    text = annotate(source, {0: [chess_map]})
    game = chess.pgn.read_game(io.StringIO(text))
    assert game.board().fen() == chess_map.position["fen"]
    assert len(game.arrows()) == len(notable_points(chess_map)) + 1
    best = chess_map.top(1)[0]
    assert f"[%draw full,{best},{point_colour(chess_map, best)}]" in text
    assert "%draw" not in annotate(source, {0: [chess_map]}, scid=False)


def test_all_explanations_of_a_position_are_told(go_file, go_map, surrogate_map):
    source = read_record(str(go_file))
    last = nodes(annotate(source, {8: [replace(go_map, move="pass"), surrogate_map]}))[-1]
    comment = sgf_grammar.text_value(last["C"][0]).decode()
    assert comment.count("Evaluated by") == 2 and "not by the engine that plays" in comment
    assert "no GPU" in comment and " evaluations in " not in comment
    assert surrogate_map.evaluator.name in comment and "TR" not in last
    with pytest.raises(InputError, match="no position after 9"):
        annotate(source, {9: [go_map]})


def test_real_records_lose_nothing(shared, record):
    paths = [path for path in (shared / "data/files").iterdir() if "antichess" not in path.name]
    assert len(paths) > 10
    for source in (game for path in paths for game in read_games(str(path))):
        try:
            history = source.history()
        except InputError:
            assert source.format.name == "PGN"  # One of the files holds a game with no moves.
            continue
        note = GO_NOTE if history.game == "go" else CHESS_NOTE
        text = source.annotated(dict.fromkeys(range(history.ply + 1), note))
        assert record(text, source.format.markup_suffix[1:]).history() == history
        assert text.count("Said") == history.ply + 1
        if source.format.name in ("SGF", "PGN"):
            letters = iter(text)
            own = re.sub(r"\s|CA\[[^]]*\]|\[%c[sa]l[^]]*\]", "", source.text)
            own = own.replace("Black[ff]", "", 1)  # One file has this move in its root, and it gets its own node.
            assert all(letter in letters for letter in own), source.label
