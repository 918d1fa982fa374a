"""The stored summary of one picture, from which shots are compared without decoding them again."""

from functools import cache
from typing import NamedTuple

import numpy as np
lazy import cv2

from ave_models.arrays import Floats, Picture
from ave_models.shipped import load_weights

ROWS, COLUMNS, CELL_WIDTH = 6, 10, 48
PALETTE_BINS = 4


class Look(NamedTuple):
    """The parts of a look. Each keeps the leading axes of the looks that were unpacked."""

    gist: Floats
    """The class token, at unit length: what the picture is of."""
    place: Floats
    """The mean patch, weighted towards the edges, at unit length: what surrounds the subject."""
    cells: Floats
    """Patches averaged over a grid, on their principal axes."""
    light: Floats
    """Lightness from 0 to 1, on a grid twice as fine."""
    colour: Floats
    """The two colour axes of CIELAB, from -1 to 1, on the grid."""
    palette: Floats
    """The square root of a colour histogram, so that a dot product measures overlap."""
    aspect: Floats
    """The logarithm of width over height."""


_SHAPES = (
    (384,),
    (384,),
    (ROWS * COLUMNS, CELL_WIDTH),
    (2 * ROWS, 2 * COLUMNS),
    (ROWS * COLUMNS, 2),
    (PALETTE_BINS**3,),
    (),
)
_ENDS = np.cumsum([np.prod(shape, dtype=int) for shape in _SHAPES])
LOOK_SIZE = int(_ENDS[-1])


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


def _shrink(grid: Floats, rows: int = ROWS, columns: int = COLUMNS) -> Floats:
    """Averages (height, width, channels) over a coarser grid. OpenCV would do this for four channels at most."""
    height, width, channels = grid.shape
    bands = _overlaps(rows, height) @ grid.reshape(height, -1)
    return _overlaps(columns, width) @ bands.reshape(rows, width, channels)


@cache
def _overlaps(new: int, old: int) -> Floats:
    return np.eye(old, dtype=np.float32).repeat(new, axis=0).reshape(new, old, old).mean(axis=1)


def describe_look(picture: Picture, class_token: Floats, patches: Floats) -> Floats:
    """LOOK_SIZE float16 values, from a picture without its letterbox and the backbone's last tokens for it.

    `patches` is (rows, columns, 384).
    """
    weights = load_weights("grouping-look").arrays
    patches = np.asarray(patches, np.float32)
    rows, columns, _ = patches.shape
    edge = (
        np.linspace(-1, 1, columns, dtype=np.float32) ** 2 + np.linspace(0.5, 0, rows, dtype=np.float32)[:, None] ** 2
    )
    patches = patches.reshape(rows * columns, -1) - weights["centre"]
    # Sampling first keeps the cost the same for any size of picture.
    sampled = cv2.resize(picture, (16 * COLUMNS, 16 * ROWS), interpolation=cv2.INTER_LINEAR)
    lab = cv2.cvtColor(_shrink(np.asarray(sampled, np.float32), 4 * ROWS, 4 * COLUMNS) / 255, cv2.COLOR_RGB2Lab)
    light, colour = np.asarray(lab[..., 0] / 100, np.float32), np.asarray(lab[..., 1:] / 128, np.float32)
    look = Look(
        gist=unit(np.asarray(class_token, np.float32)),
        place=unit(edge.ravel() @ patches),
        cells=_shrink((patches @ weights["axes"]).reshape(rows, columns, -1)),
        light=_shrink(light[..., None], 2 * ROWS, 2 * COLUMNS),
        colour=_shrink(colour),
        palette=_palette(light.ravel(), colour.reshape(-1, 2)),
        aspect=np.log([picture.shape[1] / picture.shape[0]]),
    )
    return pack(look)


def pack(look: Look) -> Floats:
    return np.concatenate([part.ravel() for part in look]).astype(np.float16)


def unpack(looks: Floats) -> Look:
    parts = np.split(np.asarray(looks, np.float32), _ENDS[:-1], axis=-1)
    return Look(*(part.reshape(looks.shape[:-1] + shape) for part, shape in zip(parts, _SHAPES, strict=True)))


def part(looks: Floats, name: str) -> Floats:
    """One field of Look, flat. Widening the values is most of the cost of `unpack`."""
    index = Look._fields.index(name)
    return np.asarray(looks[..., _ENDS[index - 1] if index else 0 : _ENDS[index]], np.float32)


def _palette(light: Floats, colour: Floats) -> Floats:
    """Each pixel is shared between its nearest bins, so that a slight change of grade is a slight change."""

    def shares(values: Floats, centres: tuple[float, ...]) -> Floats:
        return np.stack([np.interp(values, centres, row) for row in np.eye(PALETTE_BINS)])

    tints = (-0.25, -0.05, 0.05, 0.25)
    tinted = shares(colour[:, 0], tints)[:, None] * shares(colour[:, 1], tints)
    return np.sqrt(tinted @ shares(light, (0.05, 0.3, 0.55, 0.85)).T / len(light))
