"""Measures how two looks agree: in content, in colour, and in where things stand in the frame."""

from functools import cache

import numpy as np

from ave_models.arrays import Floats
from ave_models.grouping.look import COLUMNS, ROWS, Look, unit, unpack

CELLS = ROWS * COLUMNS
BLOCK = 256
"""Pairs measured at once: enough to spread NumPy's overhead, few enough to stay in the cache."""

_PLACES = (np.argwhere(np.ones((ROWS, COLUMNS))) - ((ROWS - 1) / 2, (COLUMNS - 1) / 2)).astype(np.float32)
_EDGE = (abs(_PLACES[:, 1]) > COLUMNS / 2 - 2) & (_PLACES[:, 0] < ROWS / 2 - 1)
_DISTANCES = np.linalg.norm(_PLACES[:, None] - _PLACES, axis=2)


def compare(first: Floats, second: Floats) -> Floats:
    """A row of measurements for each pair of rows. Swapping the two changes nothing."""
    rows = []
    for start in range(0, len(first), BLOCK):
        a, b = unpack(first[start : start + BLOCK]), unpack(second[start : start + BLOCK])
        rows.append(np.stack([*_overall(a, b), *_content(a, b), *_layout(a, b), *_light(a, b)], axis=1))
    return np.concatenate(rows)


def _overall(a: Look, b: Look) -> list[Floats]:
    tint = np.linalg.norm(a.colour - b.colour, axis=2)
    return [
        np.vecdot(a.gist, b.gist),
        np.vecdot(a.place, b.place),
        np.sqrt(np.linalg.norm(a.palette - b.palette, axis=1)),
        np.sqrt(np.linalg.norm((a.colour - b.colour).mean(axis=1), axis=1)),
        *_thirds(np.sqrt(tint))[:2],
        np.sqrt(np.linalg.norm(a.colour + b.colour, axis=2).mean(axis=1)),
    ]


def _content(a: Look, b: Look) -> list[Floats]:
    """Whether each cell is found in the other picture, and whether in the same place."""
    likeness = unit(a.cells) @ unit(b.cells).mT
    in_place = likeness.diagonal(axis1=1, axis2=2)
    found = np.stack([likeness.max(axis=2), likeness.max(axis=1)])
    travel = np.stack([_DISTANCES[np.arange(CELLS), likeness.argmax(axis=axis)] for axis in (2, 1)])
    return [
        *_thirds(in_place),
        in_place[:, _EDGE].mean(axis=1),
        *(third.mean(axis=0) for third in _thirds(found)),
        found.mean(axis=2).min(axis=0),
        (travel == 0).mean(axis=(0, 2), dtype=np.float32),
        np.minimum(travel, 3).mean(axis=(0, 2)),
    ]


def _layout(a: Look, b: Look) -> list[Floats]:
    """How well one arrangement fits the other as it is, shifted, enlarged and mirrored."""
    first, second = (unit(look.cells - look.cells.mean(axis=1, keepdims=True)) for look in (a, b))
    likeness = (first @ second.mT).reshape(len(first), -1)
    still, shifted, enlarged, mirrored = ((likeness @ warps).max(axis=1) for warps in _warps())
    return [still, shifted, enlarged - shifted, mirrored - shifted]


def _light(a: Look, b: Look) -> list[Floats]:
    """Finer than the cells: edges stay exactly where they are only if the camera does."""
    difference = abs(a.light - b.light).reshape(len(a.light), -1)
    shapes = [unit((x.light - x.light.mean(axis=(1, 2), keepdims=True)).reshape(difference.shape)) for x in (a, b)]
    edges = []
    for axis in (1, 2):
        first, second = (np.tanh(20 * np.diff(x.light, axis=axis)).reshape(len(difference), -1) for x in (a, b))
        edges.append(np.vecdot(unit(first), unit(second)))
    return [np.vecdot(*shapes), *edges, *_thirds(np.sqrt(difference))[:2]]


def _thirds(values: Floats) -> list[Floats]:
    """Means of the lowest, middle and highest third: a moving actor spoils one, and leaves the set in another."""
    return [third.mean(axis=-1) for third in np.split(np.sort(values, axis=-1), 3, axis=-1)]


@cache
def _warps() -> list[Floats]:
    """For each kind of reframing, columns that average the likeness of the cells that it lays on each other."""

    def warp(zoom: float, down: float, across: float, side: int = 1) -> Floats:
        landed = _PLACES * (1, side) / zoom + (down, across)
        overlap = np.maximum(1 - abs(landed[:, None] - _PLACES), 0).prod(axis=2)
        return (overlap / overlap.sum()).astype(np.float32)

    zooms = [warp(zoom, down, across) for zoom in (1.5, 2.1) for down in (-1, 0, 1) for across in (-1.5, 0, 1.5)]
    kinds = [
        [warp(1, 0, 0)],
        [warp(1, down, across) for down in (-1, 0, 1) for across in range(-2, 3)],
        [*zooms, *(zoom.T for zoom in zooms)],
        [warp(1, 0, across, side=-1) for across in (-1, 0, 1)],
    ]
    return [np.stack([each.ravel() for each in kind], axis=1) for kind in kinds]
