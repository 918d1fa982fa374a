"""Measures the change from one frame to the next that movement does not explain."""

from itertools import product

import cv2
import numpy as np

from ave_models.arrays import Floats
from ave_models.cuts.planes import correlation, detail, level, mean_product, ranked, shrink, size_of

SIZE = (64, 36)
"""Width and height of the frames that are measured."""

CELLS = (8, 6)
MEMORY = 0.85
"""How much of the drift is carried to the next frame."""

_GRID = np.dstack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1]))).astype(np.float32)


class Tracker:
    """Follows the picture with optical flow, and with it the drift: the running sum of what flow left unexplained.

    The errors of flow are random and cancel in that sum, while a dissolve adds the same picture frame after frame.
    """

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(1)
        self._flow.setGradientDescentIterations(8)
        self._drift = np.zeros(SIZE[::-1], np.float32)
        self._last_flow = np.zeros((1, CELLS[1], CELLS[0], 2), np.float32)

    def measure(self, luma: Floats, edges: Floats) -> list[Floats]:
        """Columns for each frame of `luma` but the first, which was the last of the block before.

        `edges` is the detail of those frames.
        """
        flow, moved, carried = self._follow(luma)
        now = luma[1:]
        residue = now - moved
        residue_edges, carried_edges = detail(residue), detail(carried)
        drift_edges = MEMORY * carried_edges + residue_edges
        contrast = now - now.mean(axis=(1, 2), keepdims=True)
        moved_edges = edges - residue_edges
        texture = shrink(edges * edges + moved_edges * moved_edges, *CELLS)
        mismatch = shrink(residue_edges * residue_edges, *CELLS) / (texture + 1)
        weight = np.sqrt(texture) / (np.sqrt(texture) + 3)
        return [
            *map(level, ranked(shrink(np.abs(now - luma[:-1]), *CELLS), (0.15, 0.5, 0.8, 1))),
            *map(level, ranked(shrink(np.abs(residue), *CELLS), (0.15, 0.5, 0.8, 0.94, 1))),
            *map(level, ranked(shrink(np.abs(drift_edges), *CELLS), (0.25, 0.5, 0.8))),
            *ranked(np.sqrt(mismatch), (0.25, 0.5, 0.75, 0.94)),
            mean_product(np.sqrt(mismatch), weight) / (weight.mean(axis=(1, 2)) + 0.01),
            *(level(size_of(part)) for part in (residue, residue_edges, drift_edges, MEMORY * carried + residue)),
            correlation(residue, carried),
            correlation(residue_edges, carried_edges),
            correlation(residue, contrast),
            correlation(residue_edges, edges + moved_edges),
            correlation(drift_edges, edges),
            *self._describe(flow),
        ]

    def _follow(self, luma: Floats) -> tuple[Floats, Floats, Floats]:
        """For each frame: the flow, and the frame before it and the drift so far, both moved along that flow."""
        grey = luma.astype(np.uint8)
        flow = np.empty((len(luma) - 1, *_GRID.shape), np.float32)
        moved, carried = np.empty_like(luma[1:]), np.empty_like(luma[1:])
        for i in range(len(flow)):
            flow[i] = self._flow.calc(grey[i + 1], grey[i], None)  # type: ignore[call-overload]
            origin = (_GRID + flow[i]).transpose(2, 0, 1).copy()
            cv2.remap(luma[i], origin[0], origin[1], cv2.INTER_LINEAR, moved[i], cv2.BORDER_REPLICATE)
            cv2.remap(self._drift, origin[0], origin[1], cv2.INTER_LINEAR, carried[i], cv2.BORDER_REPLICATE)
            self._drift = MEMORY * carried[i] + luma[i + 1] - moved[i]
        return flow, moved, carried

    def _describe(self, flow: Floats) -> list[Floats]:
        """Real movement is smooth across the picture and through time; the flow across a cut is neither."""
        cells = shrink(flow, *CELLS)
        jolt = np.diff(cells, axis=0, prepend=self._last_flow)
        self._last_flow = cells[-1:].astype(np.float32)
        common = cells.mean(axis=(1, 2), keepdims=True)
        parts = (common, cells - common, np.diff(cells, axis=2), jolt, jolt.mean(axis=(1, 2)))
        return [level(4 * size_of(part)) for part in parts]


def search(before: Floats, after: Floats) -> list[Floats]:
    """The least difference of 16 by 9 frames over shifts too long for flow: shifted whole, and in twelve pieces."""
    padded = np.pad(before.transpose(1, 2, 0), ((2, 2), (4, 4), (0, 0)), mode="edge").copy()
    target = after.transpose(1, 2, 0).copy()
    pieces = np.stack([
        np.abs(padded[y : y + 9, x : x + 16] - target).reshape(3, 3, 4, 4, -1).sum(axis=1).sum(axis=2) / 12
        for y, x in product(range(5), range(9))
    ])  # fmt: skip
    return [level(pieces.mean(axis=(1, 2)).min(axis=0)), level(pieces.min(axis=0).mean(axis=(0, 1)))]
