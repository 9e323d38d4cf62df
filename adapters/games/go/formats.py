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
)
FORMATS = (
    _SGF,
    _of_a_server("gib", server_records.parse_gib, r"^\\HS"),
    _of_a_server("ngf", server_records.parse_ngf, r"^PM[A-Z]{7}"),
)
