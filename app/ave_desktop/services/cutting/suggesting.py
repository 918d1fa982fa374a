"""The next shot and the missing shot, from stored features. Nothing is decoded."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ave_desktop.core.errors import UsageError
from ave_desktop.core.shot import Shot
from ave_desktop.core.timeline import Excerpt
from ave_desktop.core.vocabulary import ATTRIBUTES, SIZE
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.catalogue.shot_lists import Shots
from ave_desktop.services.cutting.candidates import (
    Candidate,
    StoredFeatures,
    acceptable,
    in_scenes_of,
    merits,
    shortlist,
    with_shot,
)
from ave_desktop.services.cutting.ranges import Placed, Used, in_sync, offer
from ave_desktop.services.cutting.reasons import cut_reason, follows_in_file, lead_in_reason, opening_reason
from ave_desktop.services.generations import heads_of
from ave_models.arrays import Floats
from ave_models.head import softmax
from ave_models.suggestions.missing import REACH, Guesser, Hole
from ave_models.suggestions.search import LAGS, MOST_TRIED_IN_FULL, first_scores
from ave_models.suggestions.sequence import Sequencer

MAX_AMONG = 2000
MOST_MATCHES = 12

CONTINUES, ANOTHER_TAKE = 3.0, -1.0
"""Logits for what finished films can't teach, since they show neither their sources nor the takes left out."""


@dataclass(frozen=True)
class Suggestion:
    shot: Shot
    excerpt: Excerpt
    score: float
    """From 0 to 1: its share of the odds among the shots that were weighed."""
    reason: str


@dataclass(frozen=True)
class Missing:
    tags: dict[str, str | None]
    confidence: dict[str, float | None]
    matches: list[Suggestion]


def suggest_next(
    library: Library,
    catalogue: Catalogue,
    after: Sequence[Excerpt],
    *,
    before: Sequence[Excerpt] = (),
    among: Sequence[Shot] | None = None,
    used: Sequence[Excerpt] = (),
    limit: int = 12,
    allow_repeats: bool = False,
) -> list[Suggestion]:
    """Best first. All of `among` are ranked whatever the limit, with those that would otherwise be left out last."""
    if among is not None and len(among) > MAX_AMONG:
        raise UsageError(f"{MAX_AMONG:,} shots at most can be ranked at once.")
    cut = _Cut(library, catalogue, after, before, used)
    if among is not None:
        return cut.rank(list({shot.id: shot for shot in among}.values()), chosen=True, allow_repeats=allow_repeats)
    shots = catalogue.shots if allow_repeats else cut.acceptable(catalogue.shots)
    return cut.rank(cut.shortlist(shots), allow_repeats=allow_repeats)[:limit]


def suggest_missing(
    library: Library,
    catalogue: Catalogue,
    after: Sequence[Excerpt],
    before: Sequence[Excerpt],
    *,
    used: Sequence[Excerpt] = (),
    seconds: float | None = None,
) -> Missing:
    """The shot that comes after `after` and before `before`. Matches are trimmed to `seconds`, a gap's length."""
    cut = _Cut(library, catalogue, after, before, used)
    hole = Hole.between(*(StoredFeatures(library, catalogue, ()).pieces(side) for side in (cut.earlier, cut.later)))
    answers = Guesser.load(heads_of(library)).tags(hole, {name: each.values for name, each in ATTRIBUTES.items()})
    tags = {name: answers[name][0] if name in answers else None for name in ATTRIBUTES}
    confidence = {name: round(answers[name][1], 3) if name in answers else None for name in ATTRIBUTES}
    shots, size = catalogue.shots, tags[SIZE.name]
    fitting = shots[in_scenes_of(shots, cut.neighbours)]
    fitting = fitting[fitting.tags(SIZE) == SIZE.values.index(size)] if size else shots[:0]
    return Missing(tags, confidence, cut.rank(cut.shortlist(cut.acceptable(fitting)), seconds=seconds)[:MOST_MATCHES])


class _Cut:
    """A place in a cut, for which shots are ranked."""

    def __init__(
        self,
        library: Library,
        catalogue: Catalogue,
        after: Sequence[Excerpt],
        before: Sequence[Excerpt],
        used: Sequence[Excerpt],
    ) -> None:
        self._library, self._catalogue, self._used = library, catalogue, Used([*after, *before, *used])
        self.earlier = [with_shot(catalogue, excerpt, excerpt.end_frame - 1) for excerpt in after[-REACH:]]
        self.later = [with_shot(catalogue, excerpt, excerpt.start_frame) for excerpt in before[:REACH]]
        self.neighbours = [each.shot for each in (*self.earlier[-1:], *self.later[:1])]
        self._near = [each.shot for each in (*self.later[:LAGS][::-1], *self.earlier[-LAGS:])]
        self._last = self.earlier[-1] if self.earlier else None

    def acceptable(self, shots: Shots) -> Shots:
        return acceptable(shots, self.neighbours, self._used)

    def shortlist(self, shots: Shots) -> Shots:
        return shortlist(shots, self._near)

    def rank(
        self, shots: Sequence[Shot], *, chosen: bool = False, allow_repeats: bool = False, seconds: float | None = None
    ) -> list[Suggestion]:
        """Shots that the editor has `chosen` are all kept, and taken to be meant for the cut sooner or later."""
        shots = [shot for shot in shots if chosen or shot.clip.has_picture]
        stored = StoredFeatures(self._library, self._catalogue, [*shots, *self._near])
        candidates = [stored.candidate(shot, self.neighbours, self._used) for shot in sorted(shots, key=lambda s: s.id)]
        candidates = [each for each in candidates if chosen or allow_repeats or not each.objection]
        if not candidates:
            return []
        offers = self._offers(stored, candidates, seconds)
        logits = self._logits(stored, offers, look_ahead=chosen and len(offers) <= MOST_TRIED_IN_FULL)
        if not chosen:
            logits += ANOTHER_TAKE * _better_takes(offers, logits)
        barred = np.array([bool(each.objection) and not allow_repeats for each in candidates])
        scores = softmax(logits - 1e3 * barred) * ~barred
        return [
            Suggestion(
                offers[i].shot,
                replace(offers[i].excerpt, suggested=True),
                round(float(scores[i]), 4),
                self._reason(candidates[i]),
            )
            for i in np.lexsort((-logits, barred))
        ]

    def _offers(self, stored: StoredFeatures, candidates: Sequence[Candidate], seconds: float | None) -> list[Placed]:
        whole = stored.pieces(Placed(each.shot, each.parts[0]) for each in candidates)
        lengths = Guesser.load(heads_of(self._library)).seconds(stored.pieces(self.earlier), whole).tolist()
        return [
            Placed(shot, offer(shot, parts, self._last, seconds or length, exactly=bool(seconds)))
            for (shot, parts, _), length in zip(candidates, lengths, strict=True)
        ]

    def _logits(self, stored: StoredFeatures, offers: Sequence[Placed], *, look_ahead: bool) -> Floats:
        model, pieces = Sequencer.load(heads_of(self._library)), stored.pieces(offers)
        lead = model.lead(stored.pieces(self.earlier[-LAGS:]), pieces)
        if self._last:
            lead[0] += [
                CONTINUES * (follows_in_file(self._last, shot) or in_sync(self._last, shot) is not None)
                for shot, _ in offers
            ]
        if self.later:
            lead[0] += model.fits(pieces, stored.pieces(self.later[:LAGS])).trace(axis1=1, axis2=2)
        lead[0] += merits(self._catalogue.shots_with([shot.id for shot, _ in offers]))
        return first_scores(lead, model.fits(pieces, pieces)) if look_ahead else lead[0].astype(float)

    def _reason(self, candidate: Candidate) -> str:
        shot = candidate.shot
        if self.earlier:
            reason = cut_reason(self.earlier, shot)
        else:
            reason = lead_in_reason(shot, self.later[0].shot) if self.later else opening_reason(shot)
        return f"{candidate.objection}: {reason}" if candidate.objection else reason


def _better_takes(offers: Sequence[Placed], logits: Floats) -> Floats:
    """For each shot, how many of its setup score higher. Counted against it, so that one setup can't fill the list."""
    counts, seen = np.zeros(len(offers)), Counter[object]()
    for i in np.argsort(-logits, kind="stable"):
        setup = offers[i].shot.setup or offers[i].shot.id
        counts[i] = seen[setup]
        seen[setup] += 1
    return counts
