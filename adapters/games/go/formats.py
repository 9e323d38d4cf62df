"""The files that hold Go."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from adapters.games.go import branches, server_records, sgf
from adapters.games.go.history import GoHistory
from adapters.games.go.markup import annotate_sgf, as_utf_8
from adapters.records.formats import Format, Heading
from adapters.records.markup import Note


def _annotate_converted(extension: str, text: str, notes: Mapping[int, Note]) -> str:
    return annotate_sgf(server_records.as_sgf(text, extension), notes)


def _converted_heading(extension: str, text: str) -> Heading:
    return sgf.heading(server_records.as_sgf(text, extension))


def _of_a_server(extension: str, parse: Callable[[str], GoHistory], signature: str) -> Format:
    annotate, heading = partial(_annotate_converted, extension), partial(_converted_heading, extension)
    kind = Format(f".{extension}", server_records.whole_file, parse, signature, ".sgf", annotate, heading)
    return kind._replace(encodings=sgf.encodings, as_utf_8=as_utf_8)


def _notices(text: str, is_line_chosen: bool) -> Iterator[str]:
    yield from sgf.handicap_notices(text)
    if not is_line_chosen:
        yield from branches.notices(text)


def _as_sgf(thing: object) -> str | None:
    """From sgfmill. Its board names no mover, so that is Black unless Black has more stones."""
    from sgfmill import boards, sgf_moves
    from sgfmill.sgf import Sgf_game

    if isinstance(thing, boards.Board):
        game, stones = Sgf_game(thing.side), thing.list_occupied_points()
        sgf_moves.set_initial_position(game, thing)
        game.get_root().set("PL", "bw"[sum(1 if colour == "b" else -1 for colour, _ in stones) > 0])
        thing = game
    return thing.serialise().decode(thing.get_charset(), "replace") if isinstance(thing, Sgf_game) else None


_SGF = Format(
    ".sgf",
    sgf.split_sgf,
    sgf.parse_sgf,
    r"\(\s*;\s*[A-Za-z]+\s*\[",
    ".sgf",
    annotate_sgf,
    sgf.heading,
    sgf.encodings,
    start=sgf.start_of_game,
    notices=_notices,
    with_main_line=branches.with_main_line,
    as_utf_8=as_utf_8,
    from_object=_as_sgf,
)
FORMATS = (
    _SGF,
    _of_a_server("gib", server_records.parse_gib, r"^\\HS"),
    _of_a_server("ngf", server_records.parse_ngf, r"^PM[A-Z]{7}"),
)
