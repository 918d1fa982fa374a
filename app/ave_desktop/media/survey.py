"""What a file's packets tell without being decoded."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.media.container import exact, is_quicktime, open_footage, packets_of, picture_stream, picture_streams
from ave_desktop.media.decoding import is_untimed, shortfall
from ave_desktop.media.essence import Essence
from ave_desktop.media.formats import require_length

_Table = NDArray[np.int64]
"""A row for each frame, in the file's order: its timestamp, its size, whether it is a key frame, and its duration."""
_INTRA_ONLY = ("prores", "dnxhd", "mjpeg")
_LENGTH_CHECKED_EVERY = 50_000
"""Frames."""


@dataclass(frozen=True)
class Survey:
    index: FrameIndex
    """One frame a packet. Whoever relies on that checks it against the frames that they decode."""
    sizes: NDArray[np.int64]
    """The bytes that each frame takes."""
    forward: NDArray[np.bool_]
    """Which frames are built on earlier ones alone, as P-frames are: all that is shown later is stored later."""


class Contents(NamedTuple):
    """What one reading of a whole file tells."""

    essence: str
    """A hash of its picture and sound, and of none of its metadata."""
    sound_end: Fraction | None
    """On the file's own clock."""
    survey: Survey | None


def survey(path: Path) -> Survey | None:
    """None unless the packets are whole and in good order."""
    with open_footage(path, probed=True) as container:
        stream = picture_stream(container)
        if _is_listed(container, stream):
            return _survey_of(_listed(container, stream), stream)
    return read_through(path).survey


def read_through(path: Path, alive: Callable[[], None] = lambda: None) -> Contents:
    with open_footage(path, probed=True) as container:
        picture = picture_stream(container) if picture_streams(container) else None
        streams = [*picture_streams(container), *container.streams.audio]
        essence, errors = Essence(path, container, streams), list[av.FFmpegError]()
        rows, packets, in_order, ends = array("q"), 0, True, dict[int, int]()
        main, sound = picture.index if picture else -1, {track.index for track in container.streams.audio}
        for packet in packets_of(container, streams, errors) if streams else ():
            alive()
            if not packet.size:
                continue
            essence.add(packet)
            if packet.stream_index == main:
                packets += 1
                in_order &= packet.pts is not None and not packet.is_corrupt
                if in_order and not packet.is_discard:
                    rows.extend((packet.pts or 0, packet.size, packet.is_keyframe, packet.duration or 0))
                if not packets % _LENGTH_CHECKED_EVERY:
                    require_length(max(packets, _projected(container, packet, packets)))
            elif packet.stream_index in sound and packet.pts is not None and not packet.is_discard:
                ends[packet.stream_index] = packet.pts + (packet.duration or 0)
        sound_end = max((end * exact(container.streams[track].time_base) for track, end in ends.items()), default=None)
        if picture is None or errors or not in_order or shortfall(container, picture, packets):
            return Contents(essence.digest(), sound_end, None)
        table = None if is_untimed(container, picture) else np.array(rows, np.int64).reshape(-1, 4)
        return Contents(essence.digest(), sound_end, _survey_of(table, picture))


def _projected(container: InputContainer, packet: av.Packet, packets: int) -> float:
    """The frames of the whole file, if both its length and its size say that it goes on as it has begun."""
    elapsed = (packet.pts or 0) * float(packet.time_base) * av.time_base - (container.start_time or 0)
    if elapsed <= 0 or not packet.pos:
        return 0
    return packets * min((container.duration or 0) / elapsed, 2 * (container.size or 0) / packet.pos)


def _survey_of(table: _Table | None, stream: av.VideoStream) -> Survey | None:
    if table is None or len(table) < 2 or not stream.time_base:
        return None
    order = table[:, 0].argsort()
    stamps, sizes, keys, durations = table[order].T
    if np.diff(stamps).min() <= 0 or np.abs(order - np.arange(len(order))).max() > 32:
        return None
    end = stamps[-1] + (durations[-1] if durations[-1] > 0 else stamps[-1] - stamps[-2])
    forward = order == np.minimum.accumulate(order[::-1])[::-1]
    return Survey(FrameIndex(exact(stream.time_base), np.append(stamps, end), np.flatnonzero(keys)), sizes, forward)


def _is_listed(container: InputContainer, stream: av.VideoStream) -> bool:
    """Whether the header's table is all that is needed, as it is where no frame is built on another."""
    in_order = is_quicktime(container) and stream.cctx.name in _INTRA_ONLY
    return in_order and 0 < len(stream.index_entries) == stream.frames


def _listed(container: InputContainer, stream: av.VideoStream) -> _Table | None:
    """Such files are the largest, so the viewer doesn't wait for one to be read through."""
    last = stream.index_entries[-1]
    if last.pos + last.size > (container.size or 0):
        return None
    shown = (entry for entry in stream.index_entries if entry.size and not entry.is_discard)
    return np.fromiter(((entry.timestamp, entry.size, 1, 0) for entry in shown), (np.int64, 4))
