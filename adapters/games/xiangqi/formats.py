"""The files that hold Xiangqi: FEN, and PGN with Chinese, WXF or ICCS moves."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from textwrap import fill

from adapters.games.xiangqi.board import POINTS
from adapters.games.xiangqi.history import START_FEN, XiangqiHistory
from adapters.games.xiangqi.notation import CHINESE_MEN, WXF, as_chinese, wxf
from adapters.games.xiangqi.state import State
from adapters.records import fens
from adapters.records.formats import Format, Heading
from adapters.records.markup import Note
from adapters.records.pgn import Pgn, heading, move_words, read_tags
from adapters.records.pgn_markup import annotate
from adapters.records.text import MAX_MOVES, check_limit
from adapters.support.files import WESTERN
from explain.errors import InputError

_IN_LETTERS = r"[A-Ia-i][0-9]-?[A-Ia-i][0-9]|[KAEBHNRCP][1-9][-+=.][1-9]"
_MOVE = rf"(?:{_IN_LETTERS}|[{CHINESE_MEN}前后後\uff21-\uff3a])"
_PGN = Pgn(first_move=_MOVE, bare_start=_MOVE, move_start=_MOVE)
_RANK = "[1-9kabnrcpheKABNRCPHE]{1,9}"
_NAMES = "xiangqi|chinese ?chess"
# A file is told apart before its encoding is known.
_GARBLED = {man.encode(code, "ignore").decode("cp1252", "replace") for man in CHINESE_MEN for code in ("gbk", "big5")}
_CHINESE = sorted({*CHINESE_MEN, *_GARBLED} - {""})
_MARKS = (
    rf'\[(?:Game|Variant)\s+"(?i:{_NAMES})"|\[Red\s+"|\[Format\s+"(?i:iccs|wxf|chinese)"|(?:{_RANK}/){{9}}'
    rf"|^\s*1\.\s*(?:[A-I][0-9]-[A-I][0-9]|[CHEPRAK][1-9][-+=.][1-9]|{'|'.join(_CHINESE)})"
)


class _Replay:
    def __init__(self, fen: str) -> None:
        self.position = State.from_fen(fen)
        self._fen, self.moves = self.position.fen, list[str]()

    @property
    def label(self) -> str:
        return self.position.label

    @property
    def number(self) -> int:
        return self.position.number

    @property
    def is_mate(self) -> bool:
        return bool(self.position.ending)

    is_over = is_mate

    def play(self, word: str) -> None:
        try:
            move = self.position.parse_move(word)
        except InputError as error:
            raise InputError(f"{self.label}: {error}") from error
        self.moves.append(self.position.move_name(move))
        self.position = self.position.play(move)
        check_limit(len(self.moves), MAX_MOVES, "moves")

    def history(self) -> XiangqiHistory:
        return XiangqiHistory(self._fen, tuple(self.moves))


def parse_pgn(text: str) -> XiangqiHistory:
    """Its programs often state the result only in a tag."""
    tags = read_tags(text)
    if not re.fullmatch(f"{_NAMES}|standard|from position|", variant := tags.get("variant", "").strip(), re.IGNORECASE):
        raise InputError(f"the variant {variant:.40} is not supported; only chess, Chess960 and Xiangqi are")
    replay = _Replay(tags.get("fen") or START_FEN)
    _PGN.play(text, tags | {"result": ""}, replay)
    return replay.history()


def parse_fen(text: str) -> XiangqiHistory:
    fen, _, moves = fens.bare(text).partition(";")[0].partition(" moves ")
    replay = _Replay(fen)
    for move in moves.split():
        replay.play(move)
    return replay.history()


def write_pgn(history: XiangqiHistory, players: Heading, number: int, ending: str = "") -> str:
    result = players.result or "*"
    tags: dict[str, object] = {"Game": "Chinese Chess"}
    tags |= {"Event": "engine-proxy match", "Date": f"{date.today():%Y.%m.%d}", "Round": number} if number else {}
    tags |= {"Red": players.white or "?", "Black": players.black or "?", "Result": result, "PlyCount": history.ply}
    tags |= {"FEN": history.fen, "Format": "ICCS"}
    values = {name: re.sub(r'(["\\])', r"\\\1", str(value)) for name, value in tags.items()}
    comment = " ".join(ending.split()).replace("}", ")").replace("[%", "[ %")
    moves = fill(" ".join(_written(State.from_fen(history.fen), history.moves, "A0-A1")), 80, break_on_hyphens=False)
    head = "".join(f'[{name} "{value}"]\n' for name, value in values.items())
    return f"{head}\n{moves}{comment and f' {{ {comment} }}'} {result}\n\n"


def _written(start: State, line: Sequence[str], model: str) -> list[str]:
    """Numbered moves, in the notation of the model."""
    words: list[str] = []
    for position, move in start.along(line):
        name = wxf(position.cells, move)
        if _is_chinese(model):
            name = as_chinese(name, position.red, traditional=_is_traditional(model))
        elif points := re.match(r"[a-iA-I][0-9](-?)[a-iA-I][0-9]", model):
            name = points[1].join(POINTS[point].upper() if model[0].isupper() else POINTS[point] for point in move)
        words.append(position.numbered(f" {name}", is_first=not words).strip())
    return words


def _is_chinese(words: str) -> bool:
    return bool(re.search(f"[{CHINESE_MEN}]", words))


def _is_traditional(words: str) -> bool:
    return bool(re.search("[進馬車將帥後]", words))


def annotate_pgn(text: str, notes: Mapping[int, Note]) -> str:
    """In the record's own notation. Where that is ICCS, the sentences keep to WXF."""
    history, model = parse_pgn(text), " ".join(move_words(text)) or "A0-A1"
    positions = list(history.positions())

    def translated(move: re.Match[str]) -> str:
        return move[1] + as_chinese(move[2], move[1].count(".") == 1, traditional=_is_traditional(model))

    def reworded(sentence: str) -> str:
        return re.sub(rf"(\d\.\.\.|\d\.| )({WXF})", translated, sentence) if _is_chinese(model) else sentence

    notes = {
        ply: note.reworded(reworded)._replace(drawing=note.drawing and note.drawing._replace(heat={}))
        for ply, note in notes.items()
    }
    return annotate(text, notes, history.moves, lambda ply, line: _written(positions[ply], line, model))


def _resembles_fen(text: str) -> bool:
    ranks = fens.bare(text).partition(" ")[0].split("/")
    is_no_chessboard = len(ranks) == 10 or (len(ranks) > 8 and bool(re.search("[acAC]", "".join(ranks))))
    return is_no_chessboard and sum(bool(re.fullmatch(_RANK, rank)) for rank in ranks) > len(ranks) / 2


def _encodings(_: bytes) -> tuple[str, ...]:
    return "gb18030", "cp950", *WESTERN


_FEN = Format(
    ".fen",
    fens.split_lines,
    parse_fen,
    rf"\A(?=[^\[]{{0,1000}}?(?:{_RANK}/){{9}})",
    ".pgn",
    lambda text, notes: annotate_pgn(write_pgn(parse_fen(text), Heading(), 0), notes),
    encodings=_encodings,
    resembles=_resembles_fen,
)
FORMATS = (
    Format(
        ".pgn",
        _PGN.split,
        parse_pgn,
        rf"\A(?=(?s:.{{0,600}}?)(?:{_MARKS}))",
        ".pgn",
        annotate_pgn,
        lambda text: heading(text, "red"),
        _encodings,
        start=_PGN.start_of_game,
        reads_letters=True,
    ),
    _FEN,
    _FEN._replace(suffix=".epd"),
)
