"""Describes pairs of shots by their tags and lengths, which is all that is known of most annotated films."""

from collections.abc import Sequence

import numpy as np

from ave_models.arrays import Floats
from ave_models.suggestions.pieces import SIZES, TRAIT_STARTS, Piece, paces, traits


def outlines(pieces: Sequence[Piece]) -> Floats:
    return np.column_stack([traits(pieces), paces(pieces)])


def tag_pairs(earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
    """(earlier, later, features)."""
    a, b = np.broadcast_arrays(outlines(earlier)[:, None], outlines(later))
    agreed = np.add.reduceat((a * b)[..., :-1], TRAIT_STARTS, axis=-1)
    a_size, b_size = a[..., : len(SIZES)], b[..., : len(SIZES)]
    closer = (b_size - a_size) @ np.arange(len(SIZES), dtype=np.float32) * a_size.sum(-1) * b_size.sum(-1)
    changes = np.stack([closer, abs(closer), abs(a - b)[..., -1], agreed.prod(axis=-1)], axis=-1)
    return np.concatenate([a, b, agreed, changes], axis=-1)
