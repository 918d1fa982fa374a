"""Finds the shots that a query asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.query import WORDS, Query, Term
from ave_desktop.core.shot import Hit, Shot
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue import TAG_BITS, Catalogue
from ave_desktop.services.matching.match import Match, Matches, best_of
from ave_desktop.services.matching.pictured import resembling, showing
from ave_desktop.services.matching.spoken import saying, speech_notices
from ave_desktop.services.matching.written import field_test, mentioning
from ave_desktop.services.word_models import WordModel

SAID, LIKE = "said", "like"
_TIMED = (SAID, WORDS, LIKE)
"""The fields that match at a moment. A hit opens at that of the first which has one."""


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    counts: dict[tuple[str, str | None], int]
    """For each tag, how many shots there would be if it alone were asked of its attribute."""
    ranked: bool = False
    """Whether the hits are best first, rather than in the catalogue's order."""
    notice: str | None = None
    """What could not be searched, and why."""


def search(library: Library, catalogue: Catalogue, query: Query, *, words: WordModel | None = None) -> Found:
    """Without `words`, pictures are only searched for free words that have been searched for before."""
    shots, bits = catalogue.shots, catalogue.bits
    timed, notices = _timed_matches(library, catalogue, query, words)
    passes = np.ones(len(shots), bool)
    by_attribute: dict[str, NDArray[np.bool_]] = {}
    for term in query.terms:
        if term.field in ATTRIBUTES:
            met = bits & np.uint64(sum({TAG_BITS[term.field, value] for value in term.values})) != 0
        elif term in timed:
            met = np.zeros(len(shots), bool)
            met[[catalogue.places[id_] for id_ in timed[term] if id_ in catalogue.places]] = True
        else:
            met = np.fromiter(map(field_test(term), shots), bool, len(shots))
        if term.field in ATTRIBUTES and not term.excluded:
            by_attribute[term.field] = by_attribute.get(term.field, met) & met
        else:
            passes &= met != term.excluded

    def passing(but: str | None) -> NDArray[np.bool_]:
        return np.logical_and.reduce([passes, *(met for name, met in by_attribute.items() if name != but)])

    counts: dict[tuple[str, str | None], int] = {}
    for name, attribute in ATTRIBUTES.items():
        held = bits[passing(name)]
        counts |= {(name, v): int(np.count_nonzero(held & np.uint64(TAG_BITS[name, v]))) for v in attribute.values}
    tags = {(name, value) for name in by_attribute for value in query.wanted(name)}
    found = (shots[place] for place in np.flatnonzero(passing(None)).tolist())
    hits = [Hit(shot, _moment(shot, tags) if shot.moments else None) for shot in found]
    wanted = {term: matches for term, matches in timed.items() if not term.excluded}
    ranked = any(term.field != SAID for term in wanted)
    if wanted:
        hits = [_placed(hit, [matches[hit.shot.id] for matches in wanted.values()], ranked) for hit in hits]
        hits.sort(key=lambda hit: -(hit.score or 0))
    return Found(hits, counts, ranked, " ".join(notices) or None)


def _timed_matches(
    library: Library, catalogue: Catalogue, query: Query, words: WordModel | None
) -> tuple[dict[Term, Matches], list[str]]:
    terms = [term for field in _TIMED for term in query.terms if term.field == field]
    values = {f: list(dict.fromkeys(v for t in terms if t.field == f for v in t.values if v)) for f in _TIMED}
    found = {SAID: {phrase: saying(library, catalogue, phrase) for phrase in values[SAID] + values[WORDS]}}
    notices: list[str] = []
    if values[LIKE]:
        found[LIKE], notices = resembling(library, catalogue, values[LIKE])
    if values[WORDS]:
        shown, unseen = showing(library, values[WORDS], words)
        found[WORDS] = {
            phrase: best_of([found[SAID][phrase], _written_first(catalogue, phrase, shown.get(phrase, {}))])
            for phrase in values[WORDS]
        }
        notices += unseen
    if found[SAID]:
        notices += speech_notices(library)
    return {term: best_of(found[term.field].get(value or "", {}) for value in term.values) for term in terms}, notices


def _written_first(catalogue: Catalogue, phrase: str, shown: Matches) -> Matches:
    """A shot that is named for what it shows still opens where it shows it."""
    return shown | {id_: Match(frame=shown.get(id_, Match()).frame) for id_ in mentioning(catalogue.shots, phrase)}


def _placed(hit: Hit, matches: Sequence[Match], ranked: bool) -> Hit:
    frame = next((match.frame for match in matches if match.frame is not None), hit.frame)
    return Hit(hit.shot, frame, sum(match.score for match in matches) / len(matches) if ranked else None)


def _moment(shot: Shot, wanted: set[tuple[str, str | None]]) -> int | None:
    return next((moment.frame for moment in shot.moments if moment[:2] in wanted), None)
