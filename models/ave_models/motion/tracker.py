"""Follows the camera through a file, before its cuts are known."""

from bisect import bisect_left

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
        self._times: list[float] = []
        self._flows: list[Floats] = []
        """Flow i leads from time i to time i + 1."""
        self._anchor: View | None = None

    def wants(self, seconds: float) -> bool:
        """Whether push would use a frame at this time, for callers who could save making it."""
        return not self._times or seconds - self._times[-1] >= SHORTEST_STEP

    def push(self, seconds: float, glimpse: Glimpse) -> None:
        """Offers the next frame, however long after the last one it comes."""
        if not self.wants(seconds):
            return
        self._times.append(seconds)
        view = View(glimpse)
        if self._anchor is None:
            self._anchor = view
            return
        flow = measure_flow(self._anchor, view)
        if flow is None:
            # The anchor stays, so that a creep too slow to see in one step adds up until it shows.
            flow = still_flow(self._anchor)
        else:
            self._anchor = view
        self._flows.append(flow.astype(np.float16))

    def features(self, start: float, end: float) -> Floats:
        """Describes the steps that lie wholly in this half-open range of seconds."""
        first, stop = bisect_left(self._times, start), bisect_left(self._times, end)
        flows = self._flows[first : max(first, stop - 1)]
        return describe(flows, np.diff(self._times[first:stop]), self._aspect)
