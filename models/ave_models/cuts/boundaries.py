"""Turns the network's answers for each frame into shot boundaries."""

from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ave_models.cuts.network import Signs

Kind = Literal["cut", "dissolve", "fade"]

SURE_CUT = 0.5
SURE_MIXED = 0.95
"""A gradual transition needs one frame this sure, and extends over its neighbours down to STILL_MIXED.

The bar is high because films have far fewer transitions than the reels that the network learnt from.
"""
STILL_MIXED = 0.4
SHORTEST_SHOT = 0.4
"""Seconds. Two gradual transitions closer than this are the halves of one, such as a wipe through a logo."""
LONGEST_HOLD = 3.0
"""Seconds. Black held longer than this after a fade is a shot of its own."""


class Boundary(NamedTuple):
    frame: int
    """The first frame of the new shot; the middle of a gradual transition."""
    kind: Kind
    start: int
    end: int
    """`start` to `end` is the half-open range of the mixed frames. Both equal `frame` for a cut."""

    @classmethod
    def over(cls, kind: Kind, start: int, end: int) -> Self:
        return cls((start + end) // 2, kind, start, end)


def find_boundaries(signs: Signs, rate: float) -> list[Boundary]:
    blank = signs.blank > 0.5
    gradual = _gradual(signs)
    cuts = [cut for cut in _cuts(signs, rate) if not any(g.start <= cut.frame <= g.end for g in gradual)]
    joined: list[Boundary] = []
    for boundary in sorted(gradual + cuts):
        if joined and _belong_together(joined[-1], boundary, blank, rate):
            first = joined.pop()
            kind: Kind = "fade" if "fade" in (first.kind, boundary.kind) else "dissolve"
            boundary = Boundary.over(kind, first.start, boundary.end)
        joined.append(boundary)
    return [boundary for boundary in joined if _parts_two_shots(boundary, blank)]


def _cuts(signs: Signs, rate: float) -> list[Boundary]:
    """At ordinary rates a shot of one frame is a smeared cut, so only the surer of two neighbours counts."""
    sure = signs.cut > SURE_CUT
    if rate > 10:
        sure[1:] &= signs.cut[1:] > signs.cut[:-1]
        sure[:-1] &= signs.cut[:-1] >= signs.cut[1:]
    return [Boundary.over("cut", frame, frame) for frame in np.flatnonzero(sure).tolist()]


def _gradual(signs: Signs) -> list[Boundary]:
    edges = np.flatnonzero(np.diff(signs.mixed > STILL_MIXED, prepend=False, append=False))
    return [
        Boundary.over("fade" if signs.fade[start:end].mean() > 0.5 else "dissolve", start, end)
        for start, end in edges.reshape(-1, 2).tolist()
        if signs.mixed[start:end].max() > SURE_MIXED
    ]


def _belong_together(first: Boundary, second: Boundary, blank: NDArray[np.bool_], rate: float) -> bool:
    gap = second.start - first.end
    kinds = {first.kind, second.kind}
    if "cut" not in kinds and gap < SHORTEST_SHOT * rate - 1:
        return True
    return kinds != {"cut"} and 0 < gap <= LONGEST_HOLD * rate and bool(blank[first.end : second.start].mean() > 0.7)


def _parts_two_shots(boundary: Boundary, blank: NDArray[np.bool_]) -> bool:
    """A fade with no picture on one side of it only opens or closes the film."""
    if boundary.kind == "fade":
        return all(np.count_nonzero(~side) > 2 for side in (blank[: boundary.start], blank[boundary.end :]))
    return 0 < boundary.frame < len(blank)
