"""What every format is written from: events on a timeline, with the shots that they show."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import NamedTuple

from ave_desktop.core.clip import Clip
from ave_desktop.core.shot import Shot
from ave_desktop.core.timecode import Timecode
from ave_desktop.core.timeline import Excerpt, Gap, Item
from ave_desktop.core.words import rate_title

_SIZE_FOR_STILLS = (1920, 1080)


class Documents(NamedTuple):
    """The text of each file of an export, in pieces, and what the editor should know of it."""

    files: Mapping[Path, Iterable[str]]
    notes: Sequence[str] = ()


class Part(NamedTuple):
    """As much of one shot as an event shows, and where: in timeline frames from the event's start."""

    shot: Shot
    excerpt: Excerpt
    start: int
    end: int


@dataclass(frozen=True)
class Blank:
    """A gap in its place on the timeline."""

    start: int
    length: int


@dataclass(frozen=True)
class Event:
    """An excerpt in its place on the timeline."""

    start: int
    length: int
    excerpt: Excerpt
    parts: Sequence[Part]

    @property
    def clip(self) -> Clip:
        return self.excerpt.clip

    @property
    def end(self) -> int:
        return self.start + self.length

    def source_in(self, rate: Fraction) -> int:
        """The in point from the clip's first frame, counted at any rate.

        Rounded up, and lengths are rounded down, so that no frame of a neighbouring shot is ever shown.
        """
        return 0 if self.clip.still else min(ceil(self.excerpt.start * rate), clip_length(self.clip, rate) - 1)


def clip_length(clip: Clip, rate: Fraction) -> int:
    """The frames of that rate which begin inside the clip."""
    return ceil(clip.seconds(clip.frames) * rate)


@dataclass(frozen=True)
class Handoff:
    title: str
    rate: Fraction
    items: Sequence[Item]
    shots: Mapping[int, Sequence[Shot]]
    """All the shots of each clip, in order, by the clip's id."""
    is_bin: bool = False
    """A bin's shots are handed over one by one, and as a string-out where a format holds a timeline."""

    @cached_property
    def track(self) -> list[Event | Blank]:
        placed: list[Event | Blank] = []
        start = 0
        for item in self.items:
            length = item.length(self.rate)
            if isinstance(item, Gap):
                placed.append(Blank(start, length))
            else:
                placed.append(Event(start, length, item, list(self._parts(item, length))))
            start += length
        return placed

    def _parts(self, excerpt: Excerpt, length: int) -> Iterator[Part]:
        shots = self.shots[excerpt.clip.id]
        if excerpt.clip.still:
            yield from (Part(shot, excerpt, 0, length) for shot in shots)
            return
        first = bisect_right(shots, excerpt.start_frame, key=lambda shot: shot.end_frame)
        last = bisect_left(shots, excerpt.end_frame, key=lambda shot: shot.start_frame)
        for shot in shots[first:last]:
            shown = Excerpt(
                shot.clip, max(shot.start_frame, excerpt.start_frame), min(shot.end_frame, excerpt.end_frame)
            )
            start, end = (min(ceil((at - excerpt.start) * self.rate), length) for at in (shown.start, shown.end))
            if start < end:
                yield Part(shot, shown, start, end)

    @cached_property
    def events(self) -> list[Event]:
        return [event for event in self.track if isinstance(event, Event)]

    @cached_property
    def by_clip(self) -> dict[int, list[Event]]:
        found: dict[int, list[Event]] = {}
        for event in self.events:
            found.setdefault(event.clip.id, []).append(event)
        return found

    @cached_property
    def clips(self) -> list[Clip]:
        """Each once, in order of appearance."""
        return [events[0].clip for events in self.by_clip.values()]

    @cached_property
    def moving(self) -> list[Clip]:
        return [clip for clip in self.clips if not clip.still]

    @property
    def length(self) -> int:
        return self.track[-1].start + self.track[-1].length

    @cached_property
    def size(self) -> tuple[int, int]:
        """That of the first moving clip, made even, as encoders need it."""
        width, height = (self.moving[0].width, self.moving[0].height) if self.moving else _SIZE_FOR_STILLS
        return width + width % 2, height + height % 2

    @cached_property
    def origin(self) -> Timecode:
        """Of the timeline's first frame. It drops frames if the first clip at its rate does."""
        return Timecode(0, self.rate, next((c.timecode_at(0).drop for c in self.moving if c.rate == self.rate), False))

    def at_one_of(self, rates: Sequence[Fraction]) -> tuple[Handoff, list[str]]:
        """The same cut at a rate that a format can hold, at best a multiple of its own; with a note if it changed."""
        if self.rate in rates:
            return self, []
        rate = min(rates, key=lambda r: (1 not in (r / self.rate).as_integer_ratio(), abs(r - self.rate)))
        items = [Gap(ceil(item.frames * rate / self.rate)) if isinstance(item, Gap) else item for item in self.items]
        note = f"The format has no {rate_title(self.rate)} fps timelines, so this one runs at {rate_title(rate)}."
        return replace(self, rate=rate, items=items), [note]
