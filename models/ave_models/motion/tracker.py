"""Follows the camera through a file, before its cuts are known."""

from bisect import bisect_left
from math import inf

import numpy as np

from ave_models.arrays import Floats, Glimpse
from ave_models.motion.features import describe
from ave_models.motion.flow import View, measure_flow, still_flow

SHORTEST_STEP = 0.115
"""Seconds: about eight steps a second at any common frame rate, which is enough to see shake."""


class CameraTracker:
    """Keeps the sparse flow of each step, 600 bytes, and leaves the judging until a shot's ends are known."""

    def __init__(self, aspect: float) -> None:
        """`aspect` is the displayed width over the height, which a glimpse has lost."""
        self._aspect = aspect
        self._latest = -inf
        self._starts: list[float] = []
        self._ends: list[float] = []
        self._flows: list[Floats] = []
        self._anchor: View | None = None

    def wants(self, seconds: float) -> bool:
        """Whether push would use a frame at this time, for callers who could save making it."""
        return seconds - self._latest >= SHORTEST_STEP

    def push(self, seconds: float, glimpse: Glimpse) -> None:
        """Offers the next frame, however long after the last one it comes."""
        if not self.wants(seconds):
            return
        start, self._latest, view = self._latest, seconds, View(glimpse)
        if self._anchor is None:
            self._anchor = view
            return
        flow = measure_flow(self._anchor, view)
        if flow is None:
            # The anchor stays, so that a creep too slow to see in one step adds up until it shows.
            flow = still_flow(self._anchor)
        else:
            self._anchor = view
        self._starts.append(start)
        self._ends.append(seconds)
        self._flows.append(flow.astype(np.float16))

    def extend(self, later: CameraTracker) -> None:
        """Takes on the steps of a tracker that followed a later part of the file."""
        self._starts += later._starts
        self._ends += later._ends
        self._flows += later._flows

    def features(self, start: float, end: float) -> Floats:
        """Describes the steps that lie wholly in this half-open range of seconds."""
        steps = slice(bisect_left(self._starts, start), bisect_left(self._ends, end))
        return describe(self._flows[steps], np.subtract(self._ends[steps], self._starts[steps]), self._aspect)
