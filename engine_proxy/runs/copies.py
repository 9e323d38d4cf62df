"""A review's annotated copies: their names, and writing them without harm to the user's files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from adapters.games.game import all_games
from adapters.records.formats import Record
from adapters.support.files import refuse_overwriting
from engine_proxy.config.settings import Settings
from engine_proxy.render.markup import annotate
from engine_proxy.runs.run import LOG_NAME, REPORT_NAME, Run
from engine_proxy.service.log import Line
from explain.explanation import Explanation

_COPY_MARK = "-reviewed"


class Reviewed(NamedTuple):
    record: Record
    line: Line
    """The game's line in the log."""
    explanations: Mapping[int, Sequence[Explanation]]


class Copies:
    def __init__(self, files: Sequence[str | Path], out: Path, settings: Settings) -> None:
        """Refuses to begin if anything that the review writes is one of its inputs."""
        self._out, self._settings = out, settings
        self.names = _distinct_names(files)
        self._protect_inputs()

    def write(self, run: Run, source: str, games: Iterator[Reviewed]) -> None:
        if first := next(games, None):
            path = self._path(self.names[source], first.record.format.markup_suffix)
            run.save(path, (annotate(game.record, game.explanations, game.line) for game in chain([first], games)))

    def _path(self, name: str, suffix: str) -> Path:
        return self._out / f"{name}{_COPY_MARK}{suffix}"

    def _outputs(self) -> Iterable[Path]:
        suffixes = {kind.markup_suffix for game in all_games() for kind in game.formats}
        yield from (self._path(name, suffix) for name in self.names.values() for suffix in suffixes)
        yield from (self._out / LOG_NAME, self._out / REPORT_NAME)
        if self._settings.log:
            yield Path(self._settings.log)

    def _protect_inputs(self) -> None:
        inputs = {_identity(Path(source)): source for source in self.names}
        for output in self._outputs():
            if (found := _identity(output)) and found in inputs:
                refuse_overwriting(output, inputs[found])


def _distinct_names(files: Sequence[str | Path]) -> dict[str, str]:
    """For each distinct input, a name that no other has, even where the file system ignores case."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for source in {Path(file).absolute(): str(file) for file in files}.values():
        stem = Path(source).stem
        options = chain([stem], (f"{stem}-{number}" for number in count(2)))
        names[source] = next(name for name in options if name.casefold() not in taken)
        taken.add(names[source].casefold())
    return names


def _identity(path: Path) -> object:
    try:
        return path.stat().st_dev, path.stat().st_ino
    except (OSError, ValueError):
        return None
