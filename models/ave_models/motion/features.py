"""Sums up the flow of one shot in a vector of fixed length."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np

from ave_models.arrays import GLIMPSE_SIZE, Floats
from ave_models.motion.flow import COLUMNS, ROWS
from ave_models.motion.transform import EDGE, NOISE, Fit, Vectors, closeness, fit_transforms

LENGTH = 118
CLOSE_STEP = 0.35
"""Seconds. Longer steps, between key frames, show where the camera went but not whether it shook."""
LONGEST = 30.0
"""Seconds. A longer take is judged in stretches, so that ten minutes of drift don't add up to a move."""
_REACH = slice(11, 14)
"""Where the vector holds the range of pan, tilt and zoom."""


def describe(flows: Sequence[Floats], seconds: Floats, aspect: float) -> Floats:
    """`flows` has the result of measure_flow for each step, and `seconds` each step's length.

    A long take is described by one of its busier stretches: it counts as moving if about a third of it moves.
    """
    if not len(flows):
        return np.zeros(LENGTH, np.float32)
    count = ceil(seconds.sum() / LONGEST)
    edges = np.unique([*np.searchsorted(seconds.cumsum(), np.arange(count) * seconds.sum() / count), len(flows)])
    stretches = [_stretch(np.array(flows[a:b], np.float32), seconds[a:b], aspect) for a, b in pairwise(edges)]
    stretches.sort(key=lambda features: features[_REACH].max())
    return stretches[2 * len(stretches) // 3]


def _stretch(flows: Floats, seconds: Floats, aspect: float) -> Floats:
    if not flows[..., 4].any():
        return np.zeros(LENGTH, np.float32)
    size = np.array(GLIMPSE_SIZE, np.float32)
    unit = np.array([aspect**0.5, aspect**-0.5], np.float32) / size
    places = ((flows[..., :2] - (size - 1) / 2) * unit).view(np.complex64)[..., 0]
    shifts = (flows[..., 2:4] * unit).view(np.complex64)[..., 0]
    trust = flows[..., 4]
    fit = fit_transforms(places, shifts, trust)
    support = (trust * fit.agreement).sum(axis=1)
    sure = support**4 / (support**4 + 2.5**4) + 1e-6
    moves = _axes(fit)
    parts: list[list[Any] | Floats] = [
        [*np.log1p(np.minimum([seconds.sum(), (seconds < CLOSE_STEP).sum()], [LONGEST, 30])), np.log(aspect)],
        [min(seconds.mean(), 2), _mean(sure, seconds), trust.mean(), trust[:, EDGE].mean()],
        _travel(moves, seconds, sure),
        _shake(moves, seconds, sure),
        _stillness(shifts, trust, fit, seconds, sure),
        _drift(places, shifts, trust * sure[:, None], seconds),
    ]
    return np.concatenate([np.ravel(part) for part in parts]).astype(np.float32)


def _axes(fit: Fit) -> Floats:
    """Columns for pan, tilt, zoom and roll, the last two as what they do half a frame from the centre."""
    return np.column_stack([fit.shift.real, fit.shift.imag, fit.swell.real / 2, fit.swell.imag / 2])


def _size(distance: Floats) -> Floats:
    """A log scale that is flat below the tracker's noise."""
    return np.log1p(np.abs(distance) / 5e-4)


def _mean(values: Floats, weights: Floats) -> Floats:
    return weights @ values / (weights.sum() + 1e-9)


def _quantiles(values: Floats, weights: Floats, shares: tuple[float, ...]) -> Floats:
    """Of each column, the rows being weighted."""
    order = values.argsort(axis=0)
    below = weights[order].cumsum(axis=0)
    ranks = (below < np.array(shares)[:, None, None] * below[-1]).sum(axis=1)
    return np.take_along_axis(np.take_along_axis(values, order, 0), ranks, 0)


def _travel(moves: Floats, seconds: Floats, sure: Floats) -> Floats:
    """How far, how fast and how steadily the camera went along each axis."""
    moves = moves * sure[:, None]
    path = np.vstack([np.zeros(4), moves.cumsum(axis=0)])
    reach = np.ptp(path, axis=0)
    length = np.abs(moves).sum(axis=0)
    speeds = _quantiles(np.abs(moves) / seconds[:, None], seconds * sure, (0.2, 0.5, 0.8, 0.95))
    ratios = [reach / (length + 1e-3), reach / (reach.sum() + 1e-3), np.abs(moves).max(axis=0) / (length + 1e-3)]
    return np.vstack([_size(np.vstack([path[-1], reach, speeds])), *ratios])


def _shake(moves: Floats, seconds: Floats, sure: Floats) -> Floats:
    """How far each step departs from the pace of the one before, and how often the camera turns back."""
    if len(moves) < 2:
        return np.zeros((6, 4))
    speeds = moves / seconds[:, None]
    jolts = np.abs(np.diff(speeds, axis=0)) * np.minimum(seconds[1:], seconds[:-1])[:, None]
    both = sure[1:] * sure[:-1]
    close = both * np.where(np.maximum(seconds[1:], seconds[:-1]) < CLOSE_STEP, 1, 1e-3)
    turns = np.minimum(np.minimum(np.abs(moves[1:]), np.abs(moves[:-1])) / NOISE, 1) * (moves[1:] * moves[:-1] < 0)
    roughness = _mean(jolts / (np.abs(moves[1:]) + np.abs(moves[:-1]) + NOISE), close)
    typical = np.vstack([_quantiles(jolts, close, (0.25, 0.5, 0.8)), _quantiles(jolts, both, (0.5,))])
    return np.vstack([_size(4 * typical), _mean(turns, both), roughness])


def _stillness(shifts: Vectors, trust: Floats, fit: Fit, seconds: Floats, sure: Floats) -> Floats:
    """How much of the picture stays put or follows the fit, overall and in the steps that the fit says move."""
    still, follows = trust * closeness(shifts, NOISE), trust * fit.agreement
    everywhere, edge = trust.sum(axis=1) + 0.1, trust[:, EDGE].sum(axis=1) + 0.1
    grid = follows.reshape(-1, ROWS, COLUMNS)
    shares = np.column_stack([
        still.sum(axis=1) / everywhere,
        still[:, EDGE].sum(axis=1) / edge,
        np.log1p(still.sum(axis=1)),
        follows.sum(axis=1) / everywhere,
        follows[:, EDGE].sum(axis=1) / edge,
        np.log1p(follows.sum(axis=1)),
        np.minimum(grid[..., :2].sum(axis=(1, 2)), grid[..., -2:].sum(axis=(1, 2))) ** 0.5,
        np.minimum(grid[:, :2].sum(axis=(1, 2)), grid[:, -2:].sum(axis=(1, 2))) ** 0.5,
    ])  # fmt: skip
    moving = sure * (np.abs(fit.shift) + np.abs(fit.swell) / 2 + 1e-6)
    return np.vstack([_mean(shares, seconds), _mean(shares, moving), _quantiles(shares, seconds, (0.15,))])


def _drift(places: Vectors, shifts: Vectors, trust: Floats, seconds: Floats) -> Floats:
    """Each cell's flow over the whole shot. Gestures and noise cancel here; a slow push-in or parallax adds up."""
    total = trust.sum(axis=0) + 1e-9
    pace = (trust * shifts).sum(axis=0) / (seconds @ trust + 1e-9)
    field = pace * seconds.sum()
    spots = (trust * places).sum(axis=0) / total + 1e-3 * places[0]
    weights = total / len(trust) + 1e-9
    fit = fit_transforms(spots[None], field[None], weights[None])
    outward = spots / (np.abs(spots) + 0.05)
    along = np.column_stack([field.real, field.imag, (field * outward.conj()).real])
    leaning = along / (np.abs(field)[:, None] + 0.004)
    restless = (trust * np.abs(shifts)).sum(axis=0) / (seconds @ trust + 1e-9)
    return np.concatenate([
        _size(_axes(fit)[0]),
        [_mean(fit.agreement[0], weights), _mean(fit.agreement[0], weights * EDGE)],
        np.abs(_mean(leaning, weights)),
        np.abs(_mean(leaning, weights * EDGE)),
        _size(_quantiles(along, weights, (0.5,))[0]),
        _size(_quantiles(np.abs(np.column_stack([field, restless])), weights, (0.05, 0.15, 0.35, 0.7))).ravel(),
        [_mean(np.abs(pace) / (restless + 1e-3), weights * part) for part in (EDGE, ~EDGE)],
        [_size(_mean(restless, weights * part)) for part in (EDGE, ~EDGE)],
    ])  # fmt: skip
