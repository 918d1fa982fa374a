"""A clip's sound, with all of its tracks mixed, so that a silent first track hides nothing."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Self

import av
import numpy as np

from ave_desktop.core.clip import Clip
from ave_desktop.media.container import exact, open_footage
from ave_desktop.media.mixing import Samples, limit, limiter_reach, mix

_RUN_UP = 0.25
"""Seconds decoded before the wanted range, since a decoder's first samples after a seek are wrong."""
_MOST_APART = Fraction(3600)
"""Seconds. A header that puts the sound further from the picture is wrong."""


class SoundReader:
    def __init__(self, clip: Clip, rate: int, channels: int = 1) -> None:
        self._rate, self._channels, self._origin = rate, channels, clip.index.origin
        self._path, self._seconds = clip.path, clip.seconds(clip.frames)
        self._open()

    def _open(self) -> None:
        self._container = open_footage(self._path, probed=True)
        self._tracks = [track for track in self._container.streams.audio if track.cctx]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def extent(self) -> tuple[Fraction, Fraction]:
        """In seconds from frame 0, as the header has it. Sound may begin before the picture, and outlast it."""
        edges = [
            (track.start_time + length) * exact(track.time_base) - self._origin
            for track in self._tracks
            if track.start_time is not None
            for length in (0, track.duration or 0)
        ]
        first, last = min(edges, default=Fraction(0)), max(edges, default=Fraction(0))
        return max(first, -_MOST_APART), min(last, self._seconds + _MOST_APART)

    def read(self, start: Fraction, count: int) -> Samples:
        """Exactly `count` samples from `start` seconds after frame 0; silence wherever the file has none."""
        margin = limiter_reach(self._rate)
        whole, layouts = count + 2 * margin, dict[tuple[int, tuple[str, ...]], Samples]()
        if self._tracks:
            with suppress(av.FFmpegError):
                for layout, place, block in self._blocks(self._origin + start - Fraction(margin, self._rate), whole):
                    first, last = max(place, 0), min(place + len(block), whole)
                    if first < last:
                        if layout not in layouts:
                            layouts[layout] = np.zeros((whole, block.shape[1]), np.float32)
                        layouts[layout][first:last] = block[first - place : last - place]
        if not layouts:
            return np.zeros((count, self._channels), np.float32)
        held = sorted(layouts)
        channels, names = np.hstack([layouts[key] for key in held]), [name for _, own in held for name in own]
        return limit(mix(channels, names, self._channels), self._rate)[margin:-margin]

    def _seek(self, start: Fraction) -> None:
        """Formats seek by their picture, so sound from before its first frame is read from the file's start."""
        if start > self._origin - _RUN_UP:
            with suppress(av.FFmpegError):  # Some refuse a time before their first key frame, and some can't seek.
                self._container.seek(int((start - _RUN_UP) * av.time_base))
                return
        self._container.close()
        self._open()

    def _blocks(self, start: Fraction, count: int) -> Iterator[tuple[tuple[int, tuple[str, ...]], int, Samples]]:
        """Resampled sound of every track: its track and its channels' names, and its place among the wanted samples."""
        self._seek(start)
        tracks = {track.index: _Track(self._rate, float(track.time_base or 0), float(start)) for track in self._tracks}
        for packet in self._container.demux(*self._tracks):
            if (track := tracks.get(packet.stream_index)) is None or track.is_early(packet):
                continue
            with suppress(av.InvalidDataError, ValueError):
                frames: list = packet.decode()
                for frame in frames if packet.size else [*frames, None]:
                    for place, block in track.resample(frame):
                        yield (packet.stream_index, track.names), place, block
            if (track.place or 0) >= count:
                del tracks[packet.stream_index]
                if not tracks:
                    return


class _Track:
    """Times are floats, which are exact to far less than a sample: fractions would take longer than the decoding."""

    def __init__(self, rate: int, tick: float, start: float) -> None:
        self._rate, self._tick, self._start = rate, tick, start
        self._resampler: av.AudioResampler | None = None
        self._form: tuple[str, str, int] | None = None
        self.names: tuple[str, ...] = ()
        self.place: int | None = None

    def is_early(self, packet: av.Packet) -> bool:
        return packet.pts is not None and (packet.pts + (packet.duration or 0)) * self._tick < self._start - _RUN_UP

    def resample(self, frame: av.AudioFrame | None) -> Iterator[tuple[int, Samples]]:
        """A broadcast may change its layout or its rate with any frame."""
        if frame is not None:
            if (form := (frame.layout.name, frame.format.name, frame.sample_rate)) != self._form:
                self._form, self._resampler = form, av.AudioResampler("flt", frame.layout, self._rate)
                self.names = tuple(channel.name for channel in frame.layout.channels)
            if frame.pts is not None:
                stated = round((frame.pts * self._tick - self._start) * self._rate)
                if self.place is None or abs(stated - self.place) > self._rate / 20:
                    self.place = stated
        for block in self._resampler.resample(frame) if self._resampler else ():
            values = np.frombuffer(block.planes[0], np.float32, block.samples * len(self.names))
            yield self.place or 0, values.reshape(block.samples, -1)
            self.place = (self.place or 0) + block.samples
