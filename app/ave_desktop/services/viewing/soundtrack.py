"""The sound of a timeline, for renders and for playback."""

import mmap
import struct
import sys
from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from pathlib import Path

import numpy as np

from ave_desktop.core.clip import Status
from ave_desktop.core.timeline import Excerpt, Timeline
from ave_desktop.media.mixing import Samples
from ave_desktop.media.render import CHANNELS, SAMPLE_RATE
from ave_desktop.media.sound import SoundReader

_HELD_SECONDS = 10
_BYTES_A_SAMPLE = 2 * CHANNELS
_LONGEST_WAV = 3 * 3600
"""Seconds; its sizes are 32-bit."""


def frame_sounds(timeline: Timeline, begin: int = 0) -> Iterator[Samples]:
    """The sound of each frame from `begin` on. Samples count from the timeline's start, so rounding never adds up."""
    rate, step = timeline.rate, ceil(_HELD_SECONDS * timeline.rate)
    for item, start, end in zip(timeline.items, timeline.edges, timeline.edges[1:], strict=False):
        for first in range(max(start, begin), end, step):
            edges = [round(frame * SAMPLE_RATE / rate) for frame in range(first, min(first + step, end) + 1)]
            if isinstance(item, Excerpt) and item.clip.audio_channels and item.clip.status is not Status.OFFLINE:
                item.clip.require_unchanged()
                with SoundReader(item.clip, SAMPLE_RATE, CHANNELS) as reader:
                    sound = reader.read(item.start + (first - start) / rate, edges[-1] - edges[0])
            else:
                sound = np.zeros((edges[-1] - edges[0], CHANNELS), np.float32)
            yield from np.split(sound, [edge - edges[0] for edge in edges[1:-1]])


def write_growing_wav(timeline: Timeline, begin: int, path: Path) -> Iterator[Fraction]:
    """Makes a WAV file of the full length at once, then fills it in, yielding the seconds filled so far.

    A player can start on it long before it is finished, and plays across cuts without a gap.
    """
    frames = min(timeline.length - begin, int(_LONGEST_WAV * timeline.rate))
    size = ceil(frames / timeline.rate * SAMPLE_RATE + 1) * _BYTES_A_SAMPLE
    layout = (1, CHANNELS, SAMPLE_RATE, SAMPLE_RATE * _BYTES_A_SAMPLE, _BYTES_A_SAMPLE, 16)
    header = struct.pack("<4sI8sI2H2I2H4sI", b"RIFF", size + 36, b"WAVEfmt ", 16, *layout, b"data", size)
    with path.open("w+b", buffering=0) as file:
        file.write(header)
        if sys.platform == "win32":  # There `truncate` writes out every zero, while mapping only moves the end.
            mmap.mmap(file.fileno(), len(header) + size).close()
        else:
            file.truncate(len(header) + size)
        for count, sound in zip(range(1, frames + 1), frame_sounds(timeline, begin), strict=False):
            file.write((sound * 32767).astype("<i2").tobytes())
            yield count / timeline.rate
