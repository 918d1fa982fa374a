"""Single edits of real shots that the network was not trained on, each with its right answer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats, Glimpse
from ave_models.training.cuts.blemishes import each
from ave_models.training.cuts.dice import Dice

SHOT_FRAMES = 90


class Trial(NamedTuple):
    name: str
    frames: Floats | Glimpse
    spans: list[tuple[int, int]]
    """For each true boundary, the first and last frame on which it may be reported."""


def make_trials(dice: Dice, a: Glimpse, b: Glimpse) -> Iterator[Trial]:
    """`a` and `b` are different shots of SHOT_FRAMES frames."""
    middle, short, count = SHOT_FRAMES // 2, dice.between(3, 10), dice.between(8, 24)
    cut, at_middle = np.concatenate([a[:middle], b[middle:]]), [(middle, middle)]
    yield Trial("Cut", cut, at_middle)
    yield Trial("Cut, at a fifth of the brightness", cut / 5, at_middle)
    yield Trial("Cut, grey and letterboxed", _old_print(cut), at_middle)
    cutaway = np.concatenate([a[:middle], b[:short], a[middle + short :]])
    yield Trial("Cutaway of 3 to 10 frames", cutaway, [*at_middle, (middle + short,) * 2])
    yield Trial("Cut on the second of 5 frames", cut[middle - 1 : middle + 4], [(1, 1)])
    yield Trial("Cut on the last of 5 frames", cut[middle - 4 : middle + 1], [(4, 4)])
    yield _mixed("Dissolve of 3 to 7 frames", a, b, _rise(dice.between(3, 7)))
    yield _mixed("Dissolve of 8 to 24 frames", a, b, _rise(count))
    yield _mixed("Dissolve of 60 frames", a, b, _rise(60))
    yield _mixed("Wipe", a, b, _rise(count) > np.linspace(0, 1, a.shape[2])[:, None])
    hold = np.zeros((dice.between(1, 30), *a.shape[1:]))
    fade: list[np.ndarray] = [a[:-count], a[-count:] * _rise(count)[::-1], hold, b[:count] * _rise(count), b[count:]]
    yield Trial("Fade through black", np.concatenate(fade), [(len(a) - count, len(a) + len(hold) + count)])
    numbers = each(np.arange(len(a), dtype=float))
    yield Trial("No boundary: untouched", a, [])
    yield Trial("No boundary: run of 5 frames", a[middle : middle + 5], [])
    yield Trial("No boundary: run of 26 frames", a[middle : middle + 26], [])
    yield Trial("No boundary: flash", a + 0.7 * (numbers // 2 == middle // 2) * (255 - a), [])
    yield Trial("No boundary: exposure halves at once", a / (1 + (numbers >= middle)), [])
    yield Trial("No boundary: every fourth frame repeated", a[np.arange(len(a)) * 4 // 5], [])
    yield Trial("No boundary: fades in and out", a * (np.minimum(numbers, numbers[::-1]) / count).clip(0, 1), [])


def _rise(count: int) -> Floats:
    return each(np.arange(1, count + 1) / (count + 1))


def _mixed(name: str, a: Glimpse, b: Glimpse, shares: np.ndarray) -> Trial:
    count = len(shares)
    frames = np.concatenate([a[:-count], a[-count:] * (1 - shares) + b[:count] * shares, b[count:]])
    return Trial(name, frames, [(len(a) - count, len(a))])


def _old_print(frames: Glimpse) -> Floats:
    grey = frames.mean(axis=3, keepdims=True).repeat(3, axis=3)
    grey[:, :9] = grey[:, -9:] = 0
    return grey
