"""Finds the shot boundaries in a run of consecutive frames."""

from typing import Literal, NamedTuple

import cv2
import numpy as np

from ave_models.arrays import Glimpse


class Boundary(NamedTuple):
    frame: int
    """The first frame of the new shot; the middle of a gradual transition."""
    kind: Literal["cut", "dissolve", "fade"]
    start: int
    end: int
    """`start` to `end` is the half-open range of the mixed frames. Both equal `frame` for a cut."""


class CutDetector:
    """A cut is a change far larger than those around it."""

    def __init__(self, rate: float) -> None:
        self._reach = max(2, round(rate / 8))
        self._previous: Glimpse | None = None
        self._changes: list[float] = []

    def push(self, glimpse: Glimpse) -> None:
        before = glimpse if self._previous is None else self._previous
        self._changes.append(cv2.norm(glimpse, before, cv2.NORM_L1) / glimpse.size)
        self._previous = glimpse.copy()

    def finish(self) -> list[Boundary]:
        changes = np.array(self._changes)
        cuts = []
        for frame in np.flatnonzero(changes > 10).tolist():
            around = [*changes[max(frame - self._reach, 1) : frame], *changes[frame + 1 : frame + 1 + self._reach]]
            if changes[frame] > 2.5 * max(around, default=0):
                cuts.append(Boundary(frame, "cut", frame, frame))
        return cuts
