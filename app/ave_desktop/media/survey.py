"""What a file's packets tell without being decoded."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.media.container import open_footage, picture_stream
from ave_desktop.media.decoding import MAX_FRAMES, is_untimed, packets_of, shortfall


@dataclass(frozen=True)
class Survey:
    index: FrameIndex
    """One frame a packet. Whoever relies on that checks it against the frames that they decode."""
    sizes: NDArray[np.int64]
    """The bytes that each frame takes."""


def survey(path: Path, alive: Callable[[], None] = lambda: None) -> Survey | None:
    """None unless the packets are whole and in good order."""
    errors: list[av.FFmpegError] = []
    rows, packets = [], 0
    with open_footage(path) as container:
        stream = picture_stream(container)
        if is_untimed(container, stream):
            return None
        for packet in packets_of(container, stream, errors):
            alive()
            packets += bool(packet.size)
            if packet.size and not packet.is_discard:
                if packet.pts is None or packet.is_corrupt or packets > MAX_FRAMES:
                    return None
                rows.append((packet.pts, packet.size, packet.is_keyframe, packet.duration or 0))
        if errors or len(rows) < 2 or not stream.time_base or shortfall(container, stream, packets):
            return None
        time_base = Fraction(stream.time_base)
    table = np.array(rows, np.int64)
    order = table[:, 0].argsort()
    stamps, sizes, keys, durations = table[order].T
    if np.diff(stamps).min() <= 0 or np.abs(order - np.arange(len(order))).max() > 32:
        return None
    end = stamps[-1] + (durations[-1] if durations[-1] > 0 else stamps[-1] - stamps[-2])
    return Survey(FrameIndex(time_base, np.append(stamps, end), np.flatnonzero(keys)), sizes)
