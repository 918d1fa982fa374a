"""Made-up shots, fed to the tracker in the ways that real files are."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ave_models.motion.tags import MOTIONS
from ave_models.motion.tracker import CameraTracker
from ave_models.training.motion.paths import between, camera_path
from ave_models.training.motion.plates import Props
from ave_models.training.motion.stage import Stage

SHARES = (0.32, 0.17, 0.17, 0.17, 0.17)
"""Of each motion. Locked shots are the commonest in real footage, so a doubtful shot leans that way."""
ASPECTS = (16 / 9, 16 / 9, 16 / 9, 16 / 9, 4 / 3, 4 / 3, 2.39, 1.0, 9 / 16)
RATES = (24, 24, 24, 25, 25, 30, 30, 30, 60, 15, 12, 8, 5, 3)


class MadeShot(NamedTuple):
    motion: str
    tracker: CameraTracker
    skimmed: bool


def skim(frames: int, fps: float, key_gap: float, burst_at: float) -> NDArray[np.integer]:
    """The frame numbers that skimming decodes: key frames, and a second of frames in every ten."""
    numbers = np.arange(frames)
    return numbers[(numbers % max(round(key_gap * fps), 1) == 0) | ((numbers / fps - burst_at) % 10 < 1)]


def make_shot(rng: Generator, props: Props) -> MadeShot:
    motion, aspect = str(rng.choice(MOTIONS, p=SHARES)), float(rng.choice(ASPECTS))
    skimmed = rng.random() < 0.25
    if skimmed:
        seconds, fps = between(rng, 2, 30), float(rng.choice([24, 25, 30, 60]))
        burst_at = rng.uniform(0, 9 if rng.random() < 0.2 else min(seconds, 10) - 1)
        numbers = skim(int(seconds * fps), fps, between(rng, 0.2, 2), burst_at)
    else:
        seconds = float(np.clip(rng.lognormal(np.log(2.8), 0.75), 0.2, 30) if rng.random() < 0.96 else rng.random() / 2)
        fps = float(rng.choice(RATES))
        numbers = np.arange(int(seconds * fps) + 1)
    stage = Stage(rng, props, camera_path(rng, motion, seconds), aspect)
    # Frames repeat where a file's rate is above the rate that it was shot or drawn at.
    shot_at = min(fps, int(rng.choice([12, 18, 24]))) if rng.random() < 0.2 else fps
    tracker = CameraTracker(aspect)
    for time in (numbers / fps).tolist():
        if tracker.wants(time):
            tracker.push(time, stage.film(int(time * shot_at + 1e-6) / shot_at))
    return MadeShot(motion, tracker, skimmed)
