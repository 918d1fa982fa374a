"""Whether two pictures are similar, from their stored looks."""

import numpy as np

from ave_models.arrays import Floats
from ave_models.grouping.look import unpack

LEAST_LIKENESS = 0.55


def resembles(looks: Floats, references: Floats) -> Floats:
    """(looks, references): up to 1 if they are alike in subject, surroundings and colour, and 0 if not."""
    a, b = unpack(looks), unpack(references)
    likeness = 0.5 * a.gist @ b.gist.T + 0.3 * a.place @ b.place.T + 0.2 * a.palette @ b.palette.T
    return np.where(likeness >= LEAST_LIKENESS, likeness.clip(max=1), 0)
