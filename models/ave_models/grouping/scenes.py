"""Groups shots by scene."""

from collections.abc import Sequence

import numpy as np

from ave_models.grouping.look import unit, unpack
from ave_models.grouping.shots import SeenShot


def assign_scenes(shots: Sequence[SeenShot]) -> list[int]:
    """A scene id for each shot. Ids that shots already have are kept."""
    gists = np.array([unit(unpack(shot.looks).gist.mean(axis=0)) for shot in shots])
    ids = np.array([-1 if shot.scene is None else shot.scene for shot in shots], int)
    for i in np.flatnonzero(ids < 0):
        first = max(i - 4, 0)
        linked = i > 0 and (gists[first:i] @ gists[i : i + 4].T).max() > 0.6
        ids[i] = ids[i - 1] if linked else max(ids.max(), 0) + 1
    return ids.tolist()
