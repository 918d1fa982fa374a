"""Makes other takes and other setups out of one picture."""

import cv2
import numpy as np
from numpy.random import Generator

from ave_models.arrays import Picture


def retake(picture: Picture, bystander: Picture, rng: Generator) -> Picture:
    """The same setup again: the operator reframes, the actor moves, the light drifts, someone may step in."""
    height, width, _ = picture.shape
    y, x = np.mgrid[:height, :width].astype(np.float32)

    def blob(across: float) -> np.ndarray:
        distance = ((x / width - across) / rng.uniform(0.1, 0.2)) ** 2 + ((y / height - 0.65) / 0.5) ** 2
        return np.clip(4 * (1.2 - distance), 0, 1)

    actor, step = blob(rng.uniform(0.35, 0.65)), rng.normal(0, (0.08 * width, 0.04 * height))
    sources = [np.asarray(axis + actor * distance, np.float32) for axis, distance in zip((x, y), step, strict=True)]
    moved = cv2.remap(picture, sources[0], sources[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT) / 255
    if rng.random() < 0.4:
        across, cover = (where := rng.uniform(0.1, 0.9)) - 0.5, blob(where)[..., None]
        moved += cover * (np.roll(cv2.resize(bystander, (width, height)), round(across * width), axis=1) / 255 - moved)
    lit = moved.clip(0, 1) ** rng.lognormal(0, 0.12) * rng.lognormal(0, 0.015, 3)
    return _crop((255 * lit.clip(0, 1)).astype(np.uint8), rng.uniform(1, 1.2), rng)


def punch_in(picture: Picture, rng: Generator) -> Picture:
    """A closer setup in the same place, half the time from the other side."""
    closer = _crop(picture, 1.55 * 1.9 ** rng.random(), rng)
    return mirror(closer) if rng.random() < 0.5 else closer


def mirror(picture: Picture) -> Picture:
    return np.ascontiguousarray(picture[:, ::-1])


def _crop(picture: Picture, zoom: float, rng: Generator) -> Picture:
    height, width = round(picture.shape[0] / zoom), round(picture.shape[1] / zoom)
    top, left = rng.integers(picture.shape[0] - height + 1), rng.integers(picture.shape[1] - width + 1)
    return np.ascontiguousarray(picture[top : top + height, left : left + width])
