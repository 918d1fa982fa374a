"""Something that moves in front of the camera, and mustn't be taken for it."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.random import Generator

from ave_models.arrays import Floats
from ave_models.motion.transform import Vectors
from ave_models.training.motion.paths import RATE, between, wander
from ave_models.training.motion.plates import Props, blotches, look_at, look_up, pick


class Subject:
    """A cut-out that sways, walks or comes closer. The camera may be following it."""

    def __init__(self, rng: Generator, props: Props, camera: Floats, size: float, place: complex) -> None:
        self._plate = pick(rng, props.action if rng.random() < 0.35 else props.backdrops)
        self._outline = np.zeros((128, 128), np.uint8)
        ovals: list[tuple[Iterable[int], Iterable[int], float]]
        if rng.random() < 0.5:
            ovals = [((64, 50), (12, 16), 0.0), ((64, 98), (int(rng.integers(18, 32)), 36), 0.0)]
        else:
            ovals = [(rng.integers(48, 80, 2), rng.integers(8, 28, 2), rng.uniform(0, 180)) for _ in range(3)]
        for centre, axes, angle in ovals:
            cv2.ellipse(self._outline, tuple(map(int, centre)), tuple(map(int, axes)), angle, 0, 360, (255,), -1)
        cv2.blur(self._outline, (3, 3), self._outline)
        samples = len(camera)
        pace = between(rng, 0.12, 1.2)
        path = between(rng, 0.006, 0.3) * pace * wander(rng, samples, pace) * [1, 0.6, 0.6, 1]
        if rng.random() < 0.35:
            reach = between(rng, 0.05, 1.2) * min(1, samples / RATE / 2)
            path += np.linspace(-0.5, 0.5, samples)[:, None] * reach * rng.normal(size=4) * [1, 0.4, 0.4, 0.1]
        self._shifts = place + path[:, 0] + 1j * path[:, 1]
        self._turns = size * np.exp(path[:, 2] + 1j * path[:, 3])
        followed = rng.random() < 0.5
        self._camera = camera - (camera if rng.random() < 0.5 else lagging(camera)) * followed
        self._bend = (blotches(rng) + 1j * blotches(rng)) * between(rng, 0.003, 0.04)
        self._bending = wander(rng, samples, pace, 2) @ [1, 1j]
        self._light = rng.uniform(0.6, 1.2)

    def draw(self, frame: Floats, places: Vectors, seconds: float, sample: int) -> Floats:
        pan, tilt, zoom, roll = self._camera[sample].tolist()
        seen = (places - complex(pan, tilt)) * complex(np.exp(-complex(zoom, roll)))
        own = (seen - complex(self._shifts[sample])) * complex(1 / self._turns[sample])
        own += self._bend * complex(self._bending[sample])
        cover = look_up(self._outline, own * 70, cv2.BORDER_CONSTANT) / 255
        return frame + cover * (self._light * look_at(self._plate, seconds, own * 130) - frame)


def lagging(camera: Floats) -> Floats:
    """The slow part of a path: following a subject takes out the move but leaves the shake."""
    return np.asarray(cv2.blur(camera, (1, RATE), borderType=cv2.BORDER_REPLICATE))
