"""Sparse optical flow between two glimpses: the best corner of each cell of a grid, and where it went."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ave_models.arrays import GLIMPSE_SIZE, Floats, Glimpse

ROWS, COLUMNS = 6, 10
POINTS = ROWS * COLUMNS
WINDOW = (8, 8)
MARGIN = 4
"""Pixels kept clear of the picture's edge, so that no window sees a black bar."""
BAR_LEVEL = 20
FAINTEST_CORNER = 2e-5
UNCHANGED = 1.5
"""The difference in detail, over a window, that noise alone can make."""

_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.03)
_CELLS = np.arange(POINTS)
_CELL_ROWS, _CELL_COLUMNS = np.divmod(_CELLS, COLUMNS)


class View:
    """A glimpse made ready for tracking. It keeps local detail alone, which flicker and fades disturb least."""

    def __init__(self, glimpse: Glimpse) -> None:
        self._grey = cv2.cvtColor(glimpse, cv2.COLOR_RGB2GRAY)
        self.detail = cv2.addWeighted(
            cv2.GaussianBlur(self._grey, (3, 3), 0), 2, cv2.blur(self._grey, (17, 17)), -2, 128
        )

    @cached_property
    def corners(self) -> tuple[Floats, Floats]:
        """Each cell's point as (x, y), and its contrast, which is zero where there is nothing to follow."""
        top, height = _cells_between_bars(self._grey.max(axis=1), ROWS)
        left, width = _cells_between_bars(self._grey.max(axis=0), COLUMNS)
        strength = cv2.cornerMinEigenVal(self.detail, 5)[top : top + ROWS * height, left : left + COLUMNS * width]
        cells = strength.reshape(ROWS, height, COLUMNS, width).swapaxes(1, 2).reshape(POINTS, -1)
        best = cells.argmax(axis=1)
        points = np.empty((POINTS, 2), np.float32)
        points[:, 0] = left + _CELL_COLUMNS * width + best % width
        points[:, 1] = top + _CELL_ROWS * height + best // width
        return points, 128 * np.sqrt(np.maximum(cells[_CELLS, best] - FAINTEST_CORNER, 0))


def _cells_between_bars(brightest: NDArray[np.number], count: int) -> tuple[int, int]:
    """Where the first of `count` cells starts, and their size. Bars come in equal pairs; a dark sky doesn't."""
    lit = brightest > BAR_LEVEL
    inset = min(int((lit | lit[::-1]).argmax()), int(len(lit) * 0.35)) + MARGIN
    size = (len(lit) - 2 * inset) // count
    return (len(lit) - size * count) // 2, size


def measure_flow(before: View, after: View) -> Floats | None:
    """A row for each cell: x, y, the shift in x and y, all in pixels, and trust from 0 to 1.

    None when the picture hasn't changed.
    """
    change = cv2.blur(cv2.absdiff(before.detail, after.detail), WINDOW)
    if cv2.minMaxLoc(change)[1] < UNCHANGED:
        return None
    flow = _follow(before, after, change, np.zeros(2, np.float32), levels=2)
    found = flow[:, 4].sum()
    if found < 0.3 * np.count_nonzero(before.corners[1]):
        retried = _follow(before, after, change, _leap(before, after), levels=1)
        if retried[:, 4].sum() > found:
            return retried
    return flow


def still_flow(view: View) -> Floats:
    """What measure_flow would say of a view and itself."""
    points, contrast = view.corners
    return np.column_stack([points, np.zeros_like(points), _trust(contrast, np.zeros_like(contrast))])


def _follow(before: View, after: View, change: cv2.typing.MatLike, guess: Floats, levels: int) -> Floats:
    points, contrast = before.corners
    ends, tracked, error = cv2.calcOpticalFlowPyrLK(
        before.detail, after.detail, points, points + guess,
        winSize=WINDOW, maxLevel=levels, criteria=_STOP, flags=cv2.OPTFLOW_USE_INITIAL_FLOW, minEigThreshold=1e-6,
    )  # fmt: skip
    error = np.where(tracked, error, 255)[:, 0]
    # A large subject drags the background beside it along at the pyramid's coarse levels.
    error_at_rest = change[points[:, 1].astype(int), points[:, 0].astype(int)] + np.float32(0.5)
    moved = error <= 1.5 * error_at_rest
    flow = np.empty((POINTS, 5), np.float32)
    flow[:, :2] = points
    flow[:, 2:4] = np.where(moved[:, None], ends - points, 0)
    flow[:, 4] = _trust(contrast, np.where(moved, error, error_at_rest))
    return flow


def _trust(contrast: Floats, error: Floats) -> Floats:
    squared = contrast * contrast
    return squared / (squared + 0.5 * error * error + 0.3)


def _leap(before: View, after: View) -> Floats:
    """The shift of the whole picture, for a move too large for the pyramid: a fast pan, or distant key frames."""
    half = (GLIMPSE_SIZE[0] // 2, GLIMPSE_SIZE[1] // 2)
    first, second = (
        cv2.resize(view.detail, half, interpolation=cv2.INTER_AREA) - np.float32(128) for view in (before, after)
    )
    return 2 * np.array(cv2.phaseCorrelate(first, second)[0], np.float32)
