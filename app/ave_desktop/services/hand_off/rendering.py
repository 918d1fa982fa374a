"""Plays a timeline into an mp4, a frame at a time."""

import os
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from time import monotonic

from ave_desktop.core.clip import Clip, Status
from ave_desktop.core.errors import AveError, DamagedError
from ave_desktop.core.progress import Progress, Report, seconds_left
from ave_desktop.core.timeline import Timeline
from ave_desktop.media.pictures import Picture
from ave_desktop.media.render import render
from ave_desktop.services.viewing.frames import FrameSource
from ave_desktop.services.viewing.soundtrack import frame_sounds

_SECONDS_BETWEEN_REPORTS = 0.1


def render_timeline(timeline: Timeline, size: tuple[int, int], path: Path, report: Report) -> None:
    if offline := next((e.clip for e in timeline.excerpts if e.clip.status is Status.OFFLINE), None):
        raise AveError(f"{offline.name} is offline, so “{timeline.name}” can't be rendered. {offline.reason}")
    with closing(_pictures(timeline, size, report)) as pictures:
        render(path, size, timeline.rate, zip(pictures, frame_sounds(timeline), strict=True))


def _pictures(timeline: Timeline, size: tuple[int, int], report: Report) -> Generator[Picture | None]:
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
