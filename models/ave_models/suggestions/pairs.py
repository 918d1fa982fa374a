"""Measures how one shot relates to another. Whatever is unknown of a pair is zero."""

from collections.abc import Callable, Sequence

import numpy as np

from ave_models.arrays import Floats
from ave_models.grouping.look import LOOK_SIZE, unit, unpack
from ave_models.suggestions.ends import END_SIZE, agreement
from ave_models.suggestions.pieces import SIZES, TRAIT_STARTS, Piece, paces, traits

SAME_LAYOUT = 0.4
"""The cosine of two layouts above which they begin to look like one framing."""


def pair_features(earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
    """(earlier, later, features). Neither side may be empty."""
    parts = [measure(earlier, later) for measure in (_tags, _groups, _pictures, _sounds)]
    return np.concatenate(parts, axis=2, dtype=np.float32)


def _tags(earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
    a, b = traits(earlier), traits(later)
    agreed = np.add.reduceat(a[:, None] * b, TRAIT_STARTS, axis=2)
    steps = np.arange(len(SIZES)) - np.arange(len(SIZES))[:, None]
    closer, apart = (a[:, : len(SIZES)] @ table @ b[:, : len(SIZES)].T for table in (steps, abs(steps)))
    return np.dstack([agreed, agreed.prod(axis=2), closer, apart, abs(paces(earlier)[:, None] - paces(later))])


def _groups(earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
    a, b = (np.array([(piece.setup, piece.scene) for piece in side], float) for side in (earlier, later))
    return (a[:, None] == b).astype(np.float32)


def _stacked(pieces: Sequence[Piece], pick: Callable[[Floats], Floats]) -> Floats:
    return np.array([np.zeros(LOOK_SIZE) if p.looks is None else pick(p.looks) for p in pieces], np.float32)


def _pictures(earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
    """Likeness of subject and place, likeness of framing, and whether the light drifts from one into the other."""
    a, b = (unpack(_stacked(side, lambda looks: looks[[0, -1]].mean(axis=0))) for side in (earlier, later))
    likeness = unit(a.gist) @ unit(b.gist).T + unit(a.place) @ unit(b.place).T + _tinted_alike(a.palette, b.palette)
    first, second = (unit((x.cells - x.cells.mean(axis=1, keepdims=True)).reshape(len(x.cells), -1)) for x in (a, b))
    framing = 2 * np.maximum(first @ second.T - SAME_LAYOUT, 0)
    seen = np.outer([piece.looks is not None for piece in earlier], [piece.looks is not None for piece in later])
    drift = _runs_into(earlier, later) - _runs_into(later, earlier).T
    return np.dstack([likeness, framing, 3 * drift]) * seen[..., None]


def _runs_into(earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
    tail, head = unpack(_stacked(earlier, lambda looks: looks[-1])), unpack(_stacked(later, lambda looks: looks[0]))
    lighter = tail.light.mean(axis=(1, 2))[:, None] - head.light.mean(axis=(1, 2))
    return _tinted_alike(tail.palette, head.palette) - abs(lighter)


def _tinted_alike(first: Floats, second: Floats) -> Floats:
    return 1 - np.sqrt(np.maximum(1 - unit(first) @ unit(second).T, 0))


def _sounds(earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
    sides = [piece.tail for piece in earlier], [piece.head for piece in later]
    tails, heads = (np.array([np.zeros(END_SIZE) if end is None else end for end in s], np.float32) for s in sides)
    heard = np.outer([piece.tail is not None for piece in earlier], [piece.head is not None for piece in later])
    return np.dstack([agreement(tails, heads), heard]) * heard[..., None]
