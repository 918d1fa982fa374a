"""Predicts the tags and the length of a shot from those on each side of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats
from ave_models.head import Head, softmax
from ave_models.suggestions.grammar import outlines
from ave_models.suggestions.pieces import SIZE, SIZES, Piece, paces, traits

NEAR, REACH = 3, 24
"""How many shots on each side are looked at one by one, and as a mix."""


class Hole(NamedTuple):
    """The shots before and after it, each side nearest first."""

    left: Sequence[Piece]
    right: Sequence[Piece]

    @classmethod
    def between(cls, earlier: Sequence[Piece], later: Sequence[Piece]) -> "Hole":
        return cls(earlier[-REACH:][::-1], later[:REACH])


def value_features(hole: Hole, name: str, values: Sequence[str | None]) -> Floats:
    """A row for each value: where it is found around the hole. So one model serves values that it never met."""
    columns = []
    for side in hole:
        held = np.array([[piece.tags.get(name) == value for piece in side] for value in values], np.float32)
        columns += [np.pad(held[:, :NEAR], ((0, 0), (0, max(NEAR - len(side), 0)))), held @ _nearness(len(side))]
    near, mix = columns[0] + columns[2], (columns[1] + columns[3]) / 2
    return np.column_stack([near, columns[0] * columns[2], mix, np.log(mix + 0.02)])


def _nearness(count: int) -> Floats:
    """Columns of weights that fade quickly, slowly and hardly at all."""
    weights = np.array([0.6, 0.85, 0.97], np.float32) ** np.arange(count, dtype=np.float32)[:, None]
    return weights / (weights.sum(axis=0) + 0.5)


def size_features(hole: Hole) -> Floats:
    sides = [outlines(side) for side in hole]
    near = sum(np.pad(side[:2], ((0, max(2 - len(side), 0)), (0, 0))) for side in sides)
    mix = sum(_nearness(len(side))[:, 1] @ side for side in sides)
    return np.concatenate([value_features(hole, SIZE, SIZES).ravel(), np.ravel(near), np.ravel(mix)])


def length_features(earlier: Sequence[Piece], pieces: Sequence[Piece]) -> Floats:
    left = earlier[-REACH:][::-1]
    return np.column_stack([traits(pieces), np.tile(paces(left) @ _nearness(len(left)), (len(pieces), 1))])


def fitting_seconds(earlier: Sequence[Piece], pieces: Sequence[Piece]) -> Floats:
    """How long an editor would hold each, at the pace of the cut so far."""
    return 4 * np.exp(Head.load("suggestions-length").logits(length_features(earlier, pieces))[:, 0])


def missing_tags(hole: Hole, vocabulary: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, float]]:
    """A value and its probability, for each attribute that a shot near the hole has."""
    answers = {}
    for name, values in vocabulary.items():
        if any(piece.tags.get(name) for side in hole for piece in side[:NEAR]):
            if name == SIZE:
                odds = Head.load("suggestions-size").probabilities(size_features(hole))
            else:
                odds = softmax(Head.load("suggestions-tag").logits(value_features(hole, name, values))[:, 0])
            answers[name] = values[odds.argmax()], float(odds.max())
    return answers
