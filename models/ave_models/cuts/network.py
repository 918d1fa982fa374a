"""The temporal network that reads the frames' measures, run in NumPy."""

from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats
from ave_models.cuts.measures import DISTANCES, LAGS, STRENGTHS
from ave_models.cuts.planes import power
from ave_models.shipped import load_weights

WEIGHTS = "cuts"
DILATIONS = (1, 2, 4, 8, 16, 32, 1, 3, 9, 1)
REACH = sum(DILATIONS) + LAGS[-1]
"""No frame further away than this has a say."""

STRETCH = 4096
"""Frames read at once, so that memory does not grow with the film."""


class Signs(NamedTuple):
    """Probabilities for each frame."""

    cut: Floats
    """That it is the first frame after a hard cut."""
    mixed: Floats
    """That it is part of a gradual transition."""
    fade: Floats
    """That such a transition, if there is one, goes to or comes from a plain colour."""
    blank: Floats
    """That it is a plain colour."""


def _ahead(rows: Floats, frames: int) -> Floats:
    return rows[np.clip(np.arange(len(rows)) + frames, 0, len(rows) - 1)]


def spread_out(measures: Floats, rate: float) -> Floats:
    """The network's input. Measures look back; this adds the same comparisons looking ahead and across each frame."""
    rows = measures.astype(np.float32)
    own, distances = np.split(rows, [-len(LAGS) * DISTANCES], axis=1)
    back = dict(zip(LAGS, np.split(distances, len(LAGS), axis=1), strict=True))
    columns = [rows, 4 * (own - _ahead(own, -1)).clip(-1, 1)]
    for lag in LAGS:
        ahead = _ahead(back[lag], lag)
        columns.append(ahead)
        if 2 * lag in back:
            across = _ahead(back[2 * lag], lag)
            # Near 0 where the frame lies on the straight line between its neighbours, as it does in a dissolve.
            detour = (np.logaddexp(back[lag], ahead) - across).clip(0, 2)
            columns += [across, np.sqrt(detour), *_sag(own[:, STRENGTHS], across[:, : len(STRENGTHS)], lag)]
    frame = np.arange(len(rows))
    place = [np.minimum(frame, 4), np.minimum(frame[::-1], 4), np.full(len(rows), np.log(np.clip(rate, 2, 60)))]
    return np.column_stack([*columns, *place]).astype(np.float32)


def _sag(strengths: Floats, distances: Floats, lag: int) -> list[Floats]:
    """Compares each frame with those `lag` before and after it, which are `distances` apart.

    An even mix of two pictures has less than their mean power, by a quarter of the power of their difference. So the
    first answer is 1 in the middle of a dissolve, and 0 for movement, however much it changes the picture.
    """
    before, after = _ahead(strengths, -lag), _ahead(strengths, lag)
    around, apart = (power(before) + power(after)) / 2, power(distances)
    return [
        ((around - power(strengths)) / (apart / 4 + 0.01 * around + 0.01)).clip(-2, 2),
        ((before + after) / 2 - strengths).clip(-0.4, 0.4),
        np.sqrt(apart / (around + 0.05)).clip(0, 2),
    ]


def _logits(inputs: Floats) -> Floats:
    weights = load_weights(WEIGHTS).arrays

    def linear(name: str, values: Floats) -> Floats:
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    state = linear("narrow", np.maximum(linear("widen", (inputs - weights["centre"]) / weights["spread"]), 0))
    for i, step in enumerate(DILATIONS):
        padded = np.pad(state, ((step, step), (0, 0)))
        taps = np.hstack([padded[: -2 * step], state, padded[2 * step :]])
        state = state + linear(f"mix.{i}", np.maximum(linear(f"gather.{i}", taps), 0))
    return linear("answer", state)


def read_signs(measures: Floats, rate: float) -> Signs:
    stretches = []
    for start in range(0, len(measures), STRETCH):
        lead = min(start, REACH)
        inputs = spread_out(measures[start - lead : start + STRETCH + REACH], rate)
        stretches.append(_logits(inputs)[lead : lead + STRETCH])
    return Signs(*(0.5 + 0.5 * np.tanh(np.concatenate(stretches).T / 2)))
