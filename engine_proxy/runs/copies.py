"""A review's inputs and their annotated copies: the names, and writing them without harm to the user's files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from adapters.games.game import all_games
from adapters.games.reading import game_of, read_games
from adapters.records.formats import Record
from adapters.records.history import History
from adapters.records.markup import Note
from adapters.support.files import refuse_overwriting, remove_drafts, save
from engine_proxy.config.settings import Settings
from engine_proxy.render.markup import annotate
from engine_proxy.runs.run import LOG_NAME, REPORT_NAME, Run
from engine_proxy.runs.survey import Selection
from engine_proxy.service.log import Line
from explain.errors import InputError
from explain.explanation import Explanation

_NAMES_LISTED = 20


class Reviewed(NamedTuple):
    record: Record
    line: Line
    """The game's line in the log."""
    explanations: Mapping[int, Sequence[Explanation]]


class Copies:
    def __init__(self, files: Sequence[str | Path], out: Path, settings: Settings, *, scid: bool = True) -> None:
        """Refuses to begin if anything that the review writes is one of its inputs."""
        self._out, self._settings, self._scid = out, settings, scid
        self._suffixes = {kind.markup_suffix for game in all_games() for kind in game.formats}
        self.names: dict[str, str] = {}
        """For each distinct input, a name that no other has had in this folder, even where case is ignored."""
        sources = list({Path(file).absolute(): str(file) for file in files}.values())
        self._inputs = {_identity(Path(source)): source for source in sources}
        self._protect(out / LOG_NAME, out / REPORT_NAME, *([Path(settings.log)] if settings.log else []))
        taken: set[str] = set()
        for source in sources:
            free = (name for name in _numbered(Path(source).stem) if name.casefold() not in taken)
            self.names[source] = next(name for name in free if self._may_name(name, source))
            taken.add(self.names[source].casefold())

    def records(self, source: str) -> Iterator[Record]:
        return read_games(source, self._settings.variant, self._settings.encoding, self._settings.line)

    def check_player(self, selection: Selection) -> None:
        """Refuses a name that no game has."""
        names: Counter[str] = Counter()
        is_any_read = False
        for source in self.names if selection.player else ():
            with suppress(InputError):  # The review reports it.
                for record in self.records(source):
                    heading, is_any_read = record.heading(), True
                    if selection.colours(heading._asdict() | {"game": game_of(record).name}):
                        return
                    names.update(filter(None, (heading.white, heading.black)))
        if is_any_read:
            closest = get_close_matches(selection.player or "", names)
            listed = list(dict.fromkeys([*closest, *(name for name, _ in names.most_common())]))
            rest = f" and {len(listed) - _NAMES_LISTED} more" if len(listed) > _NAMES_LISTED else ""
            found = f"the names are {', '.join(listed[:_NAMES_LISTED])}{rest}" if listed else "no game names one"
            raise InputError(
                f"no player is named {selection.player}: {found}. Give one of them, or black or white; "
                "if the names look garbled, give the file's --encoding, such as gbk, shift-jis or cp1251"
            )

    def write(self, run: Run, source: str, games: Iterator[Reviewed]) -> None:
        """A copy that the user has added to stays, and the new one gets a number."""
        if first := next(games, None):
            suffix = first.record.format.markup_suffix
            paths = (self._out / f"{name}{suffix}" for name in _numbered(f"{self.names[source]}-reviewed"))
            paths = (path for path in paths if _identity(path) not in self._inputs.keys() - {None})
            path = next(path for path in paths if self._is_copy(path, source, unchanged=True))
            remove_drafts(path)
            save(path, (self._annotated(run, game) for game in chain([first], games)))

    def _annotated(self, run: Run, game: Reviewed) -> bytes:
        """With what earlier runs have explained, after what this one has."""
        found = {ply: list(explanations) for ply, explanations in game.explanations.items()}
        for line in run.index.of_game(ascii(game.line["game_id"])):
            if "scores" in line and (earlier := Explanation.from_record(line)) not in found.get(line["ply"], ()):
                found.setdefault(line["ply"], []).append(earlier)
        return game.record.original.saved(annotate(game.record, found, game.line, scid=self._scid))

    def _may_name(self, name: str, source: str) -> bool:
        paths = [self._out / f"{name}-reviewed{suffix}" for suffix in self._suffixes]
        self._protect(*paths)
        return all(self._is_copy(path, source, unchanged=False) for path in paths)

    def _is_copy(self, path: Path, source: str, *, unchanged: bool) -> bool:
        """Whether the file, if there is one, holds only games of the source; `unchanged`, and only words of theirs."""
        if not _identity(path):
            return True
        originals = _readable(self.records(source))
        try:
            for copy in read_games(str(path), self._settings.variant, self._settings.encoding):
                history = copy.format.parse(copy.text)
                original = next((record for record, played in originals if played == history), None)
                if original is None or (unchanged and _own_words(copy, history) - _own_words(original, history)):
                    return False
        except InputError:
            return False
        return True

    def _protect(self, *outputs: Path) -> None:
        for output in outputs:
            if (found := _identity(output)) and found in self._inputs:
                refuse_overwriting(output, self._inputs[found])


def _numbered(stem: str) -> Iterator[str]:
    return chain([stem], (f"{stem}-{number}" for number in count(2)))


def _readable(records: Iterable[Record]) -> Iterator[tuple[Record, History]]:
    for record in records:
        with suppress(InputError):
            yield record, record.format.parse(record.text)


def _own_words(record: Record, history: History) -> Counter[bytes]:
    bare = record.annotated(dict.fromkeys(range(history.ply + 1), Note()))
    return Counter(re.findall(rb"[\w\x80-\xff]+|[!?]", record.original.saved(bare)))


def _identity(path: Path) -> object:
    try:
        return path.stat().st_dev, path.stat().st_ino
    except (OSError, ValueError):
        return None
