"""Key frames whole, and just the top of the frames between them, for a fraction of the cost of decoding.

A frame is coded from its top down and predicted from the same region of earlier ones. So a decoder that is given only
the start of each packet still draws the top of each picture correctly.
"""

from collections.abc import Iterator, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.errors import DamagedError
from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.media.container import explained, is_picture_file, is_quicktime, open_footage
from ave_desktop.media.decoder import Decoder

TOP_DOWN_CODECS = ("h264", "hevc", "mpeg2video")
PACKET_SHARE, LEAST_BYTES = 0.13, 1500
STRIP_SHARE = 0.05
STRIP_CELLS = (48, 2)
_RUN_UP = 4
"""Seconds. Other formats than QuickTime seek by guesswork."""


class Peek(NamedTuple):
    """What shows of the frames from one key frame up to the next."""

    key: av.VideoFrame
    strips: dict[int, NDArray[np.float32]]
    """The brightness along the top of some of its frames, by their numbers. The next key frame is the last."""


def peek(path: Path, index: FrameIndex, keys: Sequence[int], threads: int = 1) -> Iterator[Peek]:
    """One for each of those key frames. The last holds nothing but its key frame."""
    expected, seen, top = iter(keys), None, 0
    coming = next(expected)
    for number, frame in _partial_frames(path, index, keys, threads):
        if number > coming:
            break
        if seen:
            seen.strips[number] = _strip(frame, top)
        if number == coming:
            if seen:
                yield seen
            top = _first_lit_row(frame)
            seen, coming = Peek(frame, {number: _strip(frame, top)}), next(expected, len(index))
            if coming == len(index):
                yield seen
                return
    raise DamagedError(f"A key frame of {path.name} can't be decoded.")


def _partial_frames(
    path: Path, index: FrameIndex, keys: Sequence[int], threads: int
) -> Iterator[tuple[int, av.VideoFrame]]:
    whole, first = set(index.stamps[list(keys)].tolist()), int(index.stamps[keys[0]])
    with open_footage(path, probed=True) as container, explained():
        # With threads, what is left in the undrawn part of a picture would depend on their timing.
        decoder = Decoder(container, threads if index.all_keys else 1, rough=True)
        codec = decoder.codec
        codec.options = {**codec.options, "ec": "0"}  # Don't paint over what is missing.
        codec.skip_frame = "DEFAULT" if index.all_keys else "NONREF"
        has_lengths = codec.name != "mpeg2video" and (codec.extradata or b"")[:1] == b"\1"
        if keys[0]:
            decoder.seek(
                first - (0 if is_quicktime(container) or is_picture_file(container) else int(_RUN_UP / index.time_base))
            )
        for packet in dropwhile(lambda packet: keys[0] and packet.pts != first, container.demux(decoder.stream)):
            if packet.size and packet.pts not in whole:
                if packet.is_keyframe:
                    continue
                start: av.Packet = av.Packet(_start_of(memoryview(packet), has_lengths))
                start.pts, start.dts, packet = packet.pts, packet.dts, start
            for frame in decoder.decode(packet):
                number = int(index.stamps.searchsorted(frame.pts or 0))
                if number < len(index) and index.stamps[number] == frame.pts:
                    yield number, frame


def _start_of(data: memoryview, has_lengths: bool) -> bytes:
    """In MP4 and QuickTime each unit of a packet begins with its length, which has to stay true."""
    wanted = max(int(len(data) * PACKET_SHARE), LEAST_BYTES)
    if not has_lengths:
        return bytes(data[:wanted])
    kept, place = bytearray(), 0
    while place + 4 < len(data) and len(kept) < wanted:
        length = int.from_bytes(data[place : place + 4])
        unit = data[place + 4 : place + 4 + min(length, max(wanted - len(kept), 64))]
        kept += len(unit).to_bytes(4) + unit
        place += 4 + length
    return bytes(kept)


def _luma(frame: av.VideoFrame, rows: slice) -> NDArray[np.float32]:
    """Every fourth column, from 0 to 255."""
    plane, bits = frame.planes[0], frame.format.components[0].bits
    values = np.frombuffer(plane, np.uint8 if bits <= 8 else np.uint16)
    return values.reshape(plane.height, -1)[rows, : plane.width : 4] * np.float32(2.0 ** (8 - bits))


def _first_lit_row(frame: av.VideoFrame) -> int:
    """Below any letterbox."""
    return int((_luma(frame, slice(0, frame.height // 2, 8)).max(axis=1) > 32).argmax()) * 8


def _strip(frame: av.VideoFrame, top: int) -> NDArray[np.float32]:
    rows = _luma(frame, slice(top, top + max(int(frame.height * STRIP_SHARE), 4), 2))
    return np.asarray(cv2.resize(rows, STRIP_CELLS, interpolation=cv2.INTER_AREA), np.float32)
