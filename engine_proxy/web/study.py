"""The study board: games that the player has opened, graded while they are looked through."""

import tempfile
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from adapters.games.game import all_games, game_named
from adapters.games.reading import game_of
from adapters.records.formats import Record
from adapters.records.history import History
from adapters.records.text import check_limit
from engine_proxy.service.ids import digest
from engine_proxy.service.jobs import Answer
from engine_proxy.service.studying import Grade
from engine_proxy.service.surveying import MAX_MOVES, stored_analysis
from engine_proxy.web.agenda import Post, Staff, Wish
from engine_proxy.web.room import CATCHING_UP, GRADING, Place, Room
from engine_proxy.web.tree import Game, Node
from engine_proxy.web.views import game_entry, worst_first
from explain.analysis import Analysis
from explain.errors import InputError
from explain.explanation import EvaluatorInfo, Progress

MAX_GAMES = 1000
"""Of one file."""


class Study(Room):
    mode = "study"

    def __init__(self, staff: Staff, post: Post, read: Callable[[str], Iterable[Record]], *, scid: bool) -> None:
        super().__init__(staff, post)
        self._read, self.scid = read, scid
        self._entries: dict[str, dict[str, Any]] = {}
        self._records: dict[str, Record] = {}
        """Each is read when it is first looked at."""
        self._gradings: dict[Game, Grade] = {}
        self._bases: dict[Node, Analysis | None] = {}
        """The version of its game's analysis that each move was explained with."""

    def entries(self) -> list[dict[str, Any]]:
        return list(self._entries.values())

    def game(self, identity: str) -> Game:
        if identity not in self.games and (record := self._records.get(identity)):
            self._begin(identity, self._entries[identity]["title"], record.history(), record)
        return super().game(identity)

    def add(self, name: str, records: Iterable[Record]) -> Game:
        """Gives the first that can be read. A game that is already open keeps its variations."""
        listed = list(islice(records, MAX_GAMES + 1))
        self.trouble = f"Only the first {MAX_GAMES:,} games of {name} are listed." if listed[MAX_GAMES:] else ""
        identities, refusals = [], []
        for record in listed[:MAX_GAMES]:
            title = f"{name}, game {record.number}" if listed[1:] else name
            identities.append(identity := digest(record.text)[:8])
            self._records[identity] = replace(record, label=title)
            self._entries.setdefault(identity, game_entry(identity, title, record.heading(), game_of(record).name))
        for identity in identities:
            try:
                return self.game(identity)
            except InputError as error:
                refusals.append(error)
        for identity in identities:
            self._entries.pop(identity, None)
        raise refusals[0]

    def open(self, name: str, content: bytes) -> Game:
        """The name is only a title and a hint at the format: a page can have no file of this machine read."""
        formats = [kind for game in all_games() for kind in game.formats]
        given, text = PurePath(name).suffix.lower(), content[:1000].decode(errors="replace")
        suffixes = (kind.suffix for kind in formats if kind.suffix == given or (not given and kind.resembles(text)))
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, f"game{next(suffixes, '')}")).write_bytes(content)
            try:
                records = list(islice(self._read(str(path)), MAX_GAMES + 1))
            except InputError as error:
                raise InputError(str(error).replace(str(path), name)) from error
        return self.add(name, records)

    def start(self, history: History, title: str) -> Game:
        """An empty board, or one that the player has set up."""
        identity = digest(history.stored(), len(self._entries))[:8]
        game = self._begin(identity, title, history, None)
        self._entries[identity] = game_entry(identity, title, game.heading, history.game)
        return game

    def start_new(self, name: str) -> Game:
        return self.start(game_named(name).start, f"New game of {name}")

    def _begin(self, identity: str, title: str, history: History, record: Record | None) -> Game:
        check_limit(history.ply, MAX_MOVES, "moves to study")
        game = Game(identity, title, history.at(0), record)
        game.reach(history, "game")
        game.is_grading = bool(history.ply)
        game.line = {"moves": [history.move_at(ply) for ply in range(history.ply)]}
        self.games[identity] = game
        return game

    def _is_open_end(self, place: Place) -> bool:
        return not place.game.line["moves"] and place.node.kind == "game" and not place.node.child("game")

    def _wishes(self) -> Iterator[tuple[Hashable, Wish]]:
        yield from super()._wishes()
        if self.place and (game := self.place.game).is_grading:
            yield game, self._grading(game)

    def _unexplained(self) -> Iterator[tuple[Game, Node, int]]:
        yield from super()._unexplained()
        if self.place and not (game := self.place.game).is_grading:  # So that they are in what is saved.
            yield from ((game, node, CATCHING_UP) for node in worst_first(game))

    def _analysis(self, game: Game, node: Node) -> Analysis | None:
        self._bases[node] = stored_analysis(game.line, node.ply - 1) if node.kind == "game" else None
        return self._bases[node] or node.analysis

    def _grading(self, game: Game) -> Wish:
        def job() -> Grade:
            history = game.main_line()[-1].history
            return self._gradings.setdefault(game, Grade(self.staff.judge(history.game)[0], history))

        def advance(progress: Progress) -> None:
            line: Any = progress.partial()
            self._gradings[game].seen, self._gradings[game].share = progress.done, line["effort_share"]
            self._take_grades(game, line, final=False)

        def fail(cause: str) -> None:
            game.change(is_grading=False, error=f"The game could not be graded: {cause}")

        return Wish(job, GRADING, lambda line: self._take_grades(game, line, final=True), fail, advance)

    def _take_grades(self, game: Game, line: Mapping[str, Any], *, final: bool) -> None:
        """An explained move keeps its values, which its words rest on, until the grades are final."""
        game.change(line=line, is_grading=not final)
        judge = EvaluatorInfo(line["judge_kind"], line["judge"], temperature=line["temperature"])
        game.root.change(win=line["wins"][0], lead=line["leads"][0])
        for node, assessment in zip(game.main_line(), line["analyses"], strict=True):
            if final and node.has_map and self._bases.get(node) != stored_analysis(line, node.ply - 1):
                for other in node.parent.children if node.parent else ():  # They were compared with it.
                    other.forget()
            if assessment and not node.is_explained:
                node.assess(assessment, judge)

    def _receive(self, game: Game, node: Node, answer: Answer) -> None:
        super()._receive(game, node, answer)
        if answer.final and node.kind == "game" and "analyses" in game.line and not game.is_grading:
            self._take_grades(game, game.line, final=True)  # It may have been begun with earlier ones.
