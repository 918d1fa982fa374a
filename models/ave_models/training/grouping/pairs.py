"""Fits the heads that say whether two looks show one setup, or one scene."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats
from ave_models.grouping.compare import compare
from ave_models.grouping.look import unpack
from ave_models.head import Head
from ave_models.training.fit import fit_head
from ave_models.training.grouping.corpus import FILM_STILLS, Restaged

Mix = Mapping[str, tuple[bool, int]]
"""For each kind of pair: the answer, and how many to draw."""

SETUP_MIX: Mix = {
    "one shot": (True, 1500),
    "one setup": (True, 1500),
    "retake": (True, 1500),
    "punch-in": (False, 2000),
    "mirror": (False, 500),
    "one scene": (False, 8000),
    "one scene, retaken": (False, 3000),
    "one film": (False, 3000),
    "lookalike": (False, 2000),
}
SCENE_MIX: Mix = {
    "one setup": (True, 700),
    "one scene": (True, 4000),
    "one scene, retaken": (True, 1000),
    "punch-in": (True, 1000),
    "one film": (False, 6000),
    "strangers": (False, 4000),
    "lookalike": (False, 700),
}
NOISE = 0.5
"""Added to each measurement, in deviations: so few real pairs would otherwise be learnt by heart."""
COPIES, LOOKALIKES = 400, 3000
"""The closest web pictures are copies of each other. Those that come next are only alike."""


class Pairs(NamedTuple):
    measures: Floats
    films: list[tuple[str, str]]


def measure_pairs(corpus: Sequence[Restaged], web: Floats) -> dict[str, Pairs]:
    kinds = defaultdict(list)
    for kind, films, first, second in (*_within_shots(corpus), *_between_shots(corpus), *_lookalikes(web)):
        kinds[kind].append((films, first, second))
    measured = {}
    for kind, pairs in kinds.items():
        names, firsts, seconds = zip(*pairs, strict=True)
        measured[kind] = Pairs(compare(np.stack(firsts), np.stack(seconds)), list(names))
    return measured


def fit_pairs(pairs: Mapping[str, Pairs], mix: Mix, left_out: Collection[str] = ()) -> Head:
    """Films weigh by the root of their number of pairs, so that one long clip doesn't set the standard."""
    rng = np.random.default_rng(0)
    rows, answers = [], []
    for kind, (answer, wanted) in mix.items():
        measures, films = pairs[kind]
        _, film, sizes = np.unique([first for first, _ in films], return_inverse=True, return_counts=True)
        weights = np.array([a not in left_out and b not in left_out for a, b in films]) / np.sqrt(sizes[film])
        rows.append(measures[rng.choice(len(films), wanted, p=weights / weights.sum())])
        answers += [int(answer)] * wanted
    features = np.concatenate(rows)
    features += NOISE * features.std(axis=0) * rng.standard_normal(features.shape, np.float32)
    return fit_head(features, np.eye(2)[answers], ("apart", "same"), (32,), epochs=12, decay=0.1, balance=0)


_Found = Iterator[tuple[str, tuple[str, str], Floats, Floats]]


def _within_shots(corpus: Sequence[Restaged]) -> _Found:
    for shot, retakes, others in corpus:
        films, middle = (shot.film, shot.film), shot.looks[len(shot.looks) // 2]
        if shot.setup:
            apart = [(i, j) for i, j in combinations(range(len(shot.looks)), 2) if j - i > 1]
            yield from (("one shot", films, shot.looks[i], shot.looks[j]) for i, j in apart)
            yield from (("retake", films, middle, look) for look in retakes)
        yield from (("punch-in", films, middle, look) for look in others[:-1])
        yield "mirror", films, middle, others[-1]


def _between_shots(corpus: Sequence[Restaged]) -> _Found:
    rng = np.random.default_rng(0)
    for first, second in combinations(corpus, 2):
        a, b = first.shot, second.shot
        films = (a.film, b.film)
        if a.film != b.film:
            if rng.random() < (0.05 if a.source == b.source == FILM_STILLS else 0.02):
                yield "strangers", films, a.looks[0], b.looks[0]
        elif a.scene != b.scene:
            yield "one film", films, a.looks[0], b.looks[0]
        elif a.setup and b.setup:
            same = a.setup == b.setup
            yield from (("one setup" if same else "one scene", films, *x) for x in product(a.looks[::2], b.looks[::2]))
            for looks in ((a.looks[-1], second.retakes[0]), (first.retakes[0], b.looks[0])):
                yield "retake" if same else "one scene, retaken", films, *looks


def _lookalikes(web: Floats) -> _Found:
    look = unpack(web)
    closeness = np.triu(2 * look.gist @ look.gist.T + look.place @ look.place.T + look.palette @ look.palette.T, 1)
    for index in np.argsort(-closeness, axis=None, kind="stable")[COPIES : COPIES + LOOKALIKES]:
        yield "lookalike", ("web", "web"), web[index // len(web)], web[index % len(web)]
