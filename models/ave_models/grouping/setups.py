"""Groups shots by camera setup."""

from collections.abc import Sequence

import numpy as np

from ave_models.grouping.look import unit, unpack
from ave_models.grouping.shots import SeenShot


def assign_setups(shots: Sequence[SeenShot]) -> list[int]:
    """A setup id for each shot. Ids that shots already have are kept."""
    gists = np.array([unit(unpack(shot.looks).gist.mean(axis=0)) for shot in shots])
    ids = np.array([-1 if shot.setup is None else shot.setup for shot in shots], int)
    for i in np.flatnonzero(ids < 0):
        likeness = np.where(ids >= 0, gists @ gists[i], 0)
        ids[i] = ids[likeness.argmax()] if likeness.max() > 0.85 else max(ids.max(), 0) + 1
    return ids.tolist()
