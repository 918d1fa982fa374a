"""Films a camera path: a backdrop with depth, subjects before it, and the faults of real pictures."""

import cv2
import numpy as np
from numpy.random import Generator

from ave_models.arrays import Floats, Glimpse
from ave_models.motion.transform import Vectors
from ave_models.training.motion.paths import RATE, ZOOM, between, wander
from ave_models.training.motion.plates import HEIGHT, WIDTH, Props, blotches, look_at, pick
from ave_models.training.motion.subject import Subject, lagging

_GRID = (np.arange(WIDTH) + 0.5) / WIDTH - 0.5, (np.arange(HEIGHT)[:, None] + 0.5) / HEIGHT - 0.5


class Stage:
    """One shot."""

    def __init__(self, rng: Generator, props: Props, camera: Floats, aspect: float) -> None:
        self._rng, self._camera = rng, camera
        self._places = (_GRID[0] * aspect**0.5 + 1j * _GRID[1] / aspect**0.5).astype(np.complex64)
        self._backdrop = pick(rng, props.backdrops)
        if rng.random() < 0.25:
            blur = rng.uniform(0.8, 3)
            self._backdrop = np.stack([cv2.GaussianBlur(frame, (0, 0), blur) for frame in self._backdrop])
        _, high, wide = self._backdrop.shape
        self._density = min(wide / aspect**0.5, high * aspect**0.5) * rng.uniform(0.75, 1)
        if rng.random() < 0.12:
            self._density *= rng.uniform(0.3, 0.7)
        self._sample, self._origin = 0, 0j
        self._scale = complex(np.exp(camera[:, ZOOM].mean() - camera[0, ZOOM]))
        travel = lagging(camera - camera.mean(axis=0))
        self._travel = travel * min(1, 0.25 / (float(np.abs(travel).max()) + 1e-9))
        self._nearness = self._depth()
        self._subjects = [
            Subject(rng, props, camera - camera[len(camera) // 2], size, place)
            for size, place in self._cast(aspect)
        ]  # fmt: skip
        self._overlay = self._graphics(aspect)
        self._contrast = between(rng, 0.25, 1) if rng.random() < 0.3 else 1.0
        grain = cv2.GaussianBlur(rng.normal(size=(2 * HEIGHT, WIDTH)).astype(np.float32), (0, 0), rng.uniform(0.3, 1.5))
        self._grain = grain * (between(rng, 0.1, 1.8) / grain.std())
        self._wind = np.maximum(blotches(rng), 0) * between(rng, 0.001, 0.012) * (rng.random() < 0.2)
        self._gusts = wander(rng, len(camera), between(rng, 0.15, 1.5), 2) @ [1, 0.5j]
        self._shade = blotches(rng) * between(rng, 0.02, 0.2) * (rng.random() < 0.25)
        self._light = np.ones(len(camera))
        if rng.random() < 0.2:
            self._light += between(rng, 0.01, 0.08) * wander(rng, len(camera), between(rng, 0.02, 0.5), 1)[:, 0]
        if rng.random() < 0.1:
            fade = (np.arange(len(camera)) / RATE / rng.uniform(0.3, 2)).clip(0, 1)
            self._light *= fade[:: rng.choice([-1, 1])]

    def _depth(self) -> Floats | None:
        """How much more than the rest each pixel moves when the camera travels. None for a turn or a lens zoom."""
        rng = self._rng
        if rng.random() < 0.55:
            return None
        ground = np.maximum(_GRID[1] - rng.uniform(-0.5, 0.2), 0) * rng.uniform(0, 4)
        walls = np.abs(_GRID[0] - rng.uniform(-0.2, 0.2)) * rng.uniform(0, 3) * (rng.random() < 0.4)
        things = (blotches(rng) > rng.uniform(0, 1.5)) * rng.uniform(0, 2)
        nearness = between(rng, 0.1, 1) + np.maximum(np.maximum(ground, walls), things)
        return (nearness / np.quantile(nearness[::4, ::4], 0.55) - 1).clip(-1, 2.5).astype(np.float32)

    def _cast(self, aspect: float) -> list[tuple[float, complex]]:
        rng = self._rng
        count = rng.choice([0, 1, 2, 3], p=[0.25, 0.45, 0.22, 0.08])
        spread = (0.15 if count == 1 else 0.28) * aspect**0.5
        largest = 1.7 if count == 1 else 1.1
        return [(rng.uniform(0.3, largest), complex(rng.normal(0, spread), rng.normal(0, 0.1))) for _ in range(count)]

    def _graphics(self, aspect: float) -> Floats:
        """Bars, a logo and a caption; negative where the picture shows."""
        rng = self._rng
        overlay = np.full((HEIGHT, WIDTH), -1, np.float32)
        if rng.random() < 0.2:
            if aspect > 1 and rng.random() < 0.3:
                bar = rng.choice([16, 16, 43])
                overlay[:, :bar] = overlay[:, -bar:] = 0
            else:
                bar = rng.integers(3, 12)
                overlay[:bar] = overlay[-bar:] = 0
        for chance, high, wide, tops in ((0.15, 7, 14, (3, 60)), (0.15, 7, 80, (54, 60)), (0.05, 14, 70, (22, 34))):
            if rng.random() < chance:
                top, left = rng.choice(tops), rng.choice([4, WIDTH - wide - 4]) if wide < 20 else (WIDTH - wide) // 2
                letters = rng.uniform(60, 255, (high, wide))
                overlay[top : top + high, left : left + wide] = np.where(letters > rng.uniform(0, 160), letters, -1)
        return overlay

    def film(self, seconds: float) -> Glimpse:
        sample = min(round(seconds * RATE), len(self._camera) - 1)
        gust = complex(self._gusts[sample])
        frame = look_at(self._backdrop, seconds, (self._advance(sample) + self._wind * gust) * self._density)
        frame *= 1 + self._shade * gust.imag
        for subject in self._subjects:
            frame = subject.draw(frame, self._places, seconds, sample)
        frame = frame * float(self._contrast * self._light[sample])
        frame += self._grain[self._rng.integers(HEIGHT) :][:HEIGHT]
        grey = np.where(self._overlay < 0, frame + 0.5, self._overlay).clip(0, 255).astype(np.uint8)
        return np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), np.uint8)

    def _advance(self, sample: int) -> Vectors:
        """Where each pixel now looks on the backdrop."""
        pan, tilt, zoom, roll = (self._camera[sample] - self._camera[self._sample]).tolist()
        self._sample = sample
        self._scale *= complex(np.exp(-complex(zoom, roll)))
        self._origin -= complex(pan, tilt) * self._scale
        view = self._origin + self._scale * self._places
        if self._nearness is None:
            return view
        # Parallax follows the smooth part of the path, as shake is a turn.
        travel = self._travel[sample]
        return view - self._nearness * self._scale * (complex(*travel[:2]) + float(travel[2]) * self._places)
