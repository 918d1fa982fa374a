"""From boundaries to shots, and from a shot to the frames that stand for it."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING

from ave_desktop.core.analysis import Span
from ave_desktop.core.clip import Clip
from ave_desktop.core.shot import Opening

if TYPE_CHECKING:  # It brings OpenCV, which suggestions do without.
    from ave_models.cuts.detector import Boundary

PICTURE_PIXELS = 448 * 448
SAMPLE_EVERY = 8
"""Seconds."""
SAMPLES_OF_A_TAKE = 3
"""A take may begin with a slate or with the camera being set, so it is never judged by one frame."""


def split(frames: int, boundaries: Sequence[Boundary], pinned: Sequence[Span] = ()) -> list[Span]:
    """Shots that cover the clip. Pinned shots, which come in order, keep their frames whatever was detected."""
    starts = [span.start_frame for span in pinned]

    def is_free(frame: int) -> bool:
        place = bisect_right(starts, frame)
        return not place or frame >= pinned[place - 1].end_frame

    openings = {span.end_frame: Opening("cut", span.end_frame, span.end_frame) for span in pinned}
    openings |= {b.frame: Opening(b.kind, b.start, b.end) for b in boundaries if is_free(b.frame)}
    openings |= {span.start_frame: span.opening for span in pinned} | {0: Opening("start", 0, 0)}
    edges = sorted(frame for frame in openings if frame < frames)
    return [Span(start, end, openings[start]) for start, end in pairwise([*edges, frames])]


def clean_range(span: Span, following: Span | None) -> tuple[int, int]:
    """The frames of a shot that aren't mixed with its neighbours', if it has any."""
    start = max(span.start_frame, span.opening.end_frame)
    end = min(span.end_frame, following.opening.start_frame) if following else span.end_frame
    return (start, end) if start < end else (span.start_frame, span.end_frame)


def picture_size(clip: Clip) -> tuple[int, int]:
    scale = min((PICTURE_PIXELS / (clip.width * clip.height)) ** 0.5, 1)
    return max(round(clip.width * scale), 2), max(round(clip.height * scale), 2)


def sample_frames(clip: Clip, start: int, end: int) -> list[int]:
    """Spread evenly, each moved to a key frame if one is near, since that is decoded at once."""
    seconds = clip.seconds(end) - clip.seconds(start)
    least = SAMPLES_OF_A_TAKE if seconds >= 3 and 2 * (end - start) > clip.frames else 1
    count = min(max(ceil(seconds / SAMPLE_EVERY), least), end - start)
    step = (end - start) / count
    frames, keys = [], clip.index.keys
    for place in range(count):
        middle = start + (place + 0.5) * step
        # Towards its neighbours a sample may move further than towards the ends of the shot.
        earliest, latest = middle - step / (2 if place else 4), middle + step / (2 if place < count - 1 else 4)
        near = keys[keys.searchsorted(ceil(earliest)) : keys.searchsorted(ceil(latest))]
        frames.append(int(near[abs(near - middle).argmin()] if len(near) else middle))
    return sorted(set(frames))
