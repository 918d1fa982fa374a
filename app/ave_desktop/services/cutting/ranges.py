"""Which frames of a shot to offer: clear of its slate and of what is used, and continuing the action."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ave_desktop.core.shot import Shot
from ave_desktop.core.timeline import Excerpt

LONG_TAKE = 10
"""Seconds. A shorter shot is offered whole."""
SHORTEST = 1
"""Seconds. What is left of a shot is no use below this."""
_CLOCKS_DIFFER = 6 * 3600
"""Seconds. One camera writes local time where another writes UTC, which may put them on either side of midnight."""


class Placed(NamedTuple):
    """An excerpt, and the shot that it shows."""

    shot: Shot
    excerpt: Excerpt


class Used:
    """The frames that a cut already holds."""

    def __init__(self, excerpts: Iterable[Excerpt]) -> None:
        self._by_clip: dict[int, list[Excerpt]] = defaultdict(list)
        for excerpt in sorted(excerpts, key=lambda excerpt: excerpt.start_frame):
            self._by_clip[excerpt.clip.id].append(excerpt)

    def __iter__(self) -> Iterator[Excerpt]:
        return (excerpt for own in self._by_clip.values() for excerpt in own)

    def rest_of(self, whole: Excerpt) -> list[Excerpt]:
        """The parts that are unused, and long enough to use."""
        clip, start, end = whole.clip, whole.start_frame, whole.end_frame
        taken = [e for e in self._by_clip.get(clip.id, ()) if start < e.end_frame and e.start_frame < end]
        if not taken:
            return [whole]
        parts = []
        for first, last in [*((e.start_frame, e.end_frame) for e in taken), (end, end)]:
            if first > start:
                parts.append(Excerpt(clip, start, first))
            start = max(start, last)
        return [part for part in parts if not clip.still and part.end - part.start >= SHORTEST]


def same_scene(first: Shot, second: Shot) -> bool:
    return first.scene is not None and first.scene == second.scene


def in_sync(last: Placed, shot: Shot) -> Fraction | None:
    """The time in the shot's clip at which `last` ends, if by their timecode two cameras were running together."""
    clips = last.excerpt.clip, shot.clip
    if clips[0].id == clips[1].id or not same_scene(last.shot, shot) or not all(clip.timecode for clip in clips):
        return None
    if not _same_day(*(clip.recorded for clip in clips)):
        return None
    starts = [clip.timecode_at(0) for clip in clips]
    if any(str(start)[3:8] == "00:00" for start in starts):  # On the hour, as cameras and exports begin by default.
        return None
    seconds = last.excerpt.end + starts[0].frame / starts[0].rate - starts[1].frame / starts[1].rate
    return seconds if shot.start <= seconds <= shot.end - SHORTEST else None


def _same_day(first: float | None, second: float | None) -> bool:
    """Timecode comes round again every day. True if a file has no date, since nothing then speaks against it."""
    if first is None or second is None:
        return True
    return abs(first - second) < _CLOCKS_DIFFER or first // 86400 == second // 86400


def offer(shot: Shot, parts: Sequence[Excerpt], last: Placed | None, seconds: float, *, exactly: bool) -> Excerpt:
    """About that long, from the free parts of a shot. A short shot is not trimmed, unless `exactly`."""
    clip = shot.clip
    if clip.still:
        return Excerpt(clip, 0, max(round(seconds * clip.rate), 1)) if exactly else parts[0]
    length, sync = Fraction(seconds), last and in_sync(last, shot)
    wanted = _matching_time(last, shot, length) if sync is None else sync
    part = next((part for part in parts if part.end - wanted >= SHORTEST), parts[-1])
    if sync is None and not exactly and shot.duration <= LONG_TAKE:
        return part
    start = max(min(wanted, part.end - (length if sync is None else SHORTEST)), part.start)
    first = max(clip.frame_at(start), part.start_frame)
    end = part.end_frame if start + length >= part.end else clip.frame_at(start + length)
    return Excerpt(clip, first, max(end, first + 1))


def _matching_time(last: Placed | None, shot: Shot, length: Fraction) -> Fraction:
    """Takes of one scene run through the same action, so the cut goes on as far into this as it got in the last."""
    takes = last and same_scene(last.shot, shot) and min(last.shot.duration, shot.duration) > LONG_TAKE
    if last and takes and last.shot.end - last.excerpt.end >= length:
        return shot.start + (last.excerpt.end - last.shot.start) / last.shot.duration * shot.duration
    return shot.start
