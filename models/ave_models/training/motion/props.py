"""Gathers the pictures and clips that made-up shots are built from. No motion label is read."""

from itertools import pairwise
from pathlib import Path

import av
import cv2
import numpy as np

from ave_models.training.footage import RESERVED, load_truth
from ave_models.training.motion.plates import PLATE_RATE, Grey, Plate, Props

PLATE_AREA = 200 * 112
UNSEEN_STILLS = "classic"
"""The folder of stills that is kept out of training, for calibration and scoring."""


def gather_props(data: Path) -> tuple[Props, Props]:
    """For training, and held out."""
    folders = sorted(path for path in (data / "stills").iterdir() if path.is_dir() and path.name != UNSEEN_STILLS)
    stills = [still for folder in folders for still in read_stills(folder)]
    clips = read_clips(data / "footage")
    unseen = read_stills(data / "stills" / UNSEEN_STILLS)
    return Props(stills + 4 * [clip for clip in clips if is_locked_off(clip)], clips), Props(unseen, unseen)


def _shrunk(grey: cv2.typing.MatLike) -> Grey:
    scale = (PLATE_AREA / grey.size) ** 0.5
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (3, 3), 0.5), np.uint8)


def _without_bars(plate: Plate) -> Plate:
    """Bars would move with the picture."""
    rows, columns = (np.flatnonzero(plate.max(axis=axes) > 20) for axes in ((0, 2), (0, 1)))
    if min(len(rows), len(columns)) < 40:
        return plate
    return np.ascontiguousarray(plate[:, rows[0] + 1 : rows[-1], columns[0] + 1 : columns[-1]])


def read_stills(folder: Path) -> list[Plate]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in {".jpg", ".jpeg", ".png"})
    pictures = (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths)
    return [_without_bars(_shrunk(picture)[None]) for picture in pictures if picture is not None]


def read_clips(folder: Path) -> list[Plate]:
    """Pieces of one to four seconds from inside the shots of every file that isn't reserved."""
    clips = []
    for name, truth in sorted(load_truth(folder).items()):
        if name in RESERVED or truth["fps"] < 20:
            continue
        stride = round(truth["fps"] / PLATE_RATE)
        with av.open(str(folder / name)) as container:
            decoded = enumerate(container.decode(video=0))
            frames = np.stack([_shrunk(frame.to_ndarray(format="gray")) for i, frame in decoded if i % stride == 0])
        edges = [shot["start"] // stride for shot in truth["shots"]] + [len(frames)]
        for start, end in pairwise(edges):
            firsts = range(start + 2, end - PLATE_RATE - 1, 4 * PLATE_RATE)
            clips += [_without_bars(frames[first : min(first + 4 * PLATE_RATE, end - 1)]) for first in firsts]
    return clips


def is_locked_off(clip: Plate) -> bool:
    """Whether, on both sides of the frame, a good part of the detail stays on the same pixels throughout."""
    frames = clip.astype(np.float32)
    slope = np.hypot(*np.gradient(frames.mean(axis=0)))
    steady = np.ptp(frames, axis=0) < 0.6 * slope + 1
    half = clip.shape[2] // 2
    sides = [steady[:, side][slope[:, side] > 5] for side in (slice(half), slice(half, None))]
    return all(len(side) > 100 and side.mean() > 0.2 for side in sides)
