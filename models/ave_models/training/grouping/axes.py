"""Fits the axes that a look keeps of each patch."""

from collections.abc import Iterable

import numpy as np

from ave_models.arrays import Floats
from ave_models.grouping.look import CELL_WIDTH
from ave_models.shipped import save_weights


def save_axes(patch_grids: Iterable[Floats]) -> None:
    """Principal axes, half whitened so that the first few don't decide every comparison."""
    patches = np.concatenate([grid.reshape(-1, grid.shape[-1]) for grid in patch_grids], dtype=np.float32)
    centre = patches.mean(axis=0)
    patches -= centre
    variances, axes = np.linalg.eigh(patches.T @ patches / len(patches))
    kept = (axes[:, -CELL_WIDTH:] / variances[-CELL_WIDTH:] ** 0.25)[:, ::-1]
    save_weights("grouping-look", {"centre": centre, "axes": kept * np.sign(kept.sum(axis=0))}, {})
