"""The tactics in one move of Go, as far as the rules alone confirm them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from adapters.games.go.board import EMPTY, NOWHERE
from adapters.games.go.goban import Goban
from adapters.games.go.ladder_reading import breakers, caught
from adapters.games.go.stones import CODES, differences
from adapters.games.go.words import Deed, Group, chain_group
from explain.errors import InputError
from explain.position import Mark, Motif

Chain = Sequence[int]
TRAPS = ("capture", "ladder", "net", "snapback")


def chain_words(position: Goban, chain: Chain) -> str:
    return chain_group(position, chain).words(position)


def trace(position: Goban, line: Sequence[str]) -> Iterator[Mark]:
    for ply, name in enumerate(line):
        try:
            move = position.parse_move(name)
        except InputError:
            return
        after = position.play(move)
        if move < len(position.stones):
            yield Mark(name, ply, "serves" if ply % 2 else "acts")
            beside = position.terms.grid.stones_beside(position.stones, [move])
            for point in sorted(beside.union(differences(position.stones, after.stones)) - {move}):
                yield Mark(position.move_name(point), ply, "touched")
        position = after


def find_motifs(before: Goban, move: int) -> list[Motif]:
    return [deed.as_motif(before) for deed in tactics(before, move)]


def tactics(before: Goban, move: int) -> list[Deed]:
    """The most telling first."""
    if move == before.terms.grid.size or before.play(move).stones[move] == EMPTY:
        return []
    play = _Play(before, move)
    kinds = (
        play.captures,
        play.snapbacks,
        play.escapes,
        play.ataris,
        play.nets,
        play.cuts,
        play.connections,
        play.protections,
    )
    found = [deed for kind in kinds for deed in kind()]
    if not found and play.liberties > 1 and (pair := play.parted(play.enemies)):
        found.append(Deed("sacrifice", "cuts {} from {}, with a stone that can be captured", pair))
    if play.liberties == 1 and not any(deed.name in ("ko", "snapback") for deed in found):
        found.append(Deed("self-atari", "is itself in atari", (Group(before.mover, (move,)),)))
    return found


class _Play:
    def __init__(self, before: Goban, move: int) -> None:
        self.before, self.move, self.after, self.grid = before, move, before.play(move), before.terms.grid
        self.chain = self.grid.chain_at(self.after.stones, move)
        self.liberties = len(self.grid.liberties(self.after.stones, self.chain))
        self.caught = caught(self.after)
        beside, chains = self.grid.beside([move]), sorted(before.chains(), key=len, reverse=True)
        touched = [chain_group(before, chain, move) for chain in chains if beside.intersection(chain)]
        self.friends = [group for group in touched if group.colour == before.mover]
        self.enemies = [group for group in touched if group.colour != before.mover and self._stands(group)]
        self.taken = [group for group in touched if not self._stands(group)]

    def captures(self) -> Iterator[Deed]:
        if self.after.ko != NOWHERE:
            yield Deed("ko", f"takes the ko at {self.before.move_name(self.after.ko)}", (self.taken[0],))
        elif self.taken:
            points = tuple(point for group in self.taken for point in group.points)
            yield Deed("capture", "captures {}", (Group(self.after.mover, points, len(self.taken) == 1),))

    def snapbacks(self) -> Iterator[Deed]:
        """The opponent can take a stone, but only to lose more at once."""
        for group in self.enemies:
            liberty, *more = self._liberties(self.after, group)
            if more or not self.after.legal[liberty] or not self.caught[group.points[0]]:
                continue
            reply = self.after.play(liberty)
            lost = [point for point in differences(self.after.stones, reply.stones) if point != liberty]
            if len(lost) == 1 and reply.legal[lost[0]] and reply.play(lost[0]).stones[group.points[0]] == EMPTY:
                yield Deed("snapback", "catches {} in a snapback", (group,))

    def escapes(self) -> Iterator[Deed]:
        for group in self.friends:
            if len(self._liberties(self.before, group)) > 1 or self.liberties == 1:
                continue
            if self.liberties == 2 and self.caught[self.move]:
                them = "them" if len(group.points) > 1 else "it"
                how = "the ladder still catches" if self.grid.line(self.move) >= 3 else "that does not save"
                yield Deed("failed escape", f"runs with {{}}, but {how} {them}", (group,))
            elif self.liberties == 2 and (found := breakers(self.after, self.chain)):
                groups = chain_group(self.before, found[:1]), chain_group(self.before, found), group
                yield Deed("ladder", "escapes a ladder thanks to {}", groups)
            elif self._is_ko():
                yield Deed("ko", "ends the ko by connecting {}", (group,))
            else:
                yield Deed("escape", "gets {} out of atari", (group,))

    def ataris(self) -> Iterator[Deed]:
        snapped = [deed.groups[0] for deed in self.snapbacks()]
        groups = [each for each in self.enemies if len(self._liberties(self.after, each)) == 1 and each not in snapped]
        if len(groups) > 1 and self.liberties > 1:
            yield Deed("double atari", "is a double atari on {} and {}", tuple(groups))
            return
        for group in groups:
            if self.caught[group.points[0]] and self._can_run(group):
                yield Deed("ladder", "catches {} in a ladder", (group,))
            elif self.liberties > 1 and self._can_run(group) and (found := breakers(self.after, group.points)):
                breaker = chain_group(self.before, found[:1])
                yield Deed("broken ladder", "puts {} in atari, but {} breaks the ladder", (group, breaker))
            else:
                yield Deed("atari", "puts {} in atari", (group,))

    def nets(self) -> Iterator[Deed]:
        """Without touching a chain, the move stands in its way, and each try to get out ends in its capture."""
        ways = self.grid.liberties(self.after.stones, [self.move])
        for chain, count in self.grid.chains(self.after.stones):
            if not 2 <= count <= 3 or self.after.stones[chain[0]] == CODES[self.before.mover]:
                continue
            group = chain_group(self.after, chain, self.move)
            liberties = self._liberties(self.after, group)
            if not (ways & liberties and 1 < self.grid.distances(chain)[self.move] <= 2):
                continue
            if min(map(self.grid.line, chain)) < 2:
                continue
            if not self._gets_out(self.after, group) and self._gets_out(self.before.skipped(), group):
                yield Deed("net", "catches {} in a net", (group,))

    def cuts(self) -> Iterator[Deed]:
        if (pair := self.parted(self.enemies)) and self.liberties > 1 and not self.caught[self.move]:
            yield Deed("cut", "cuts {} from {}", pair)

    def connections(self) -> Iterator[Deed]:
        cut = self.before.skipped()
        if len(self.friends) < 2 or self.liberties == 1 or not cut.legal[self.move]:
            return
        cut = cut.play(self.move)
        if cut.stones[self.move] == EMPTY or caught(cut)[self.move]:
            return
        if pair := self.parted(self.friends):
            yield Deed("connection", "connects {} to {}", pair)

    def protections(self) -> Iterator[Deed]:
        """A point beside the move on which the opponent could cut, and now cannot."""
        skipped = self.before.skipped()
        for point in self.grid.liberties(self.after.stones, [self.move]):
            cut = next(_Play(skipped, point).cuts(), None) if skipped.legal[point] else None
            if cut and not (self.after.legal[point] and next(_Play(self.after, point).cuts(), None)):
                yield Deed("protection", f"protects the cutting point at {self.before.move_name(point)}", cut.groups)

    def parted(self, groups: list[Group]) -> tuple[Group, ...]:
        """Two of them that can join only here, the smaller first."""
        return next((pair[::-1] for pair in combinations(groups, 2) if self._needs_this_point(*pair)), ())

    def _needs_this_point(self, one: Group, other: Group) -> bool:
        """Whether two chains meet here across a hostile stone, and have no other point on which to join."""
        if self._liberties(self.before, one) & self._liberties(self.before, other) != {self.move}:
            return False
        between = self.grid.beside(one.points) & self.grid.beside(other.points) - {self.move}
        return bool((self.grid.distances([self.move])[list(between)] < 2).any())

    def _gets_out(self, position: Goban, group: Group) -> bool:
        """Its owner is to move, and may extend or attack a neighbour that is short of liberties."""
        tries, around = self._liberties(position, group), self.grid.beside(group.points)
        for chain, count in self.grid.chains(position.stones):
            if count <= 2 and around.intersection(chain):
                tries |= self.grid.liberties(position.stones, chain)
        for tried in (position.play(point) for point in tries if position.legal[point]):
            chain = self.grid.chain_at(tried.stones, group.points[0])
            if chain and len(self.grid.liberties(tried.stones, chain)) > 1 and not caught(tried)[chain[0]]:
                return True
        return False

    def _can_run(self, group: Group) -> bool:
        """Whether a chain in atari can flee over open ground. If not, it is simply dead, and no ladder follows."""
        (liberty,) = self._liberties(self.after, group)
        stones = self.after.play(liberty).stones
        liberties = self.grid.liberties(stones, self.grid.chain_at(stones, liberty))
        return self.grid.line(liberty) >= 3 and len(liberties) == 2

    def _is_ko(self) -> bool:
        return self.before.skipped().play(self.move).ko != NOWHERE

    def _liberties(self, position: Goban, group: Group) -> set[int]:
        return self.grid.liberties(position.stones, group.points)

    def _stands(self, group: Group) -> bool:
        return self.after.stones[group.points[0]] != EMPTY
