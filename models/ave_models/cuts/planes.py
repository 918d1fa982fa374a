"""Arithmetic on stacks of tiny single-channel frames, (frames, height, width), a whole stack at a time."""

from collections.abc import Sequence

import cv2
import numpy as np

from ave_models.arrays import Floats

FLOOR = 0.2
"""Grey levels. Changes smaller than this are noise."""


def shrink(stack: Floats, width: int, height: int) -> Floats:
    """Means over cells. The new size must divide the old one, or cells would straddle two frames."""
    tall = stack.reshape(-1, *stack.shape[2:])
    small = cv2.resize(tall, (width, height * len(stack)), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.float32).reshape(len(stack), height, width, *stack.shape[3:])


def smooth(stack: Floats, size: int) -> Floats:
    smoothed = np.empty_like(stack)
    for plane, out in zip(stack, smoothed, strict=True):
        cv2.blur(plane, (size, size), out)
    return smoothed


def detail(stack: Floats) -> Floats:
    """Edges and texture without the light on them. It is linear, so the detail of a mix is the mix of the details."""
    return stack - smooth(stack, 5)


def mean_product(a: Floats, b: Floats) -> Floats:
    a, b = a.reshape(len(a), -1), b.reshape(len(b), -1)
    return np.vecdot(a, b) / a.shape[1]


def size_of(stack: Floats) -> Floats:
    """Root mean square."""
    return np.sqrt(mean_product(stack, stack))


def correlation(a: Floats, b: Floats) -> Floats:
    return mean_product(a, b) / (size_of(a) * size_of(b) + 0.01)


def level(amount: Floats) -> Floats:
    """Grey levels on a log scale, on which the ratios that matter are differences."""
    return np.log(amount + FLOOR)


def power(levels: Floats) -> Floats:
    """The mean square behind the level of a size."""
    return (np.exp(levels) - FLOOR) ** 2


def ranked(cells: Floats, shares: Sequence[float]) -> list[Floats]:
    """Quantiles of each frame's cells: they tell a change of the whole picture from a change of one part."""
    ordered = np.sort(cells.reshape(len(cells), -1), axis=1)
    return [ordered[:, round(share * (ordered.shape[1] - 1))] for share in shares]
