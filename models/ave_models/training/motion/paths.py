"""Camera paths whose label is known by construction."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from ave_models.arrays import Floats

RATE = 60
"""Samples of a path each second."""
PAN, TILT, ZOOM, ROLL = range(4)
"""A path's columns: shifts where the frame's area is 1, the logarithm of scale, and radians."""


def between(rng: Generator, low: float, high: float) -> float:
    """Uniform on a log scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def wander(rng: Generator, samples: int, seconds: float, columns: int = 4) -> Floats:
    """Smooth noise of unit spread, which changes direction every few `seconds`."""
    knots = gaussian_filter1d(rng.normal(size=(int(2 * samples / RATE / seconds) + 8, columns)), 1.5, 0, mode="wrap")
    at = 2 * np.arange(samples) / RATE / seconds
    return 2.3 * np.column_stack([np.interp(at, np.arange(len(knots)), column) for column in knots.T])


def progress(rng: Generator, samples: int) -> Floats:
    """From 0 to 1: steady or eased, through the whole shot or part of it, by a machine or an uneven hand."""
    time = np.linspace(0, 1, samples)
    if rng.random() < 0.45:
        share = rng.uniform(0.2, 1)
        time = (time - rng.uniform(-0.15 * share, 1 - 0.85 * share)) / share
    pace = ((time >= 0) & (time <= 1)).astype(float)
    if rng.random() < 0.6:
        pace *= np.sin(np.pi * time.clip(0, 1)).clip(1e-6) ** rng.uniform(0.4, 2)
    if rng.random() < 0.4:
        pace *= np.exp(rng.uniform(0.1, 0.6) * wander(rng, samples, between(rng, 0.08, 0.8), 1)[:, 0])
    if samples > 3 * RATE and rng.random() < 0.12:
        pace *= np.tanh(8 * (rng.uniform(0.3, 0.7) - time))
    path = pace.cumsum()
    return path / (np.ptp(path) + 1e-9)


def camera_path(rng: Generator, motion: str, seconds: float) -> Floats:
    samples = int(seconds * RATE) + 2
    if motion == "handheld":
        return _handheld(rng, samples)
    path = _corrections(rng, samples) if motion == "locked" else _move(rng, motion, samples)
    if rng.random() < 0.25:
        weave = wander(rng, samples, between(rng, 0.02, 0.15)) * rng.uniform(0.3, 1, 4) * [1, 1, 0.3, 0.3]
        path += between(rng, 1e-4, 1e-3) * weave
    if rng.random() < 0.4:
        # A tripod head shakes a little too, the more so the faster it turns.
        most = min(0.0006 + 0.025 * _pace(path), 0.007)
        path += most * rng.random() ** 0.7 * _shake(rng, samples, sway=rng.uniform(0.3, 1))
    return path


def _pace(path: Floats) -> float:
    return float(np.ptp(path, axis=0).max() * RATE / len(path))


def _noticeable(samples: int) -> Floats:
    """The least pan, tilt and zoom that an editor would call a move. A longer shot may drift further."""
    return np.array([0.055, 0.042, 0.04]) * np.clip(samples / RATE / 3, 0.4, 3) ** 0.4


def _corrections(rng: Generator, samples: int) -> Floats:
    """An operator's small reframings, with which a shot still counts as locked."""
    path = np.zeros((samples, 4))
    if rng.random() < 0.4:
        for axis, most in enumerate(_noticeable(samples) * [0.75, 0.7, 0.55]):
            if rng.random() < 0.6:
                path[:, axis] = rng.uniform(-most, most) * progress(rng, samples)
    if samples > 4 * RATE and rng.random() < 0.15:
        # A finger on the record button jogs the start or the end of a take.
        settling = np.exp(-np.arange(samples) / RATE / rng.uniform(0.1, 0.3))[:: rng.choice([-1, 1]), None]
        path += between(rng, 0.001, 0.008) * settling * wander(rng, samples, 0.08)
    return path


def _move(rng: Generator, motion: str, samples: int) -> Floats:
    """One move, often with a lesser one on the other axes."""
    axis, fastest, lesser = {
        "pan": (PAN, 0.7, (0, 0.6, 0.7, 0.15)),
        "tilt": (TILT, 0.45, (0.7, 0, 0.7, 0.15)),
        "zoom": (ZOOM, 0.35, (0.55, 0.4, 0, 0.2)),
    }[motion]
    extent = between(rng, _noticeable(samples)[axis], fastest * np.clip(samples / RATE, 0.2, 5))
    main = progress(rng, samples)
    path = np.zeros((samples, 4))
    for other, most in enumerate(lesser):
        if rng.random() < 0.55:
            path[:, other] = rng.uniform(-1, 1) * rng.random() ** 0.5 * most * extent
            path[:, other] *= main if rng.random() < 0.6 else progress(rng, samples)
    path[:, axis] = rng.choice([-1, 1]) * extent * main
    if rng.random() < 0.3:
        sway = wander(rng, samples, between(rng, 0.4, 1.5)) * [1, 1, 0.3, 0.4]
        path += min(extent * rng.uniform(0, 0.05), 0.015) * sway
    return path


def _shake(rng: Generator, samples: int, sway: float) -> Floats:
    """Tremor of about unit size, and slower sway. A long lens or a levelled horizon leaves no roll in it."""
    axes = np.array([1, 0.9, 0.5 * rng.random() ** 2, 1.2 * rng.random()])
    if rng.random() < 0.25:
        axes[ZOOM:] = 0
    path = np.zeros((samples, 4))
    for seconds, size in ((0.05, 0.35), (0.15, 1), (0.45, 2.2 * sway), (1.3, 4 * sway)):
        sizes = size * between(rng, 0.45, 1.7) * rng.uniform(0.6, 1.3, 4) * axes
        path += sizes * wander(rng, samples, seconds)
    return path


def _handheld(rng: Generator, samples: int) -> Floats:
    """Shake; often footsteps, and a move of any kind that doesn't outweigh the shake."""
    unsteadiness = between(rng, 0.0014, 0.025)
    path = unsteadiness * _shake(rng, samples, sway=min(1.3, (0.006 / unsteadiness) ** 0.5))
    if rng.random() < 0.5:
        move = _move(rng, rng.choice(["pan", "pan", "tilt", "zoom", "zoom"]), samples)
        path += move * min(1, 2500 * unsteadiness**2 / _pace(move))
        if rng.random() < 0.5:
            stride = 2 * np.pi * rng.uniform(1.4, 2.4) * np.arange(samples)[:, None] / RATE
            steps = np.sin(stride * [0.5, 1, 1, 0.5] + rng.uniform(0, 7, 4)) * [0.8, 0.8, 0.1, rng.random()]
            path += unsteadiness * rng.uniform(0.3, 1.3) * steps
    return path
