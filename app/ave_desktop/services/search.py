"""Finds the shots that a query asks for."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.clip import printable
from ave_desktop.core.query import WORDS, Query, Term
from ave_desktop.core.shot import Group, Hit, Shot
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue import TAG_BITS, Catalogue


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    counts: dict[tuple[str, str | None], int]
    """For each tag, how many shots there would be if it alone were asked of its attribute."""
    ranked: bool = False
    """Whether the hits are best first, rather than in the catalogue's order."""


def search(library: Library, catalogue: Catalogue, query: Query) -> Found:
    shots, bits = catalogue.shots, catalogue.bits
    passes = np.ones(len(shots), bool)
    by_attribute: dict[str, NDArray[np.bool_]] = {}
    for term in query.terms:
        if term.field in ATTRIBUTES:
            met = bits & np.uint64(sum({TAG_BITS[term.field, value] for value in term.values})) != 0
        else:
            met = np.fromiter(map(_test(term), shots), bool, len(shots))
        if term.field in ATTRIBUTES and not term.excluded:
            by_attribute[term.field] = by_attribute.get(term.field, met) & met
        else:
            passes &= met != term.excluded

    def passing(but: str | None) -> NDArray[np.bool_]:
        return np.logical_and.reduce([passes, *(met for name, met in by_attribute.items() if name != but)])

    counts = {}
    for name, attribute in ATTRIBUTES.items():
        held = bits[passing(name)]
        counts |= {(name, v): int(np.count_nonzero(held & np.uint64(TAG_BITS[name, v]))) for v in attribute.values}
    wanted = {(name, value) for name in by_attribute for value in query.wanted(name)}
    found = (shots[place] for place in np.flatnonzero(passing(None)).tolist())
    return Found([Hit(shot, _moment(shot, wanted) if shot.moments else None) for shot in found], counts)


def _moment(shot: Shot, wanted: set[tuple[str, str | None]]) -> int | None:
    return next((moment.frame for moment in shot.moments if moment[:2] in wanted), None)


def fold(text: str) -> str:
    """Neither case nor accents matter in a search."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return letters if letters.isascii() else "".join(c for c in letters if not "\u0300" <= c <= "\u036f")


def _is_group(group: Group | None, value: str) -> bool:
    return value == "none" if group is None else value in (str(group.id), fold(group.title))


def _test(term: Term) -> Callable[[Shot], bool]:
    meets, values = _FIELDS[term.field], [fold(value or "") for value in term.values]
    return lambda shot: any(meets(shot, value) for value in values)


_FIELDS: dict[str, Callable[[Shot, str], bool]] = {
    "clip": lambda shot, value: value in fold(printable(shot.clip.path if "/" in value else shot.clip.path.name)),
    "scene": lambda shot, value: _is_group(shot.scene, value),
    "setup": lambda shot, value: _is_group(shot.setup, value),
    "keyword": lambda shot, value: value in map(fold, shot.keywords),
    "note": lambda shot, value: value in fold(shot.note),
    "rating": lambda shot, value: shot.rating >= int(value[0]) if "+" in value else shot.rating == int(value),
    "pick": lambda shot, value: (shot.pick or "none") == value,
    WORDS: lambda shot, value: value in fold("\n".join((shot.clip.path.stem, shot.note, *shot.keywords))),
}
