"""Plays a timeline into an mp4, a frame at a time."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import pairwise
from math import ceil
from pathlib import Path
from time import monotonic

import numpy as np

from ave_desktop.core.clip import Clip, Status
from ave_desktop.core.errors import AveError, DamagedError
from ave_desktop.core.progress import Progress, Report, seconds_left
from ave_desktop.core.timeline import Excerpt, Timeline
from ave_desktop.media.pictures import Picture
from ave_desktop.media.render import CHANNELS, SAMPLE_RATE, render
from ave_desktop.media.sound import Samples, SoundReader
from ave_desktop.services.frames import FrameSource

_SOUND_SECONDS = 30
"""How much sound is held at a time."""
_SECONDS_BETWEEN_REPORTS = 0.1


def render_timeline(timeline: Timeline, size: tuple[int, int], path: Path, report: Report) -> None:
    if offline := next((e.clip for e in timeline.excerpts if e.clip.status is Status.OFFLINE), None):
        raise AveError(f"{offline.name} is offline, so “{timeline.name}” can't be rendered. {offline.reason}")
    with closing(_pictures(timeline, size, report)) as pictures:
        render(path, size, timeline.rate, zip(pictures, _sounds(timeline), strict=True))


def _pictures(timeline: Timeline, size: tuple[int, int], report: Report) -> Generator[Picture | None, None, None]:
    began = due = monotonic()
    shown, picture = None, None
    with FrameSource(os.cpu_count() or 1) as frames:
        for frame in range(timeline.length):
            if (now := monotonic()) >= due:
                share, due = frame / timeline.length, now + _SECONDS_BETWEEN_REPORTS
                report(Progress(f"Rendering {timeline.name}", share, seconds_left(now - began, share)))
            if (source := timeline.source_at(frame)) != shown:
                shown, picture = source, source and _picture(frames, *source, size)
            yield picture


def _picture(frames: FrameSource, clip: Clip, frame: int, size: tuple[int, int]) -> Picture:
    try:
        return frames.picture(clip, frame, size)
    except DamagedError as error:
        raise DamagedError(f"{clip.name} can't be rendered. {error}") from error


def _sounds(timeline: Timeline) -> Iterator[Samples]:
    """The sound of each frame. Its samples are counted from the timeline's start, so rounding never adds up."""
    rate, step = timeline.rate, ceil(_SOUND_SECONDS * timeline.rate)
    for item, (start, end) in zip(timeline.items, pairwise(timeline.edges), strict=True):
        for first in range(start, end, step):
            edges = [round(frame * SAMPLE_RATE / rate) for frame in range(first, min(first + step, end) + 1)]
            if isinstance(item, Excerpt) and item.clip.audio_channels:
                with SoundReader(item.clip, SAMPLE_RATE, CHANNELS) as reader:
                    sound = reader.read(item.start + (first - start) / rate, edges[-1] - edges[0])
            else:
                sound = np.zeros((edges[-1] - edges[0], CHANNELS), np.float32)
            yield from (sound[a - edges[0] : b - edges[0]] for a, b in pairwise(edges))
