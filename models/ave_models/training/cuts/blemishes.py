"""All that changes a picture without being a boundary: light, focus, captions, grading, bars and noise.

The functions change stacks of float RGB frames in place.
"""

from functools import cache

import cv2
import numpy as np

from ave_models.arrays import Floats, Picture
from ave_models.cuts.tracking import SIZE
from ave_models.training.cuts.dice import Dice
from ave_models.training.cuts.staging import X, Y


def each(values: Floats) -> Floats:
    """One value for each frame, shaped to multiply a stack."""
    return values.astype(np.float32).reshape(-1, 1, 1, 1)


def _rgb(plane: Floats, tint: Floats | float = 1.0) -> Floats:
    return (plane[..., None] * np.ones(3) * tint).astype(np.float32)


def disturb(dice: Dice, frames: Floats, times: Floats) -> None:
    if dice.chance(0.14):
        _flash(dice, frames)
    if dice.chance(0.16):
        reach = 1 + dice.uniform(0, 0.7) * dice.field(3) if dice.chance(0.5) else np.ones_like(X)
        gain = np.exp(_rgb(reach * dice.uniform(-0.9, 0.8), dice.normal(1, 0.15, 3)))
        frames *= 1 + each(dice.switch(times, dice.scale(0.02, 2))) * (gain - 1)
    if dice.chance(0.08):
        frames *= each(np.exp(dice.normal(0, dice.scale(0.01, 0.12), len(frames))))
    if dice.chance(0.1):
        glows = np.stack([_rgb(dice.field(dice.between(3, 12)), dice.uniform(0.5, 1, 3)) for _ in range(4)])
        strength = dice.wander(times, dice.scale(0.2, 5), 4) * dice.scale(1, 14)
        frames += np.tensordot(strength.astype(np.float32), glows, 1)
    if dice.chance(0.08):
        lamp = np.exp(-((np.hypot(X - dice.normal(0, 0.2), Y - dice.normal(0, 0.1)) / dice.scale(0.08, 0.4)) ** 2))
        glow = _rgb(lamp * (1 + 0.3 * dice.field(10)), dice.uniform(0.4, 1, 3) * dice.scale(40, 300))
        frames += each(dice.switch(times, dice.scale(0.1, 2))) * glow
    if dice.chance(0.07):
        blurs = dice.switch(times, dice.scale(0.2, 2)) * dice.scale(0.6, 2.5)
        for i in np.flatnonzero(blurs > 0.3):
            frames[i] = cv2.GaussianBlur(frames[i], (9, 9), blurs[i])
    if dice.chance(0.12):
        _caption(dice, frames, dice.switch(times, dice.scale(0.005, 1)))
    np.clip(frames, 0, 255, out=frames)


def _flash(dice: Dice, frames: Floats) -> None:
    """One or several, over the whole frame, a part of it, or the rows that a rolling shutter had open."""
    for _ in range(dice.pick({1: 5, 2: 1, 5: 1})):
        first = dice.between(0, len(frames) - 1)
        lit = frames[first : first + dice.pick({1: 4, 2: 4, 3: 2, 5: 1})]
        strength = each(dice.uniform(0.25, 1) * dice.pick({1.0: 2, 0.55: 1}) ** np.arange(len(lit)))
        rows = np.tanh(80 * dice.pick({1: 1, -1: 1}) * (Y - dice.uniform(-0.2, 0.2))) / 2 + 0.5
        reach = [np.ones_like(X), (0.7 + 0.4 * dice.field(3)).clip(0, 1), rows][dice.pick({0: 4, 1: 2, 2: 1})]
        lit += strength * _rgb(reach) * (255 - lit if dice.chance(0.6) else 3 * lit + 20)


def _caption(dice: Dice, frames: Floats, shown: Floats) -> None:
    top, left = dice.between(0, SIZE[1] - 4), dice.between(0, SIZE[0] // 2)
    area = frames[:, top : top + dice.between(2, 8), left : left + dice.between(8, 50)]
    lettering = dice.uniform(0, 255, 3) + dice.normal(0, 40, (*area.shape[1:3], 1))
    cover = dice.uniform(0.5, 1) if dice.chance(0.5) else dice.random((*area.shape[1:3], 1))
    area += each(shown) * cover * (lettering - area)


def grade(dice: Dice, frames: Floats, look: str) -> None:
    """Gives a shot the look that its reel has."""
    matrix, lift = np.diag(dice.normal(1, 0.04, 3)) * dice.uniform(0.8, 1.15), np.zeros(3)
    if look == "grey" or (look == "dark" and dice.chance(0.3)):
        matrix = np.tile(matrix.mean() * np.array([0.9, 1.77, 0.33]), (3, 1))
    if look == "dark":
        matrix *= dice.scale(0.12, 0.5)
    if look in ("flat", "matched"):
        matrix *= dice.uniform(0.3, 0.6) if look == "flat" else 40 / (frames[0].std() + 10)
        lift = np.array([105, 110, 90]) - matrix @ frames[0].mean(axis=(0, 1))
    tall = frames.reshape(-1, SIZE[0], 3)
    cv2.transform(tall, np.column_stack([matrix, lift]), tall)


@cache
def _grain() -> Floats:
    dice = Dice(0)
    fine = dice.normal(0, 0.5, (400, *X.shape, 3)) + dice.normal(0, 0.6, (400, *X.shape, 1))
    return (fine + 0.5 * np.stack([dice.field(14) for _ in fine])[..., None]).astype(np.float32)


def deliver(dice: Dice, frames: Floats) -> Picture:
    """What happens to a film after the edit: a logo, bars, lifted blacks, and noise that jumps at key frames."""
    if dice.chance(0.12):
        _caption(dice, frames, np.ones(len(frames)))
    if dice.chance(0.2):
        rows = dice.between(2, 6)
        frames[:, :rows] = frames[:, -rows:] = 0
    elif dice.chance(0.15):
        columns = dice.pick({8: 3, 3: 1, 22: 1})
        frames[:, :, :columns] = frames[:, :, -columns:] = 0
    if dice.chance(0.2):
        frames *= 0.9
        frames += dice.uniform(4, 20)
    grain, numbers = _grain(), np.arange(len(frames)) + dice.between(0, 400)
    for hold, most in ((1, 2.0), (dice.between(3, 40), 1.5)):
        if dice.chance(0.7):
            frames += grain[numbers // hold % len(grain)] * np.float32(dice.scale(0.1, most))
    return np.rint(frames).clip(0, 255).astype(np.uint8)
