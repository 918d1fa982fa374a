"""Finds where scenes begin in an edited run of shots."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ave_models.arrays import Floats
from ave_models.grouping.linking import spread
from ave_models.grouping.look import unit
from ave_models.grouping.matching import Matcher, log_odds, pooled
from ave_models.grouping.shots import SeenShot
from ave_models.head import Head

REACH = 6
"""Shots on each side of a cut that are asked about it."""
THRESHOLD = -0.8
"""The log-odds above which a cut begins a scene."""
OPENING_ODDS = {"dissolve": 1.0, "fade": 3.0}
"""Log-odds added for a gradual transition. Set by film convention: no data at hand labels both kinds of boundary."""


class SceneModel(NamedTuple):
    pair: Head
    """Whether two looks come from one scene."""
    boundary: Head

    @classmethod
    def load(cls) -> Self:
        return cls(Head.load("grouping-scene"), Head.load("grouping-boundary"))


def boundary_odds(shots: Sequence[SeenShot], model: SceneModel) -> Floats:
    """For each shot but the first, the log-odds that it begins a scene."""
    logits = model.boundary.logits(describe_cuts(shots, model.pair))
    return logits[:, 1] - logits[:, 0] + [OPENING_ODDS.get(shot.opening, 0) for shot in shots[1:]]


def pick_boundaries(odds: Floats, threshold: float = THRESHOLD) -> NDArray[np.bool_]:
    """Doubt about which of two neighbouring cuts ends a scene must not make a scene of the shot between."""
    padded = np.pad(odds, 1, constant_values=-np.inf)
    return (odds > threshold) & (odds > padded[:-2]) & (odds >= padded[2:]) | (odds > threshold + 2)


def describe_cuts(shots: Sequence[SeenShot], pair: Head) -> Floats:
    """A row for each cut: how well the shots before it link to those after it, and how long they last."""
    count = len(shots)
    near = [(i, j) for i in range(count) for j in range(i + 1, min(i + 2 * REACH, count))]
    far = [(i, (i + count // part) % count) for part in (2, 3) for i in spread(count, 30)]
    far = [(i, j) for i, j in far if i != j]
    same = log_odds(Matcher(shots, pair)([*near, *far]))
    # One film can look alike throughout, so likeness is also measured from the film's own level.
    level, variety = same[len(near) :].mean(), same[len(near) :].std()
    vectors = pooled(shots)
    vectors = unit(vectors - vectors.sum(axis=0) / (count + 2))
    first, second = np.array(near).T
    links = np.zeros((2, count, 2 * REACH), np.float32)
    links[0, first, second - first] = (same[: len(near)] - level) / (variety + 1)
    for lag in range(1, min(2 * REACH, count)):
        links[1, :-lag, lag] = 5 * np.vecdot(vectors[:-lag], vectors[lag:])
    cuts = np.arange(1, count)
    lengths = np.log([shot.seconds + 0.2 for shot in shots])
    lengths = np.pad(lengths - np.median(lengths), 1)
    columns = [
        *(column for channel in links for column in _with_surroundings(np.stack(list(_crossings(channel))))),
        *(lengths[cuts + offset] for offset in (-1, 0, 1, 2)),
        np.log(np.minimum(np.minimum(cuts, count - cuts), REACH)),
        *np.broadcast_to([[level], [variety], [np.log(min(count, 60))]], (3, count - 1)),
    ]
    return np.stack(columns, axis=1).astype(np.float32)


def _crossings(links: Floats) -> Iterator[Floats]:
    """Summaries for each cut. `links[i, lag]` joins shot i to shot i + lag; the end shots fill a short window."""
    cuts = np.arange(1, len(links))[:, None]
    before = np.maximum(cuts - 1 - np.arange(REACH), 0)[:, :, None]
    after = np.minimum(cuts + np.arange(REACH), len(links) - 1)[:, None, :]
    across = links[before, after - before]
    yield across[:, 0, 0]
    for reach in (2, 3, REACH):
        window = across[:, :reach, :reach]
        yield window.mean(axis=(1, 2))
        yield window.max(axis=(1, 2))
        yield (window.max(axis=1) + window.max(axis=2)).mean(axis=1) / 2
    for nearest in (across[:, 0, :4], across[:, :4, 0]):
        yield nearest.mean(axis=1)
        yield nearest.max(axis=1)


def _with_surroundings(rows: Floats) -> Floats:
    """Each summary, and how far it lies below its value at the cuts nearby, where the links are within a scene."""
    count = rows.shape[1]
    padded = np.pad(rows, ((0, 0), (3, 3)), mode="edge")
    shifted = [padded[:, offset : offset + count] for offset in range(7)]
    return np.concatenate([rows, *(rows - np.mean(side, axis=0) for side in (shifted[2:3], shifted[4:5], shifted))])
