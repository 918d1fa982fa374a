"""The random choices that every part of a training reel is made with."""

from collections.abc import Mapping

import cv2
import numpy as np

from ave_models.arrays import Floats
from ave_models.cuts.tracking import SIZE


class Dice(np.random.Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick[Option](self, weights: Mapping[Option, float]) -> Option:
        totals = np.cumsum(list(weights.values()))
        return list(weights)[np.searchsorted(totals, self.random() * totals[-1])]

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return int(self.integers(low, high + 1))

    def scale(self, low: float, high: float) -> float:
        """Even on a log scale."""
        return float(np.exp(self.uniform(np.log(low), np.log(high))))

    def wander(self, times: Floats, hertz: float, count: int) -> Floats:
        """(times, count) smooth paths that stay within about 1 of 0."""
        speeds = 2 * np.pi * hertz * self.uniform(0.3, 1.7, (count, 3))
        return np.sin(times[:, None, None] * speeds + self.uniform(0, 7, (count, 3))).sum(axis=2) / 2

    def ramp(self, times: Floats, seconds: float) -> Floats:
        """Eases from 0 to 1 over `seconds`, around one of the times."""
        return ease((times - self.choice(times)) / seconds + 0.5)

    def switch(self, times: Floats, seconds: float) -> Floats:
        """A ramp on or off."""
        return np.abs(self.ramp(times, seconds) - self.between(0, 1))

    def field(self, cells: int, size: tuple[int, int] = SIZE) -> Floats:
        """A smooth random picture with about `cells` bumps each way."""
        bumps = self.standard_normal((cells, cells), np.float32)
        return np.asarray(cv2.resize(bumps, size, interpolation=cv2.INTER_CUBIC), np.float32)


def ease(progress: Floats) -> Floats:
    share = progress.clip(0, 1)
    return share * share * (3 - 2 * share)
