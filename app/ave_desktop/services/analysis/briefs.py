"""Turns what was seen of a file into its shots, and says which of their frames and sound to fetch."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ave_desktop.core.analysis import AnalysedShot, Span
from ave_desktop.core.clip import Clip
from ave_desktop.services.analysis.spans import clean_range, sample_frames, split
from ave_desktop.services.analysis.watch import Notes
from ave_models.cuts.detector import boundaries_in
from ave_models.sound.features import EXCERPT_SECONDS

PICTURES_A_BRIEF = 4
LEAST_SECONDS = 1.5
"""A shorter shot is heard together with its neighbours."""


class Hearing(NamedTuple):
    """In seconds: the shot without its transitions, and the excerpt from its middle."""

    start: float
    end: float
    begin: float
    length: float
    activity: float | None
    """How much the picture moves during the excerpt."""


class Brief(NamedTuple):
    """What to fetch for a shot. A long one has several, of which only the first hears it."""

    shot: AnalysedShot
    frames: list[int]
    hearing: Hearing | None


def plan_shots(clip: Clip, notes: Notes, pinned: Sequence[Span]) -> list[Brief]:
    boundaries = [] if notes.measures is None else boundaries_in(notes.measures, clip.index.pace(clip.rate))
    spans, briefs = split(clip.frames, boundaries, pinned), []
    for span, following in zip_longest(spans, spans[1:]):
        first, last = clean_range(span, following)
        start, end = float(clip.seconds(first)), float(clip.seconds(last))
        shot, hearing = AnalysedShot(span, []), None if clip.still else _hearing(clip, notes, start, end)
        if clip.has_picture and not clip.still:
            shot.motion = notes.camera.features(start - 1e-3, end - 1e-3)
        frames = sample_frames(clip, first, last) if clip.has_picture else [span.start_frame]
        for place in range(0, len(frames), PICTURES_A_BRIEF):
            briefs.append(Brief(shot, frames[place : place + PICTURES_A_BRIEF], None if place else hearing))
    return briefs


def _hearing(clip: Clip, notes: Notes, start: float, end: float) -> Hearing:
    whole = float(clip.seconds(clip.frames))
    length = min(max(end - start, LEAST_SECONDS), EXCERPT_SECONDS, whole)
    begin = min(max((start + end - length) / 2, 0), whole - length)
    return Hearing(start, end, begin, length, notes.activity.between(max(begin, start), min(begin + length, end)))
