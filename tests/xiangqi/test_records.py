"""PGN in each notation and encoding, and its annotated copy."""

import pytest

from adapters.games.reading import read_record
from adapters.records.markup import Note, Remark
from explain.errors import InputError

MOVES = ("h2e2", "h9g7", "h0g2", "i9h9", "i0h0", "b9c7")
CHINESE = "1. 炮二平五 马８进７ {当头炮}\n2. 马二进三 车９平８\n3. 车一平二 马２进３\n*\n"
TRADITIONAL = CHINESE.translate(str.maketrans("马进车当头", "馬進車當頭"))
TAGS = '[Game "Chinese Chess"]\n[Red "王天一"]\n[Black "李四"]\n[Result "1-0"]\n'
RECORDS = {
    "chinese": (TAGS + CHINESE, "gbk", "(1. 兵七进一"),
    "untagged": (CHINESE, "gbk", "(1. 兵七进一"),
    "utf-8": (CHINESE, "utf-8-sig", "(1. 兵七进一"),
    "traditional": (TAGS + TRADITIONAL, "big5", "(1. 兵七進一"),
    "no result": (TAGS + CHINESE.replace("*", ""), "utf-8", "(1. 兵七进一"),
    "wxf": ("1. C2=5 H8+7 2. H2+3 R9=8 3. R1=2 H2+3 *", "ascii", "(1. P7+1"),
    "dots": ('[Format "WXF"]\n1. C2.5 h8+7 2. N2+3 R9.8 3. R1.2 H2+3 *', "ascii", "(1. P7+1"),
    "wide": (TAGS + "1. Ｃ２＝５ Ｈ８＋７ 2. H2+3 R9=8 3. R1=2 H2+3 *", "gbk", "(1. P7+1"),  # noqa: RUF001
    "iccs": ("1. H2-E2 H9-G7 2. H0-G2 I9-H9 3. I0-H0 B9-C7 *", "ascii", "(1. C3-C4"),
    "plain": ('[Variant "xiangqi"]\n1. h2e2 h9g7 2. h0g2 i9h9 3. i0h0 b9c7 *', "ascii", "(1. c3c4"),
}


@pytest.mark.parametrize("name", RECORDS)
def test_it_is_read_and_annotated_in_its_own_notation(name, tmp_path):
    text, encoding, variation = RECORDS[name]
    (path := tmp_path / "game.pgn").write_bytes(text.encode(encoding))
    record = read_record(str(path))
    assert (record.history().game, record.history().moves) == ("xiangqi", MOVES)
    assert record.heading().white == ("王天一" if "Red" in text else None)
    notes = {0: Note([Remark(["h2e2"], ["1.C2=5 allows 1...H8+7."], "?"), Remark(["c3c4", "g6g5"])])}
    path.write_bytes(copy := record.original.saved(record.annotated(notes)))
    assert variation in copy.decode(encoding)
    assert ("1.炮二平五 allows" if "平五" in text else "1.C2=5 allows") in copy.decode(encoding)
    again = read_record(str(path))
    assert again.history().moves == MOVES and again.original.saved(again.annotated(notes)) == copy


def test_an_illegal_move_is_named_with_its_place():
    with pytest.raises(InputError, match=r"Black's move 2: R9=7 is illegal"):
        read_record("1. C2=5 H8+7 2. H2+3 R9=7 *").history()


def test_chess_stays_chess_and_other_variants_are_refused_by_name():
    assert read_record('[White "Red"]\n1. e4 {1. C2=5 is another game} e5 *').history().game == "chess"
    with pytest.raises(InputError, match="variant Janggi is not supported"):
        read_record('[Variant "Janggi"]\n[Red "A"]\n1. a4a5 *').history()
