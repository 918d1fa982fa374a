"""Stages one continuous shot: a still or a real take, a moving camera, and things that move before it.

Positions are in frame widths from the centre. Everything is a function of time, so a gap in the times is a jump cut.
"""

import cv2
import numpy as np

from ave_models.arrays import Floats, Picture
from ave_models.cuts.tracking import SIZE
from ave_models.training.cuts.dice import Dice
from ave_models.training.cuts.material import STILL_SIZE, Material

X, Y = np.meshgrid(*((np.arange(side, dtype=np.float32) - (side - 1) / 2) / SIZE[0] for side in SIZE))
DART = (0.3, 0.25, 0.35, 0.5)
"""How far an actor's sudden move goes: across, down, log size and roll."""
PIECE = 64
"""The side of a moving piece's picture."""


def stage_still(dice: Dice, material: Material, index: int, times: Floats) -> Floats:
    plate = material.stills[index]
    whips = dice.chance(0.12)
    if whips and dice.chance(0.6):
        plate = np.hstack([material.stills[index - 1], plate, material.stills[index - 2]])
    if dice.chance(0.12):  # A wall, a pitch, or a background out of focus.
        soft = cv2.blur(plate, (dice.between(3, 25),) * 2) - plate.mean(axis=(0, 1))
        plate = (plate.mean(axis=(0, 1)) + soft * dice.uniform(0.15, 0.8)).astype(np.uint8)
    path = _camera_path(dice, times, dice.chance(0.6), whips)
    frames = _film(dice, [plate] * len(times), times, path, STILL_SIZE[0] / dice.scale(1, 2.2), dice.chance(0.4))
    return _populate(dice, material, index, frames, times, path, dice.pick({0: 1, 1: 3, 2: 3, 3: 2, 5: 1}))


def stage_take(dice: Dice, material: Material, index: int, times: Floats, rate: float) -> Floats:
    take = material.takes[index]
    step = round(27 / rate) if rate < 10 else max(1, round(27 / rate * dice.pick({1: 6, 2: 2, 3: 1, 5: 0.5})))
    last = len(take) - 1
    there_and_back = np.abs((np.rint(times * rate).astype(int) * step + dice.between(0, 2 * last)) % (2 * last) - last)
    path = _camera_path(dice, times, dice.chance(0.25), dice.chance(0.04))
    width = take.shape[2] / (dice.scale(1, 2.5) if dice.chance(0.45) else 1)
    frames = _film(dice, [take[i] for i in there_and_back], times, path, width, False)
    return _populate(dice, material, index, frames, times, path, dice.pick({0: 7, 1: 2, 2: 1}))


def stage_title(dice: Dice, times: Floats) -> Floats:
    """Lines of text on a plain ground, still or rolling."""
    ground = dice.pick({0: 3, 20: 1, 245: 1})
    plate = np.full((STILL_SIZE[1], STILL_SIZE[0], 4), ground, np.uint8)
    for _ in range(dice.between(1, 7)):
        text = "".join(chr(dice.between(65, 90)) for _ in range(dice.between(5, 16)))
        corner = dice.between(10, 80), dice.between(15, 100)
        cv2.putText(plate, text, corner, cv2.FONT_HERSHEY_SIMPLEX, dice.scale(0.3, 0.8), (255 - ground,) * 4)
    path = np.zeros((len(times), 4))
    path[:, 1] = times * dice.scale(0.03, 0.3) * dice.chance(0.4)
    soft = np.asarray(cv2.blur(plate, (3, 3)), np.uint8)
    return _film(dice, [soft] * len(times), times, path, STILL_SIZE[0], False)


def _camera_path(dice: Dice, times: Floats, moves: bool, whips: bool) -> Floats:
    """Columns: across, down, log zoom, roll."""
    path = np.zeros((len(times), 4))
    if moves:
        axes = np.array([1, 0.5, 0.8, 0.15]) * (dice.random(4) < 0.6)
        path += dice.wander(times, dice.scale(0.05, 0.5), 4) * axes * dice.scale(0.02, 0.5)
        if dice.chance(0.4):
            path += dice.wander(times, dice.scale(0.8, 7), 4) * [1, 1, 0.3, 1] * dice.scale(0.002, 0.04)
        if dice.chance(0.15):
            path += dice.ramp(times, dice.scale(0.03, 0.2))[:, None] * dice.normal(0, 0.025, 4)
        if dice.chance(0.15):
            path[:, 2] += dice.ramp(times, dice.scale(0.25, 2)) * dice.uniform(-0.5, 1.1)
    if whips:
        path[:, :2] += dice.ramp(times, dice.scale(0.25, 1.2))[:, None] * dice.normal(0, [1.2, 0.3])
    return path


def _film(dice: Dice, plates: list[Picture], times: Floats, path: Floats, width: float, bends: bool) -> Floats:
    """Samples the plates along the path. `width` is how many of a plate's pixels span the frame."""
    height, full_width = plates[0].shape[:2]
    slack = max(0, 1 - width * SIZE[1] / SIZE[0] / height) / 2 * dice.uniform(-1, 1, 2) * height
    centre = np.array([full_width - 1, height - 1]) / 2 + slack
    flip = dice.pick({1: 1, -1: 1})
    turn = width * np.exp(-path[:, 2] + 1j * path[:, 3])
    place = centre[0] + 1j * centre[1] + width * (path[:, 0] + 1j * path[:, 1])
    shapes, amounts = [np.ones_like(X), flip * X, Y], [place, turn, 1j * turn]
    if bends:
        sway = dice.wander(times, dice.scale(0.1, 1.5), 4) * dice.scale(0.003, 0.04) * width
        shapes += [np.tanh(2 * dice.field(4)), np.asarray(dice.field(7))]
        amounts += [sway[:, 0] + 1j * sway[:, 1], (sway[:, 2] + 1j * sway[:, 3]) / 2]
    basis, mix = np.reshape(shapes, (len(shapes), -1)), np.stack(amounts, axis=1)
    across, down = ((part.astype(np.float32) @ basis).reshape(-1, *X.shape) for part in (mix.real, mix.imag))
    frames = np.empty((len(times), *X.shape, 4), np.uint8)
    for plate, x, y, frame in zip(plates, across, down, frames, strict=True):
        cv2.remap(plate, x, y, cv2.INTER_LINEAR, frame, cv2.BORDER_REFLECT)
    _smear(frames, path[:, :2], times, dice.uniform(0.003, 0.025))
    return _colours(frames)


def _colours(frames: Picture) -> Floats:
    rgb = cv2.cvtColor(frames.reshape(-1, SIZE[0], 4), cv2.COLOR_RGBA2RGB)
    return rgb.reshape(-1, *X.shape, 3).astype(np.float32)


def _smear(frames: Picture, positions: Floats, times: Floats, shutter: float) -> None:
    """Motion blur."""
    if len(frames) > 1:
        speeds = np.abs(np.diff(positions, axis=0)) / np.maximum(np.diff(times), 0.01)[:, None]
        kernels = (speeds * shutter * SIZE[0] / 2 + 0.3).astype(int).clip(0, 12) * 2 + 1
        for i in np.flatnonzero(kernels.max(axis=1) > 1):
            frames[i + 1] = cv2.blur(frames[i + 1], kernels[i].tolist())


def _populate(
    dice: Dice, material: Material, index: int, frames: Floats, times: Floats, camera: Floats, count: int
) -> Floats:
    """Adds actors who move about, and sometimes a passer-by close to the lens."""
    if dice.chance(0.08):
        times = np.floor(times * 12) / 12  # Animation on twos.
    for _ in range(count):
        path = dice.wander(times, dice.scale(0.1, 1.6), 4) * [1, 0.5, 1.5, 2] * dice.scale(0.01, 0.25)
        if dice.chance(0.4):
            path += dice.switch(times, dice.scale(0.15, 1.5))[:, None] * dice.normal(0, DART)
        path += [dice.uniform(-0.4, 0.4), dice.uniform(-0.15, 0.25), np.log(dice.scale(0.15, 0.8)), 0]
        path[:, :2] -= camera[:, :2] * dice.pick({0: 2, 1: 1})
        _overlay(dice, frames, _piece(dice, material, index), path, times)
    if dice.chance(0.13):
        size = dice.scale(0.6, 1.8)
        path = dice.wander(times, 1, 4) * 0.04 + [0, 0, np.log(size), 0]
        heading = np.array([dice.pick({1: 1, -1: 1}), dice.normal(0, 0.3)])
        path[:, :2] += (times - dice.choice(times))[:, None] * heading * dice.scale(0.7, 6)
        _overlay(dice, frames, _piece(dice, material, index), path, times)
    return frames


def _piece(dice: Dice, material: Material, index: int) -> Picture:
    """A blob cut out of a still, sometimes in shadow, sometimes as thin as smoke."""
    still = material.stills[index if dice.chance(0.4) else dice.between(0, len(material.stills) - 1)]
    top, left = dice.between(0, STILL_SIZE[1] - PIECE), dice.between(0, STILL_SIZE[0] - PIECE)
    piece = still[top : top + PIECE, left : left + PIECE] * dice.pick({1.0: 4, 0.5: 1, 0.15: 0.7})
    side = np.linspace(-1, 1, PIECE)
    radius = np.hypot(side * dice.uniform(1, 1.8), side[:, None]) * (1.2 + 0.15 * dice.field(5, (PIECE, PIECE)))
    piece[..., 3] = ((1 - radius) * dice.scale(3, 30)).clip(0, dice.pick({1.0: 12, 0.5: 1})) * 255
    return piece.astype(np.uint8)


def _overlay(dice: Dice, frames: Floats, piece: Picture, path: Floats, times: Floats) -> None:
    pixels = np.exp(path[:, 2]) * SIZE[0] / PIECE
    squash = np.exp(dice.wander(times, dice.scale(0.2, 1.5), 1)[:, 0] * dice.uniform(0, 0.25))
    cos, sin = pixels * np.cos(path[:, 3]), pixels * np.sin(path[:, 3])
    turn = np.stack([cos * squash, -sin, sin * squash, cos], axis=1).reshape(-1, 2, 2)
    shift = path[:, :2] * SIZE[0] + np.array(SIZE) / 2 - turn.sum(axis=2) * PIECE / 2
    soft = cv2.GaussianBlur(piece, (0, 0), min(0.45 / float(np.median(pixels)), 4))
    layers = np.empty((len(frames), *X.shape, 4), np.uint8)
    for matrix, layer in zip(np.dstack([turn, shift]), layers, strict=True):
        cv2.warpAffine(soft, matrix, SIZE, layer)
    _smear(layers, path[:, :2], times, 0.015)
    cover = cv2.cvtColor(cv2.extractChannel(layers.reshape(-1, SIZE[0], 4), 3), cv2.COLOR_GRAY2RGB)
    change = _colours(layers)
    change -= frames
    change *= cover.reshape(frames.shape)
    change /= 255
    frames += change
