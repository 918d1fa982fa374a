"""Cheap signs that the frames between two key frames could hold a cut. A false alarm costs only time."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ave_models.arrays import Glimpse

SPIKE = 1.4
"""How much larger than its large neighbours a packet is when its frame can't be predicted from them."""
NEIGHBOURS = 24
LIKENESS = 0.85
"""The correlation that two frames of one take keep once they are aligned."""
COLOUR_DRIFT = 14
"""In levels of 255."""


def packet_spikes(sizes: NDArray[np.int64], keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    """The frames, other than key frames, that took far more bytes than those both before and after them."""
    spikes = np.zeros(len(sizes), bool)
    predicted = np.delete(np.arange(len(sizes)), keys)
    if len(predicted):
        windows = sliding_window_view(np.pad(sizes[predicted], NEIGHBOURS, mode="reflect"), NEIGHBOURS)
        # The third largest, so that the cut back from a short shot doesn't hide the cut to it.
        large = np.partition(windows, -3, axis=1)[:, -3]
        spikes[predicted] = sizes[predicted] > SPIKE * np.maximum(large[: len(predicted)], large[NEIGHBOURS + 1 :])
    return spikes


def look_continuous(first: Glimpse, second: Glimpse) -> bool:
    """Whether the second frame is the first, moved."""
    a, b = (cv2.cvtColor(glimpse, cv2.COLOR_RGB2GRAY) for glimpse in (first, second))
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST).calc(a, b, None)  # type: ignore[call-overload]
    rows, columns = np.indices(a.shape, np.float32)
    moved = cv2.remap(second, columns + flow[..., 0], rows + flow[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    lit = (np.maximum(a, b) > 24).any(axis=1)  # Letterbox bars would make any two pictures agree.
    if not lit.any():
        return True
    x, y = (cv2.blur(picture, (3, 3))[lit].reshape(-1, 3).astype(np.float32) for picture in (first, moved))
    drift = np.abs(x - y).mean()
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    noise = 2.0 * x.size  # Lets a blank wall be like itself.
    likeness = ((x * y).sum() + noise) / (np.sqrt((x * x).sum() * (y * y).sum()) + noise)
    return bool(likeness >= LIKENESS and drift <= COLOUR_DRIFT)
