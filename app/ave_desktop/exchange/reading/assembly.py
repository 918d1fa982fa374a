"""Flattens matched uses into the one track that a timeline has."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

from ave_desktop.core.clip import Clip
from ave_desktop.core.timeline import Excerpt, Gap, Item
from ave_desktop.exchange.reading.cut import Cut, Use
from ave_desktop.exchange.reading.matching import Match

_GRAPHICS = (".png", ".psd", ".tif", ".tiff", ".gif", ".ai", ".svg", ".mogrt", ".aegraphic")
_ROUNDING = Fraction(1, 100_000)
"""Seconds. A time that another program has rounded may lie just before the frame that it means."""


class Unmatched(NamedTuple):
    """An event that became a gap."""

    name: str
    reason: str
    start: int
    frames: int


class Assembly(NamedTuple):
    items: list[Item]
    unmatched: list[Unmatched]
    inexact: int
    """Excerpts whose own frames can't make up the event's length at the timeline's rate."""


def assemble(cut: Cut, matches: Sequence[Match | str]) -> Assembly:
    items: list[Item] = []
    unmatched, inexact, placed = [], 0, 0
    for index, start, end in _visible(cut, matches):
        match = None if index is None else matches[index]
        made: list[Item] = [Gap(end - start)]
        if index is not None and isinstance(match, Match):
            offset = match.offset + (start - _frames(cut.uses[index], cut.rate)[0]) / cut.rate
            made = _filling(match.clip, offset, end - start, end - placed, cut.rate)
        elif index is not None:
            unmatched.append(Unmatched(cut.uses[index].source.title, str(match), placed, end - start))
        length = sum(item.length(cut.rate) for item in made)
        inexact += length != end - start or len(made) > 1
        placed += length
        items += made
    return Assembly(items, unmatched, inexact)


def _frames(use: Use, rate: Fraction) -> tuple[int, int]:
    """Halves round one way, so that equal lengths stay equal."""
    return ceil(use.start * rate - Fraction(1, 2)), ceil(use.end * rate - Fraction(1, 2))


def _visible(cut: Cut, matches: Sequence[Match | str]) -> Iterator[tuple[int | None, int, int]]:
    """Which use is on top, from which frame to which. A graphic that the library lacks hides nothing."""
    spans = [_frames(use, cut.rate) for use in cut.uses]
    solid = [
        isinstance(match, Match) or not use.source.title.lower().endswith(_GRAPHICS)
        for use, match in zip(cut.uses, matches, strict=True)
    ]
    ranked = sorted(range(len(spans)), key=lambda index: (solid[index], cut.uses[index].layer, index), reverse=True)
    waiting = sorted(((spans[index][0], rank) for rank, index in enumerate(ranked)), reverse=True)
    edges = sorted({0, round(cut.length * cut.rate), *(edge for span in spans if span[0] < span[1] for edge in span)})
    begun: list[int] = []

    def top(span: tuple[int, int]) -> int | None:
        while waiting and waiting[-1][0] <= span[0]:
            heappush(begun, waiting.pop()[1])
        while begun and spans[ranked[begun[0]]][1] <= span[0]:
            heappop(begun)
        return ranked[begun[0]] if begun else None

    for index, run in groupby(pairwise(edges), top):
        pieces = list(run)
        yield index, pieces[0][0], pieces[-1][1]


def _filling(clip: Clip, offset: Fraction, length: int, to_catch_up: int, rate: Fraction) -> list[Item]:
    """The excerpt of that length. Where there is none, the one that brings the next cut nearest to its place."""
    seconds = length / rate
    if clip.still:
        start, end = 0, ceil(seconds * clip.rate)
    else:
        latest = clip.seconds(clip.frames) - seconds
        if 0 < offset - latest < 1 / rate:  # The in point was rounded up to a frame of the timeline.
            offset = latest
        start = clip.frame_at(offset + _ROUNDING)
        end = bisect_left(range(clip.frames + 1), clip.seconds(start) + seconds, start + 1, key=clip.seconds)
        if end > clip.frames:
            whole = Excerpt(clip, start, clip.frames)
            return [whole, *([Gap(short)] if (short := length - whole.length(rate)) else [])]
    options = [Excerpt(clip, start, last) for last in (end, end - 1) if last > start]
    return [min(options, key=lambda option: (option.length(rate) != length, abs(option.length(rate) - to_catch_up)))]
