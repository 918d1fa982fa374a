"""What the kinds of matching have in common."""

from typing import NamedTuple

import numpy as np

from ave_desktop.core.analysis import Vector
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.catalogue.shot_lists import Places


class Matches(NamedTuple):
    """For each of a catalogue's shots."""

    scores: Vector
    """0 for no match, and up to 1. What is written or said in so many words scores 1."""
    frames: Places
    """-1 where the match is the shot as a whole."""

    @classmethod
    def none(cls, catalogue: Catalogue) -> Matches:
        return cls(np.zeros(len(catalogue.table)), np.full(len(catalogue.table), -1))

    @classmethod
    def best(cls, catalogue: Catalogue, places: Places, scores: Vector, frames: Places) -> Matches:
        """Each shot's best of those given, or the earliest of equals. A place of -1 is passed over."""
        matches, known = cls.none(catalogue), places >= 0
        places, scores, frames = places[known], scores[known].astype(float), frames[known].astype(np.intp)
        np.maximum.at(matches.scores, places, scores)
        best = scores == matches.scores[places]
        matches.frames[places] = np.iinfo(np.intp).max
        np.minimum.at(matches.frames, places[best], frames[best])
        return matches

    def or_better(self, other: Matches) -> Matches:
        return Matches(
            np.maximum(self.scores, other.scores), np.where(other.scores > self.scores, other.frames, self.frames)
        )
