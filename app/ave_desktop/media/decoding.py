"""Decodes a file from start to end, learning its true frames on the way."""

from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
from av.container import InputContainer

from ave_desktop.core.errors import DamagedError
from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.media.container import exact, is_quicktime
from ave_desktop.media.decoder import NO_FRAME, Decoder
from ave_desktop.media.formats import MAX_FRAMES, require_length

_FINE_CLOCK = 16
"""Ticks to a frame."""
_LONGEST_PAUSE = 3600
"""Seconds. A longer step between two frames is a clock that jumped."""


def shortfall(container: InputContainer, stream: av.VideoStream, packets: int) -> bool:
    """Whether a file ends before its own table of frames does."""
    return is_quicktime(container) and packets < min(len(stream.index_entries), stream.frames or MAX_FRAMES)


def is_untimed(container: InputContainer, stream: av.VideoStream) -> bool:
    """AVI stores no display times, and for these codecs FFmpeg's guesses come in the order of decoding."""
    codec = stream.cctx
    return container.format.name == "avi" and codec.name in ("h264", "hevc") and codec.has_b_frames


class Playthrough:
    """Iterate for every frame with its time in seconds. Afterwards `index` and `damage` tell what the file holds."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder, stream = decoder, decoder.stream
        self._time_base = exact(stream.time_base, Fraction(1, 25))
        self._usual_step = max(round(1 / (exact(stream.guessed_rate, 25) * self._time_base)), 1)
        self._stamps: list[int] = []
        self._keys: list[int] = []
        self._seekable = True
        self._untimed = is_untimed(decoder.container, stream)
        self._last_step = self._usual_step
        self.damage: str | None = None

    def __iter__(self) -> Iterator[tuple[float, av.VideoFrame]]:
        decoder, errors = self._decoder, self._decoder.errors
        packets, shift, tick = 0, 0, float(self._time_base)
        for packet in decoder.packets():
            packets += bool(packet.size)
            for frame in decoder.decode(packet):
                if not self._stamps:
                    errors.clear()  # A recording may begin in the middle of a group of pictures.
                shift = self._place(frame, shift)
                yield (self._stamps[-1] - self._stamps[0]) * tick, frame
        if not self._stamps:
            raise DamagedError(NO_FRAME)
        if shortfall(decoder.container, decoder.stream, packets):
            self.damage = f"The file is cut short. Its first {len(self._stamps):,} frames are usable."
        elif errors:
            self.damage = f"Parts of the file are corrupt. {len(self._stamps):,} frames could be decoded."

    def _place(self, frame: av.VideoFrame, shift: int) -> int:
        """Notes the frame's time. Where the file's clock stalls or jumps, ours runs on; returns the shift."""
        require_length(len(self._stamps) + 1)
        stated = None if self._untimed else frame.pts
        previous = self._stamps[-1] if self._stamps else (stated or 0) - self._usual_step
        stamp = previous if stated is None else stated + shift
        if self._stamps and stated is not None and stamp == previous and self._usual_step >= _FINE_CLOCK:
            stamp += 1  # Phones now and then give two frames one time. FrameReader knows of this.
        elif not 0 < (stamp - previous) * self._time_base.numerator <= _LONGEST_PAUSE * self._time_base.denominator:
            self._seekable = False
            shift += previous + self._usual_step - stamp
            stamp = previous + self._usual_step
        if frame.key_frame:
            self._keys.append(len(self._stamps))
        self._last_step = frame.duration if frame.duration and frame.duration > 0 else stamp - previous
        self._stamps.append(stamp)
        return shift

    @property
    def index(self) -> FrameIndex:
        stamps = np.array([*self._stamps, self._stamps[-1] + self._last_step], np.int64)
        return FrameIndex(self._time_base, stamps, np.array((self._keys or [0]) if self._seekable else [], np.int64))
