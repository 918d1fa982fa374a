"""Scores groupings against labels, with shots sampled as analysis samples them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from math import ceil

import numpy as np

from ave_models.grouping.boundaries import SceneModel
from ave_models.grouping.linking import spread
from ave_models.grouping.scenes import assign_scenes
from ave_models.grouping.setups import assign_setups
from ave_models.grouping.shots import SeenShot
from ave_models.head import Head
from ave_models.training.grouping.corpus import Labelled
from ave_models.training.metrics import f1, table

Counts = tuple[int, int, int, int]
"""Shots, then the pairs or boundaries that are right, found and true."""


class Scores:
    """Adds up counts under the name of their row."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._rows: dict[str, list[Counts]] = defaultdict(list)

    def add(self, name: str, counts: Counts) -> None:
        self._rows[name].append(counts)

    def __str__(self) -> str:
        rows = []
        for name, parts in self._rows.items():
            shots, right, found, true = map(sum, zip(*parts, strict=True))
            rows.append([name, shots, true, found, right, f"{f1(right, found, true):.2f}"])
        return table(["Source", "Shots", f"True {self._unit}", "Found", "Right", "F1"], rows)


def as_takes(shots: Sequence[Labelled]) -> list[SeenShot]:
    """Each shot as a file of its own."""
    return [
        SeenShot(clip, shot.looks[spread(len(shot.looks), 3 if shot.seconds >= 3.8 else 1)], shot.seconds, "start")
        for clip, shot in enumerate(shots)
    ]


def as_edit(shots: Sequence[Labelled]) -> list[SeenShot]:
    return [
        SeenShot(0, shot.looks[spread(len(shot.looks), ceil(shot.seconds / 8))], shot.seconds, shot.opening)
        for shot in shots
    ]


def score_setups(shots: Sequence[Labelled], head: Head) -> Counts:
    return count_pairs([shot.setup for shot in shots], assign_setups(as_takes(shots), head))


def score_takes(shots: Sequence[Labelled], setup: Head, model: SceneModel, *, timed: bool) -> Counts:
    """With times, takes follow each other by two minutes, and scenes by an hour."""
    takes = as_takes(shots)
    clock = np.cumsum([0, *(120 if a.scene == b.scene else 3600 for a, b in pairwise(shots))]).tolist()
    takes = [
        take._replace(setup=number, recorded=time if timed else None)
        for take, number, time in zip(takes, assign_setups(takes, setup), clock, strict=True)
    ]
    return count_pairs([shot.scene for shot in shots], assign_scenes(takes, model))


def score_edit(shots: Sequence[SeenShot], scenes: Iterable[object], model: SceneModel) -> Counts:
    """A boundary is right only on the very cut."""
    true, found = ([a != b for a, b in pairwise(labels)] for labels in (scenes, assign_scenes(shots, model)))
    return len(shots), sum(t and f for t, f in zip(true, found, strict=True)), sum(found), sum(true)


def count_pairs(labels: Sequence[str | None], ids: Sequence[int]) -> Counts:
    rows = [(label, number) for label, number in zip(labels, ids, strict=True) if label]
    pairs = [(a[0] == b[0], a[1] == b[1]) for a, b in combinations(rows, 2)]
    return len(rows), sum(map(all, pairs)), sum(found for _, found in pairs), sum(true for true, _ in pairs)
