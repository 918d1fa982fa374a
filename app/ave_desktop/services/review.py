"""Which tags are most worth an editor's look."""

from collections.abc import Iterable
from heapq import nsmallest
from typing import NamedTuple

from ave_desktop.core.shot import Shot

MOST_DOUBTS = 500


class Doubt(NamedTuple):
    confidence: float
    shot_id: int
    attribute: str


def least_confident(shots: Iterable[Shot], attribute: str | None = None) -> list[Doubt]:
    """Least confident first, without the tags that have been corrected or confirmed."""
    doubts = (
        Doubt(confidence, shot.id, name)
        for shot in shots
        for name, confidence in shot.confidence.items()
        if confidence is not None and name not in shot.corrected and attribute in (None, name)
    )
    return nsmallest(MOST_DOUBTS, doubts)
