"""Whether two files show the same thing: a proxy and its original, or two neighbours in a picture sequence."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.errors import DamagedError, UnsupportedError
from ave_desktop.media.container import explained, open_footage
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.pictures import Developer

_SIZE = (48, 27)
_FLAT = 3
"""The deviation, out of 255, below which a picture shows nothing to compare."""
_SAME_TAKE, _NEXT_FRAME = 0.6, 0.75
"""Least correlations. A proxy may have a look, a watermark or bars burnt in."""
_LENGTH_SLACK = 1.0
"""Seconds."""


def is_proxy_of(proxy: Path, original: Path) -> bool:
    """By their lengths, and by their first pictures. Not if either can't be read."""
    try:
        (small, small_seconds, _), (large, seconds, _) = _opening(proxy), _opening(original)
    except DamagedError, UnsupportedError:
        return False
    return abs(small_seconds - seconds) <= _LENGTH_SLACK and _correlation(small, large) >= _SAME_TAKE


def are_neighbours(first: Path, second: Path) -> bool:
    """Whether two stills could be frames that follow each other. A stills camera's photographs never are."""
    try:
        (before, _, one), (after, _, other) = _opening(first), _opening(second)
    except DamagedError, UnsupportedError:
        return False
    return one is not None and one == other and _correlation(before, after) >= _NEXT_FRAME


def _opening(path: Path) -> tuple[NDArray[np.float64], float, tuple[int, int] | None]:
    """The first picture in grey, the file's seconds, and its size unless it names a camera."""
    with open_footage(path) as container, explained():
        frame = Decoder(container, rough=True).next_frame()
        size = None if frame.metadata.get("Model") else (frame.width, frame.height)
        return Developer().rough(frame, _SIZE).mean(axis=2).ravel(), (container.duration or 0) / 1e6, size


def _correlation(one: NDArray[np.float64], other: NDArray[np.float64]) -> float:
    if min(one.std(), other.std()) < _FLAT:
        return float(max(one.std(), other.std()) < 4 * _FLAT and abs(one.mean() - other.mean()) < 40)
    return float(np.corrcoef(one, other)[0, 1])
