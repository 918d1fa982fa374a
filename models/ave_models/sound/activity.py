"""How much the picture moves, which tells a person who may be speaking from a photograph of one."""

from array import array
from bisect import bisect_left
from statistics import median

import cv2

from ave_models.arrays import Glimpse

STEP_SECONDS = 0.2
"""Frames are compared this far apart, so that the frame rate doesn't change the answer."""

CELLS = (32, 18)
"""A cell is about the size of a mouth in a medium shot."""


class ActivityMeter:
    """Takes a file's frames in time order; there may be gaps."""

    def __init__(self) -> None:
        self._seconds = array("d")
        self._changes = array("f")
        self._compared: tuple[float, Glimpse] | None = None

    def push(self, seconds: float, glimpse: Glimpse) -> None:
        if self._compared is not None:
            then, earlier = self._compared
            if seconds - then < STEP_SECONDS:
                return
            change = cv2.extractChannel(cv2.absdiff(glimpse, earlier), 1)
            self._seconds.append(seconds)
            self._changes.append(float(cv2.resize(change, CELLS, interpolation=cv2.INTER_AREA).max()))
        self._compared = seconds, glimpse.copy()

    def extend(self, later: ActivityMeter) -> None:
        """Takes on the readings of a meter that saw a later part of the file."""
        self._seconds += later._seconds
        self._changes += later._changes

    def between(self, start: float, end: float) -> float | None:
        """The typical change of the busiest cell, in levels of 255; None if the range holds too few frames."""
        # The first comparison in the range looks back before it, perhaps across a cut.
        changes = self._changes[bisect_left(self._seconds, start) + 1 : bisect_left(self._seconds, end)]
        return median(changes) if changes else None
