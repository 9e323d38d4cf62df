"""The files that hold Go."""

from collections.abc import Callable, Mapping
from functools import partial

from adapters.games.go import server_records, sgf
from adapters.games.go.history import GoHistory
from adapters.games.go.markup import annotate_sgf
from adapters.records.formats import Format, Heading
from adapters.records.markup import Note


def _annotate_converted(extension: str, text: str, notes: Mapping[int, Note]) -> str:
    return annotate_sgf(server_records.as_sgf(text, extension), notes)


def _converted_heading(extension: str, text: str) -> Heading:
    return sgf.heading(server_records.as_sgf(text, extension))


def _of_a_server(extension: str, parse: Callable[[str], GoHistory], signature: str) -> Format:
    annotate, heading = partial(_annotate_converted, extension), partial(_converted_heading, extension)
    return Format(
        f".{extension}", server_records.whole_file, parse, signature, ".sgf", annotate, heading, sgf.encodings
    )


_SIGNATURE = r"\(\s*;\s*[A-Za-z]+\s*\["
FORMATS = (
    Format(".sgf", sgf.split_sgf, sgf.parse_sgf, _SIGNATURE, ".sgf", annotate_sgf, sgf.heading, sgf.encodings),
    _of_a_server("gib", server_records.parse_gib, r"^\\HS"),
    _of_a_server("ngf", server_records.parse_ngf, r"^PM[A-Z]{7}"),
)
