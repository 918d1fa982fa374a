"""Average linkage over nearest neighbours, which grows a grouping without disturbing what it already has."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count, product

import numpy as np

from ave_models.arrays import Floats
from ave_models.grouping.look import unit

Pair = tuple[int, int]
Affinity = Callable[[Sequence[Pair]], Floats]
"""Scores pairs of items. Dear, so it is asked only about likely pairs, and about each once."""

NEIGHBOURS = 8
DELEGATES = 4
"""How many members speak for a group."""
BLOCK_VALUES = 4_000_000


def link(
    ids: Sequence[int | None],
    bundles: Sequence[Hashable],
    vectors: Floats,
    affinity: Affinity,
    fresh: Iterator[int],
    *,
    threshold: float,
    nearest: float,
) -> list[int]:
    """An id for each item: the one it has, that of the group it joins, or a `fresh` one.

    Items without an id start out grouped by `bundles`. Two groups are compared only if their mean `vectors` have a
    cosine above `nearest`, and merge only if their mean affinity is above `threshold` and one of them has no id.
    """
    members: dict[Hashable, list[int]] = {}
    for item, (given, bundle) in enumerate(zip(ids, bundles, strict=True)):
        members.setdefault((given, bundle if given is None else None), []).append(item)
    groups = _Groups(list(members.values()), ids, vectors, affinity)
    unsettled = [group for group, given in groups.ids.items() if given is None]
    while unsettled:
        # Many takes of one setup fill each other's lists of neighbours, so a group that has grown looks again.
        unsettled = groups.merge(sorted(set(groups.neighbours(unsettled, nearest))), threshold)
    result = [0] * len(ids)
    for group in sorted(groups.members, key=lambda group: groups.members[group][0]):
        given = groups.ids[group]
        number = next(fresh) if given is None else given
        for item in groups.members[group]:
            result[item] = number
    return result


def ids_above(ids: Sequence[int | None]) -> Iterator[int]:
    return count(max((given for given in ids if given is not None), default=0) + 1)


def spread(size: int, most: int) -> list[int]:
    """At most that many indices, evenly spaced."""
    kept = min(size, most)
    return [(2 * i + 1) * size // (2 * kept) for i in range(kept)]


class _Groups:
    def __init__(
        self, members: list[list[int]], ids: Sequence[int | None], vectors: Floats, affinity: Affinity
    ) -> None:
        self.members = dict(enumerate(members))
        self.ids = {group: ids[items[0]] for group, items in self.members.items()}
        self._sums = {group: vectors[items].sum(axis=0) for group, items in self.members.items()}
        self._affinity = affinity
        self._scores: dict[Pair, float] = {}
        self._successors: dict[int, int] = {}

    def neighbours(self, asking: list[int], nearest: float) -> Iterator[Pair]:
        groups = list(self.members)
        centres = unit(np.stack([self._sums[group] for group in groups]))
        most, step = min(NEIGHBOURS + 1, len(groups)), max(BLOCK_VALUES // len(groups), 1)
        for start in range(0, len(asking), step):
            block = asking[start : start + step]
            for group, cosines in zip(block, centres[np.searchsorted(groups, block)] @ centres.T, strict=True):
                close = np.flatnonzero(cosines > nearest)
                if len(close) > most:
                    close = close[np.argpartition(-cosines[close], most)[:most]]
                yield from (_ordered(group, groups[i]) for i in close if self._may_merge(group, groups[i]))

    def merge(self, pairs: list[Pair], threshold: float) -> list[int]:
        """Merges the best pair first. Returns the groups that this made."""
        queue = [(-score, pair) for score, pair in zip(self._score(pairs), pairs, strict=True) if score > threshold]
        heapq.heapify(queue)
        first_made, queued = len(self.ids), set(pairs)
        while queue:
            _, pair = heapq.heappop(queue)
            now = _ordered(*map(self._current, pair))
            if now == pair:
                self._join(*pair)
            elif self._may_merge(*now) and now not in queued:
                queued.add(now)
                if (score := self._score([now])[0]) > threshold:
                    heapq.heappush(queue, (-score, now))
        return [group for group in self.members if group >= first_made]

    def _may_merge(self, first: int, second: int) -> bool:
        return first != second and (self.ids[first] is None or self.ids[second] is None)

    def _join(self, first: int, second: int) -> None:
        group = self._successors[first] = self._successors[second] = len(self.ids)
        self.ids[group] = self.ids[second] if self.ids[first] is None else self.ids[first]
        self.members[group] = sorted(self.members.pop(first) + self.members.pop(second))
        self._sums[group] = self._sums.pop(first) + self._sums.pop(second)

    def _current(self, group: int) -> int:
        while group in self._successors:
            group = self._successors[group]
        return group

    def _score(self, pairs: list[Pair]) -> list[float]:
        across = [[_ordered(*items) for items in product(*map(self._delegates, pair))] for pair in pairs]
        if missing := sorted({items for each in across for items in each if items not in self._scores}):
            self._scores.update(zip(missing, self._affinity(missing).tolist(), strict=True))
        return [sum(self._scores[items] for items in each) / len(each) for each in across]

    def _delegates(self, group: int) -> list[int]:
        items = self.members[group]
        return [items[i] for i in spread(len(items), DELEGATES)]


def _ordered(first: int, second: int) -> Pair:
    return min(first, second), max(first, second)
