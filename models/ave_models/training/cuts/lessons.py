"""Measures reels, and short runs out of them, for the network to learn from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats
from ave_models.cuts.measures import BLOCK, Gauge
from ave_models.training.cuts.dice import Dice
from ave_models.training.cuts.material import Material
from ave_models.training.cuts.reels import CUT, Reel, make_reel

EDITED_REELS = 10_000
LONG_TAKES = 2_500
REEL_FRAMES = 256
RUN_FRAMES = (5, 19)
"""The detector also reads the few frames between two key frames, with nothing around them."""


class Lesson(NamedTuple):
    """Reels of one length."""

    measures: Floats
    rates: Floats
    signs: Floats


def make_lessons(material: Material, seeds: Iterable[int] = range(EDITED_REELS + LONG_TAKES)) -> list[Lesson]:
    measured = []
    for seed in seeds:
        dice = Dice(seed)
        reel = make_reel(dice, material, REEL_FRAMES, edited=seed < EDITED_REELS)
        measured.append([_measure(part) for part in (reel, *(_run(dice, reel, length) for length in RUN_FRAMES))])
    return [Lesson(*map(np.stack, zip(*reels, strict=True))) for reels in zip(*measured, strict=True)]


def _run(dice: Dice, reel: Reel, length: int) -> Reel:
    cuts = np.flatnonzero(reel.signs[:, CUT] == 1)
    held = dice.choice(cuts) if len(cuts) and dice.chance(0.3) else dice.between(0, REEL_FRAMES)
    start = np.clip(held - dice.between(0, length - 1), 0, REEL_FRAMES - length)
    signs = reel.signs[start : start + length].copy()
    signs[0, CUT] = 0
    return Reel(reel.frames[start : start + length], reel.rate, signs)


def _measure(reel: Reel) -> tuple[Floats, float, Floats]:
    gauge = Gauge()
    blocks = [gauge.measure(reel.frames[i : i + BLOCK]) for i in range(0, len(reel.frames), BLOCK)]
    return np.concatenate(blocks), reel.rate, reel.signs.astype(np.float16)
