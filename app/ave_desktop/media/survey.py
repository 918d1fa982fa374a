"""What a file's packets tell without being decoded."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.media.container import exact, is_quicktime, open_footage, picture_stream
from ave_desktop.media.decoding import MAX_FRAMES, is_untimed, packets_of, shortfall

_Table = NDArray[np.int64]
"""A row for each frame, in the file's order: its timestamp, its size, whether it is a key frame, and its duration."""
_INTRA_ONLY = ("prores", "dnxhd", "mjpeg")


@dataclass(frozen=True)
class Survey:
    index: FrameIndex
    """One frame a packet. Whoever relies on that checks it against the frames that they decode."""
    sizes: NDArray[np.int64]
    """The bytes that each frame takes."""
    forward: NDArray[np.bool_]
    """Which frames are built on earlier ones alone, as P-frames are: all that is shown later is stored later."""


def survey(path: Path, alive: Callable[[], None] = lambda: None) -> Survey | None:
    """None unless the packets are whole and in good order."""
    with open_footage(path, probed=True) as container:
        stream = picture_stream(container)
        if is_untimed(container, stream) or not stream.time_base:
            return None
        time_base = exact(stream.time_base)
        table = _listed(container, stream) if _is_listed(container, stream) else _read(container, stream, alive)
    if table is None or len(table) < 2:
        return None
    order = table[:, 0].argsort()
    stamps, sizes, keys, durations = table[order].T
    if np.diff(stamps).min() <= 0 or np.abs(order - np.arange(len(order))).max() > 32:
        return None
    end = stamps[-1] + (durations[-1] if durations[-1] > 0 else stamps[-1] - stamps[-2])
    forward = order == np.minimum.accumulate(order[::-1])[::-1]
    return Survey(FrameIndex(time_base, np.append(stamps, end), np.flatnonzero(keys)), sizes, forward)


def _is_listed(container: InputContainer, stream: av.VideoStream) -> bool:
    """Whether the header's table is all that is needed, as it is where no frame is built on another."""
    in_order = is_quicktime(container) and stream.cctx.name in _INTRA_ONLY
    return in_order and 0 < len(stream.index_entries) == stream.frames <= MAX_FRAMES


def _listed(container: InputContainer, stream: av.VideoStream) -> _Table | None:
    """Such files are the largest, and reading them through would take longer than all the rest."""
    last = stream.index_entries[-1]
    if last.pos + last.size > (container.size or 0):
        return None
    shown = (entry for entry in stream.index_entries if entry.size and not entry.is_discard)
    return np.fromiter(((entry.timestamp, entry.size, 1, 0) for entry in shown), (np.int64, 4))


def _read(container: InputContainer, stream: av.VideoStream, alive: Callable[[], None]) -> _Table | None:
    errors: list[av.FFmpegError] = []
    rows, packets = array("q"), 0
    for packet in packets_of(container, stream, errors):
        alive()
        packets += bool(packet.size)
        if packet.size and not packet.is_discard:
            if packet.pts is None or packet.is_corrupt or packets > MAX_FRAMES:
                return None
            rows.extend((packet.pts, packet.size, packet.is_keyframe, packet.duration or 0))
    return None if errors or shortfall(container, stream, packets) else np.array(rows, np.int64).reshape(-1, 4)
