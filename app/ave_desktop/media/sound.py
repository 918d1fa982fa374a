"""A clip's sound, with all of its tracks mixed, so that a silent first track hides nothing."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Self

import av
import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.clip import Clip
from ave_desktop.media.container import open_footage

Samples = NDArray[np.float32]
"""(time, channel), from -1 to 1."""

_RUN_UP = Fraction(1, 4)
"""Seconds decoded before the wanted range, since a decoder's first samples after a seek are wrong."""


class SoundReader:
    def __init__(self, clip: Clip, rate: int, channels: int = 1) -> None:
        self._rate, self._channels, self._origin = rate, channels, clip.index.origin
        self._path = clip.path
        self._open()

    def _open(self) -> None:
        self._container = open_footage(self._path, probed=True)
        self._tracks = [track for track in self._container.streams.audio if track.cctx]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def read(self, start: Fraction, count: int) -> Samples:
        """Exactly `count` samples from `start` seconds after frame 0; silence wherever the file has none."""
        mix = np.zeros((count, self._channels), np.float32)
        if self._tracks:
            with suppress(av.FFmpegError):
                for place, block in self._blocks(self._origin + start, count):
                    first, last = max(place, 0), min(place + len(block), count)
                    if first < last:
                        mix[first:last] += block[first - place : last - place]
        return mix.clip(-1, 1)

    def _blocks(self, start: Fraction, count: int) -> Iterator[tuple[int, Samples]]:
        """Resampled sound of every track, each block with its place among the wanted samples."""
        try:
            self._container.seek(int((start - _RUN_UP) * av.time_base))
        except av.FFmpegError:  # Some formats refuse a time before their first key frame, and some can't seek at all.
            self._container.close()
            self._open()
        layout = "mono" if self._channels == 1 else "stereo"
        resamplers = {track.index: av.AudioResampler("flt", layout, self._rate) for track in self._tracks}
        places: dict[int, int] = {}
        # In floats, which are exact to far less than a sample: fractions would take longer than the decoding.
        ticks, begin = {track.index: float(track.time_base or 0) for track in self._tracks}, float(start)
        run_up = float(start - _RUN_UP)
        for packet in self._container.demux(*self._tracks):
            track = packet.stream_index
            if track not in resamplers:
                continue
            if packet.pts is not None and (packet.pts + (packet.duration or 0)) * ticks[track] < run_up:
                continue
            with suppress(av.InvalidDataError, ValueError):
                frames: list = packet.decode()
                for frame in frames if packet.size else [*frames, None]:
                    if frame is not None and frame.pts is not None:
                        stated = round((frame.pts * ticks[track] - begin) * self._rate)
                        if abs(stated - places.setdefault(track, stated)) > self._rate / 20:
                            places[track] = stated
                    for block in resamplers[track].resample(frame):
                        values = np.frombuffer(block.planes[0], np.float32, block.samples * self._channels)
                        yield places.setdefault(track, 0), values.reshape(-1, self._channels)
                        places[track] += block.samples
            if places.get(track, 0) >= count:
                del resamplers[track]
                if not resamplers:
                    return
