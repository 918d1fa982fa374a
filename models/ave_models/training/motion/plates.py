"""The pictures and clips that made-up shots are filmed from."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ave_models.arrays import GLIMPSE_SIZE, Floats
from ave_models.motion.transform import Vectors

WIDTH, HEIGHT = GLIMPSE_SIZE
Grey = NDArray[np.uint8]
Plate = Grey
"""Grey frames at PLATE_RATE, about 200 pixels wide, with square pixels. A still is a plate of one frame."""
PLATE_RATE = 12


@dataclass(frozen=True)
class Props:
    backdrops: Sequence[Plate]
    """Stills, and clips in which the camera doesn't move."""
    action: Sequence[Plate]
    """Any clips: cut-outs of them move as real things do."""


def pick(rng: Generator, plates: Sequence[Plate]) -> Plate:
    return plates[int(rng.integers(len(plates)))]


def look_at(plate: Plate, seconds: float, places: Vectors) -> Floats:
    """The plate at these pixel offsets from its centre. Clips run to and fro, and edges are mirrored."""
    last = len(plate) - 1
    frame = plate[abs((int(seconds * PLATE_RATE) + last) % max(2 * last, 1) - last)]
    return look_up(frame, places, cv2.BORDER_REFLECT)


def look_up(image: Grey, places: Vectors, border: int) -> Floats:
    pixels = (places + complex(*image.shape[::-1]) / 2).astype(np.complex64).view(np.float32)
    return cv2.remap(image, pixels.reshape(HEIGHT, WIDTH, 2), None, cv2.INTER_LINEAR, borderMode=border).astype("f")


def blotches(rng: Generator) -> Floats:
    coarse = rng.normal(size=(rng.integers(2, 5), rng.integers(3, 7))).astype(np.float32)
    return np.asarray(cv2.resize(coarse, GLIMPSE_SIZE, interpolation=cv2.INTER_CUBIC))
