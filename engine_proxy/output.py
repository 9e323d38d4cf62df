"""The files that `-o` writes, by the ending of their names."""

from dataclasses import dataclass, field
from pathlib import Path

from adapters.records.formats import Record
from adapters.support.files import refuse_overwriting, save
from engine_proxy.render.markup import annotate
from engine_proxy.render.picture import as_png, as_svg, comparison_svg, rasterised
from engine_proxy.service.log import as_json
from explain.errors import InputError
from explain.explanation import Explanation
from explain.position import Colour

_PICTURES = (".svg", ".png")
_FROM_EXPLANATION = (*_PICTURES, ".html", ".json")


def check_output(path: Path, source: str, record: Record, *, figure: bool) -> None:
    """Refuses before the work is done, and not after."""
    endings = (*_FROM_EXPLANATION, record.format.markup_suffix)
    _check_ending(path, _PICTURES if figure else endings)
    refuse_overwriting(path, source)
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def save_explanation(
    explanation: Explanation, path: str | Path, *, figure: bool = False, side: Colour | None = None
) -> None:
    """Writes .svg, .png, .html or .json. `figure` gives the paper's three panels, as .svg or .png.

    A picture shows the board from `side`, "white" or "black"; by default from the mover's.
    """
    if side not in (None, "white", "black"):
        raise InputError(f"a board is seen from white or black, not from {side!r}")
    path = Path(path)
    _check_ending(path, _PICTURES if figure else _FROM_EXPLANATION)
    match path.suffix.lower():
        case ".svg":
            content = as_svg(explanation, figure=figure, side=side).encode()
        case ".png":
            content = as_png(explanation, figure=figure, side=side)
        case ".html":
            from engine_proxy.web.report import as_html

            content = as_html(explanation).encode()
        case _:
            content = f"{as_json(explanation.to_record())}\n".encode()
    save(path, [content])


@dataclass(frozen=True)
class Picture:
    """It shows itself in a notebook."""

    svg: str = field(repr=False)

    def save(self, path: str | Path) -> None:
        _check_ending(path := Path(path), _PICTURES)
        save(path, [self.svg.encode() if path.suffix.lower() == ".svg" else rasterised(self.svg)])

    def _repr_svg_(self) -> str:
        return self.svg


def side_by_side(*explanations: Explanation) -> Picture:
    """One position, as two or more agents or methods see it."""
    return Picture(comparison_svg(explanations))


def write_output(
    path: Path, explanation: Explanation, record: Record, ply: int, *, figure: bool, scid: bool, side: Colour | None
) -> None:
    if path.suffix.lower() == record.format.markup_suffix:
        save(path, [record.original.saved(annotate(record, {ply: [explanation]}, scid=scid))])
    else:
        save_explanation(explanation, path, figure=figure, side=side)


def _check_ending(path: Path, endings: tuple[str, ...]) -> None:
    if path.suffix.lower() not in endings:
        raise InputError(f"cannot write {path}: the name must end in {', '.join(endings[:-1])} or {endings[-1]}")
