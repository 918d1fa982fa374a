"""Animals and things pasted on empty places, because the labelled pictures hold few kinds of either."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ave_models.arrays import Picture
from ave_models.training.picture.framings import TYPE_OF_COUNT, crop
from ave_models.training.picture.labels import Example, Labels

INSTALLED = Path("/usr/share/tuxpaint/stamps")
FOLDERS = {
    "animal": ("animals",),
    "object": ("food", "household", "hobbies", "clothes", "plants/flowers", "medical", "sports"),
}
FRAMES = ((448, 252), (448, 252), (400, 300), (252, 448))


def load_cutouts(data: Path, subject: str) -> list[Picture]:
    """Tux Paint's stamps of that subject, as RGBA."""
    root = data / "stamps" if (data / "stamps").is_dir() else INSTALLED
    paths = sorted(path for folder in FOLDERS[subject] for path in (root / folder).rglob("*.png"))
    if not paths:
        raise FileNotFoundError(f"Install tuxpaint-stamps-default, or put Tux Paint's stamps in {data / 'stamps'}.")
    stamps = (np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED), np.uint8) for path in paths)
    return [s[..., [2, 1, 0, 3]] for s in stamps if s.shape[2:] == (4,) and max(s.shape) >= 100]


def _paste(canvas: Picture, cutout: Picture, at: tuple[float, float], size: float, turn: float) -> Picture:
    height, width = canvas.shape[:2]
    middle = (cutout.shape[1] / 2, cutout.shape[0] / 2)
    warp = cv2.getRotationMatrix2D(middle, turn, size * min(height / cutout.shape[0], width / cutout.shape[1]))
    warp[:, 2] += np.multiply(at, (width, height)) - middle
    placed = cv2.GaussianBlur(cv2.warpAffine(cutout, warp, (width, height)), (0, 0), 0.6)
    cover = placed[..., 3:] / np.float32(255)
    shadow = np.roll(cv2.GaussianBlur(cover, (0, 0), 5), 5, axis=0)[..., None]
    return (canvas * (1 - shadow / 2) * (1 - cover) + placed[..., :3] * cover).astype(np.uint8)


def _backdrop(place: Example, zoom: float, blur: float, rng: Generator) -> Picture:
    left = rng.uniform(0, 1 - 1 / zoom)
    ground = crop(place, left, 1 - 1 / zoom, left + 1 / zoom, 1).picture
    return np.asarray(cv2.GaussianBlur(cv2.resize(ground, FRAMES[rng.integers(len(FRAMES))]), (0, 0), blur), np.uint8)


def _staged(place: Example, picture: Picture, labels: Labels) -> Example:
    labels = {"num-people": ("0",), **labels}
    return replace(place, picture=picture, people=np.zeros((0, 4)), outdoors=None, labels=labels)


def animals(place: Example, cutout: Picture, rng: Generator) -> Example:
    count = int(rng.choice([1, 1, 1, 1, 2, 3]))
    size = rng.uniform(0.45, 1.4) if count == 1 else rng.uniform(0.7, 1.1) / count
    canvas = _backdrop(place, 1 + size, rng.uniform(0.3, 3 * size + 0.3), rng)
    for index in range(count):
        at = ((index + 0.5 + rng.normal(0, 0.1)) / count, rng.uniform(0.5, 0.65) + max(0, size - 1) / 2)
        canvas = _paste(canvas, cutout[:, :: rng.choice([1, -1])], at, size, rng.normal(0, 4))
    labels: Labels = {"shot-subject": ("animal",), "shot-type": (TYPE_OF_COUNT[count],), "leader": (None,)}
    return _staged(place, canvas, labels | ({"shot-size": ("wide",)} if size < 0.75 else {}))


def thing(place: Example, cutout: Picture, rng: Generator) -> Example:
    canvas = _backdrop(place, rng.uniform(2, 4), rng.uniform(1, 7), rng)
    across, down = rng.normal(0.5, 0.07, 2)
    canvas = _paste(canvas, cutout, (across, down), rng.uniform(0.6, 1.3), rng.normal(0, 10))
    labels: Labels = {"shot-subject": ("object",), "shot-type": ("insert",), "shot-size": ("close-up",)}
    return _staged(place, canvas, labels | {"leader": (None,)})


def flat_lay(place: Example, cutouts: list[Picture], rng: Generator) -> Example:
    """Things strewn over a table top, seen from straight above."""
    width, height = FRAMES[rng.integers(len(FRAMES))]
    grain = cv2.resize(rng.normal(0, rng.uniform(2, 14), (rng.integers(30, 200), rng.integers(3, 40))), (width, height))
    table = rng.uniform(50, 235) * np.array([1, 0.8, 0.6]) ** rng.uniform(-0.2, 1.2)
    canvas = (table + grain[..., None]).clip(0, 255).astype(np.uint8)
    for cell in rng.permutation(6)[: rng.integers(3, 7)]:
        at = (np.array([cell % 3, cell // 3]) + rng.uniform(0.3, 0.7, 2)) / (3, 2)
        cutout = cutouts[rng.integers(len(cutouts))]
        canvas = _paste(canvas, cutout, tuple(at), rng.uniform(0.25, 0.5), rng.uniform(0, 360))
    labels: Labels = {"shot-subject": ("object",), "shot-type": ("insert",), "shot-angle": ("overhead",)}
    return _staged(place, canvas, labels | {"leader": (None,)})
