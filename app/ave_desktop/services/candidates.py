"""Picks the shots that are worth scoring, and describes them to the suggestion models."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ave_desktop.core.analysis import Span
from ave_desktop.core.errors import AveError
from ave_desktop.core.shot import Pick, Shot
from ave_desktop.core.timeline import Excerpt
from ave_desktop.core.vocabulary import SIZE
from ave_desktop.library.library import Library
from ave_desktop.services.analysis.spans import clean_range, sample_frames
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue import Catalogue
from ave_desktop.services.ranges import LONG_TAKE, SHORTEST, Placed, Used, same_scene
from ave_desktop.services.reasons import is_black, same_setup
from ave_models.suggestions.pieces import Piece

SHORTLIST = 240
"""How many shots of a library have their features read."""


class Candidate(NamedTuple):
    shot: Shot
    parts: list[Excerpt]
    """What can be offered of it."""
    objection: str | None


def place(catalogue: Catalogue, excerpt: Excerpt, frame: int) -> Placed:
    """With the shot that holds that frame, since an excerpt may have been trimmed out across a cut."""
    shot = catalogue.shot_at(excerpt.clip.id, frame)
    if shot is None:
        raise AveError(f"{excerpt.clip.name} is not in this library.")
    return Placed(shot, excerpt)


def objection_to(shot: Shot, neighbours: Iterable[Shot], free: Sequence[Excerpt]) -> str | None:
    if shot.pick is Pick.REJECT:
        return "rejected"
    if is_black(shot):
        return "no picture"
    if not free:
        return "already used"
    return "jump cut" if any(same_setup(shot, other) for other in neighbours) else None


def merit(shot: Shot) -> float:
    """What the editor's marks add to a logit."""
    return 0.5 * (shot.pick is Pick.SELECT) + (0.2 * (shot.rating - 2.5) if shot.rating else 0)


def shortlist(catalogue: Catalogue, shots: Sequence[Shot], near: Sequence[Shot]) -> list[Shot]:
    """The scenes at hand come first, a take of each setup before second takes; then what lies near in the folder."""
    if len(shots) <= SHORTLIST:
        return list(shots)
    scenes, takes = {shot.scene for shot in near} - {None}, Counter[object]()
    here = catalogue.places[near[-1].id] if near else 0
    ranked: list[tuple[tuple[int, ...], Shot]] = []
    for shot in sorted(shots, key=lambda shot: (-merit(shot), abs(catalogue.places[shot.id] - here))):
        away = not (near and same_scene(shot, near[-1])), shot.scene not in scenes
        opens_badly = not near and shot.tags[SIZE.name] not in SIZE.values[:2]
        ranked.append(((*away, takes[shot.setup or shot.id], opens_badly, len(ranked)), shot))
        takes[shot.setup or shot.id] += 1
    return [shot for _, shot in heapq.nsmallest(SHORTLIST, ranked)]


def content_of(catalogue: Catalogue, shot: Shot, sampled: Sequence[int]) -> Excerpt:
    """Without dissolves, and without the ends where analysis dropped its samples for a slate, bars or black."""
    clip = shot.clip
    if clip.still:
        return Excerpt.of(shot)
    following = catalogue.shot_at(clip.id, shot.end_frame) if shot.end_frame < clip.frames else None
    start, end = clean_range(_span(shot), _span(following) if following else None)
    if sampled := [frame for frame in sampled if start <= frame < end]:
        planned = sample_frames(clip, start, end)
        # A take is also begun and ended with the camera still being set.
        is_take = shot.duration > LONG_TAKE and shot.opening.kind == "start" and not following
        first = sampled[0] if is_take or sampled[0] > planned[0] else start
        last = sampled[-1] + 1 if sampled[-1] < planned[-1] else end
        if clip.seconds(last) - clip.seconds(first) >= SHORTEST:
            start, end = first, last
        elif len(sampled) < len(planned):
            start, end = first, clip.frame_at(clip.seconds(first) + SHORTEST) if last < end else end
    return Excerpt(clip, start, max(min(end, shot.end_frame), start + 1))


def _span(shot: Shot) -> Span:
    return Span(shot.start_frame, shot.end_frame, shot.opening)


class Stored:
    """The features of some shots."""

    def __init__(self, library: Library, catalogue: Catalogue, shots: Iterable[Shot]) -> None:
        self._catalogue = catalogue
        ids = {shot.id for shot in shots}
        self._looks, self._ends = library.analyses.features("look", analysis_version(), ids), library.analyses.ends(ids)

    def candidate(self, shot: Shot, neighbours: Sequence[Shot], used: Used) -> Candidate:
        content = content_of(self._catalogue, shot, self._looks[shot.id].frames if shot.id in self._looks else ())
        free = used.rest_of(content)
        return Candidate(shot, free or [content], objection_to(shot, neighbours, free))

    def pieces(self, placed: Iterable[Placed]) -> list[Piece]:
        return [self._piece(*each) for each in placed]

    def _piece(self, shot: Shot, excerpt: Excerpt) -> Piece:
        looks = None
        if shot.id in self._looks:
            frames, vectors = self._looks[shot.id]
            ends = excerpt.start_frame, excerpt.end_frame
            looks = vectors[[min(range(len(frames)), key=lambda i: abs(frames[i] - end)) for end in ends]]
        setup, scene = shot.setup and shot.setup.id, shot.scene and shot.scene.id
        head, tail = np.split(self._ends[shot.id], 2) if shot.id in self._ends else (None, None)
        head = head if abs(excerpt.start - shot.start) < SHORTEST else None
        tail = tail if abs(excerpt.end - shot.end) < SHORTEST else None
        return Piece(shot.tags, float(excerpt.end - excerpt.start), setup, scene, looks, head, tail)
