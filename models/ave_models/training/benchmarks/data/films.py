"""MovieNet's films, as the protocol and the recipes see them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from ave_models.arrays import Floats, Picture
from ave_models.training.benchmarks.data.sets import Check, Split
from ave_models.training.benchmarks.errors import BenchmarkError

RATE = 24
"""MovieNet counts frames and gives no rate. Its authors' scoring code takes this one."""
KEY_FRAMES = 3
UNSCORED = -1


def key_frame_name(shot: int, place: int) -> str:
    return f"shot_{shot:04}_img_{place}.jpg"


def sound_name(shot: int) -> str:
    return f"shot_{shot:04}.wav"


@dataclass(frozen=True, eq=False)
class Film:
    """A few bytes for each shot. Pictures and sound stay on disk."""

    name: str
    stamp: str
    split: Split | None
    """None for a film that has only key frames, and so serves only for pretraining."""
    edges: Floats
    """In seconds: the start of each shot, and the end of the last. Empty without a split."""
    boundaries: NDArray[np.int8]
    """For the cut after each shot but the last: 1 if a scene ends there, 0 if not, or UNSCORED."""
    pictures: Path
    pictured: NDArray[np.bool_]
    """(shots, KEY_FRAMES): which are there."""
    sounds: Path
    heard: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.pictured)

    def key_frame(self, shot: int, place: int) -> Picture:
        """That one, or else the nearest that the shot has, or else black."""
        present = np.flatnonzero(self.pictured[shot])
        if not len(present):
            return np.zeros((240, 426, 3), np.uint8)
        file = self.pictures / key_frame_name(shot, int(present[abs(present - place).argmin()]))
        picture = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR_RGB)
        if picture is None:
            raise BenchmarkError(f"{file} can't be decoded. Replace it or remove it.")
        return np.asarray(picture, np.uint8)


@dataclass(frozen=True)
class MovieNet:
    films: tuple[Film, ...]
    check: Check
    fingerprint: str
    title: str = "MovieNet format"

    def of(self, *splits: Split | None) -> list[Film]:
        return [film for film in self.films if film.split in splits]


def numbered(chosen: list[NDArray[np.bool_]]) -> NDArray[np.int32]:
    """From a mask for each film, a row for each chosen shot or cut: the place of its film, and its place in that."""
    rows = [np.add(np.argwhere(own[None]), (number, 0)) for number, own in enumerate(chosen)]
    return np.concatenate([np.zeros((0, 2)), *rows]).astype(np.int32)
