"""What the suggestion models are told about a piece of a cut."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats

SIZE = "shot-size"
SIZES = ("extreme-wide", "wide", "medium", "close-up", "extreme-close-up")
USUAL_SECONDS = 4

_TRAITS: dict[str, list[tuple[str, ...]]] = {
    SIZE: [(size,) for size in SIZES],
    "shot-angle": [("eye-level",), ("high-angle", "overhead", "aerial"), ("low-angle",)],
    "shot-subject": [("human", "face", "animal"), ("object", "limb"), ("location",), ("text",)],
    "num-people": [("0",), ("1",), ("2", "3", "4"), ("5",)],
    "shot-location": [("int",), ("ext",)],
}
"""Values are pooled where the annotations of real films don't tell them apart."""
TRAITS = [(name, values) for name, pools in _TRAITS.items() for values in pools]
TRAIT_STARTS = np.cumsum([0, *map(len, _TRAITS.values())])[:-1]


class Piece(NamedTuple):
    """A shot, or the part of one that is used."""

    tags: Mapping[str, str | None]
    seconds: float
    setup: int | None = None
    scene: int | None = None
    looks: Floats | None = None
    """(samples, LOOK_SIZE), in time order."""
    head: Floats | None = None
    tail: Floats | None = None
    """The halves of `describe_ends`; None if the shot is silent, or that end has been trimmed off."""


def traits(pieces: Sequence[Piece]) -> Floats:
    """A row for each piece: 1 for each of TRAITS that it has."""
    rows = [[piece.tags.get(name) in values for name, values in TRAITS] for piece in pieces]
    return np.array(rows, np.float32).reshape(len(pieces), len(TRAITS))


def paces(pieces: Sequence[Piece]) -> Floats:
    """The logarithm of each length, 0 at the usual one, within the range of shots in finished films."""
    return np.log(np.clip([piece.seconds for piece in pieces], 0.5, 20) / USUAL_SECONDS).astype(np.float32)


def outlines(pieces: Sequence[Piece]) -> Floats:
    return np.column_stack([traits(pieces), paces(pieces)])
