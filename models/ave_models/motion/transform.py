"""Finds the camera's share of sparse flow. Places and shifts are complex numbers, so a fit is a line."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ave_models.arrays import Floats
from ave_models.motion.flow import COLUMNS, POINTS

Vectors = NDArray[np.complexfloating]

NOISE = 0.0012
"""How far a good point strays from the fit, where the frame's area is 1."""

_ROW, _COLUMN = np.divmod(np.arange(POINTS), COLUMNS)
EDGE = (_ROW == 0) | (_COLUMN == 0) | (_COLUMN == COLUMNS - 1)
"""The cells likeliest to show background. The bottom row isn't among them: bodies and captions are there."""

_PAIRS = np.array([
    (0, 9), (0, 39), (9, 30), (10, 19), (1, 48), (8, 41), (20, 59), (29, 50), (2, 28), (7, 21), (3, 51), (6, 58),
    (31, 38), (40, 49), (12, 47), (17, 42), (11, 40), (18, 49), (14, 55), (53, 26), (4, 20), (5, 29),
    (22, 37), (52, 57),
]).T  # fmt: skip


class Fit(NamedTuple):
    """One transform for each step."""

    shift: Vectors
    """Of the frame's centre."""
    swell: Vectors
    """The real part is the change of scale, the imaginary part the roll."""
    agreement: Floats
    """From 0 to 1 for each point."""


def closeness(miss: Vectors, tolerance: Floats | float) -> Floats:
    return 1 / (1 + (np.abs(miss) / tolerance) ** 2) ** 2


def fit_transforms(places: Vectors, shifts: Vectors, trust: Floats) -> Fit:
    """Tries standing still and the transform through each of some far-apart pairs, then refines the best.

    The edge has the larger vote, so a subject that fills the middle doesn't pass for the camera.
    """
    votes = trust * np.where(EDGE, np.float32(4), np.float32(1))
    a, b = _PAIRS
    swells = (shifts[:, a] - shifts[:, b]) / (places[:, a] - places[:, b])
    centres = shifts[:, a] - swells * places[:, a]
    rest = np.zeros_like(swells[:, :1])
    swells, centres = np.hstack([rest, swells]), np.hstack([rest, centres])
    tolerance = NOISE + 0.08 * np.abs(shifts)
    misses = shifts[:, None] - centres[..., None] - swells[..., None] * places[:, None]
    agreements = closeness(misses, 1.5 * tolerance[:, None])
    best = (agreements @ votes[..., None])[..., 0].argmax(axis=1)
    agreement = agreements[np.arange(len(best)), best]
    for _ in range(2):
        weights = votes * agreement
        total = weights.sum(axis=1, keepdims=True) + 1e-3
        middle = (weights * places).sum(axis=1, keepdims=True) / total
        drift = (weights * shifts).sum(axis=1, keepdims=True) / total
        arms = places - middle
        leverage = (weights * np.abs(arms) ** 2).sum(axis=1, keepdims=True) + 0.02
        swell = (weights * arms.conj() * (shifts - drift)).sum(axis=1, keepdims=True) / leverage
        shift = drift - swell * middle
        agreement = closeness(shifts - shift - swell * places, 2 * tolerance)
    return Fit(shift[:, 0], swell[:, 0], agreement)
