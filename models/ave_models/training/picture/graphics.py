"""Pictures whose labels are known because they are drawn: blanks, colour bars, slates and titles."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from ave_models.arrays import Picture

Colour = tuple[int, ...]
BARS = np.array([(1, 1, 1), (1, 1, 0), (0, 1, 1), (0, 1, 0), (1, 0, 1), (1, 0, 0), (0, 0, 1), (0, 0, 0)])
SLATE_FIELDS = ("PROD.", "ROLL", "SCENE", "TAKE", "DIRECTOR", "CAMERA", "DATE", "SOUND")
FACES = ("sans", "italic")


def _grey(rng: Generator, low: int, high: int) -> Colour:
    return tuple(int(c) for c in (rng.integers(low, high) + rng.integers(-8, 9, 3)).clip(0, 255))


def _words(rng: Generator, count: int) -> str:
    letters = list("eeettaaooiinnsshrrdlcumwfgypbvk")
    text = " ".join("".join(rng.choice(letters, rng.integers(2, 9))) for _ in range(count))
    return (text.upper(), text.title(), text)[rng.integers(3)]


def _write(canvas: Picture, text: str, at: tuple[float, float], size: float, ink: Colour, rng: Generator) -> None:
    """Centred on `at`, which like `size` is in shares of the canvas."""
    face, weight = cv2.FontFace(FACES[int(rng.random() < 0.2)]), int(rng.choice([300, 400, 600, 800]))
    height, width = canvas.shape[:2]
    pixels = max(6, int(size * height))
    extent = cv2.getTextSize((width, height), text, (0, 0), face, pixels, weight)[2]
    origin = (int(at[0] * width - extent / 2), int(at[1] * height + pixels / 3))
    cv2.putText(canvas, text, origin, ink, face, pixels, weight)


def _noisy(canvas: Picture, rng: Generator) -> Picture:
    grain = rng.normal(0, rng.choice([0, 0, 1, 3]), (*canvas.shape[:2], 1))
    return (canvas + grain).clip(0, 255).astype(np.uint8)


def blank(like: Picture, rng: Generator) -> Picture:
    """Black, a lens cap's noise, or a flat colour."""
    colours = (_grey(rng, 0, 30), (0, 0, 0), (16, 16, 16), _grey(rng, 30, 256), rng.integers(0, 256, 3))
    return _noisy(np.full_like(like, colours[rng.integers(len(colours))]), rng)


def colour_bars(like: Picture, rng: Generator) -> Picture:
    """EBU, SMPTE or ARIB style, sometimes with an ident."""
    height, width = like.shape[:2]
    level, style = rng.choice([180, 191, 235, 255]), rng.integers(3)
    bars = BARS[: 7 if style else 8] * level
    rows = [(0.0, bars)]
    if style == 1:
        floor = [(0, 33, 76)] * 5 + [(255,) * 3] * 5 + [(50, 0, 106)] * 5 + [(g,) * 3 for g in [16] * 6 + [5, 16, 28]]
        rows += [(0.67, bars[::-1] * (np.arange(7) % 2 == 0)[:, None]), (0.75, np.array(floor + [(16,) * 3] * 4))]
    elif style == 2:
        middles = (
            bars,
            np.full((7, 3), level),
            np.linspace((0,) * 3, (255,) * 3, 56),
            BARS[[7, 0, 0, 7, 7, 7, 7]] * 255,
        )
        sides = (((102,) * 3,) * 2, BARS[[2, 6]] * 255, BARS[[1, 5]] * 255, ((38,) * 3,) * 2)
        rows = [
            (top, np.concatenate([[left] * (len(middle) // 7), middle, [right] * (len(middle) // 7)]))
            for top, middle, (left, right) in zip((0, 0.58, 0.67, 0.75), middles, sides, strict=True)
        ]
    canvas = np.zeros_like(like)
    for top, colours in rows:
        canvas[int(top * height) :] = colours[np.arange(width) * len(colours) // width]
    if rng.random() < 0.3:
        canvas[int(0.3 * height) : int(0.45 * height), width // 4 : -width // 4] = 0
        _write(canvas, _words(rng, 2), (0.5, 0.375), 0.07, (255, 255, 255), rng)
    return _noisy(canvas, rng)


def title(behind: Picture, rng: Generator) -> Picture:
    """A title card, credits or a page, on a plain ground or on a picture that has been pushed back."""
    light = rng.random() < 0.35
    ground = _grey(rng, 190, 256) if light else _grey(rng, 0, 20) if rng.random() < 0.6 else rng.integers(0, 150, 3)
    canvas = np.full_like(behind, ground)
    if rng.random() < 0.3:
        canvas = (0.6 * canvas + 0.4 * cv2.GaussianBlur(behind, (0, 0), rng.uniform(3, 12))).astype(np.uint8)
    ink = _grey(rng, 0, 70) if light else tuple(int(c) for c in rng.integers((200, 170, 80), 256))
    lines = int(rng.choice([1, 1, 2, 3, 5, 9, 14]))
    size = rng.uniform(0.05, 0.2) / lines**0.45
    count = max(1, int(rng.uniform(0.3, 0.9) * behind.shape[1] / (size * len(behind) * 3.6)))
    middle = rng.normal(0.5, 0.05)
    for line in range(lines):
        _write(canvas, _words(rng, count), (0.5, middle + (line - (lines - 1) / 2) * size * 1.4), size, ink, rng)
    return canvas


def caption(picture: Picture, rng: Generator) -> Picture:
    """With a subtitle or a lower third, which change none of its tags."""
    canvas, (height, width) = picture.copy(), picture.shape[:2]
    if rng.random() < 0.5:
        canvas[int(0.82 * height) : int(0.94 * height), width // 12 : -width // 12] = rng.integers(0, 130, 3)
    _write(canvas, _words(rng, int(rng.integers(2, 6))), (0.5, 0.88), rng.uniform(0.04, 0.07), (255, 255, 255), rng)
    return canvas


def _board(rng: Generator) -> Picture:
    """A clapperboard with its sticks open or shut. The fourth channel is its outline."""
    paper, ink = (_grey(rng, 170, 256), _grey(rng, 0, 50))[:: rng.choice([1, -1])]
    face = np.full((220, 320, 3), paper, np.uint8)
    for y in (45, 135, 178):
        cv2.line(face, (0, y), (320, y), ink, int(rng.integers(1, 4)))
    columns = int(rng.integers(2, 4))
    for column in range(columns):
        cv2.line(face, (column * 320 // columns, 45), (column * 320 // columns, 135), ink, 2)
        _write(face, SLATE_FIELDS[4 - columns + column], ((column + 0.5) / columns, 0.27), 0.07, ink, rng)
        mark = f"{rng.integers(1, 60)}{rng.choice(['', '', *string.ascii_uppercase[:3]])}"
        _write(face, mark, ((column + 0.5) / columns, 0.46), rng.uniform(0.13, 0.24), ink, rng)
    for field, line in ((0, 0.1), (rng.integers(4, 6), 0.71), (rng.integers(6, 8), 0.9)):
        _write(face, SLATE_FIELDS[field], (0.14, line), 0.065, ink, rng)
        _write(face, _words(rng, 2), (0.62, line), rng.uniform(0.07, 0.11), ink, rng)
    if rng.random() < 0.25:
        face[4:58, 15:305] = 12
        _write(face, ".".join(f"{n:02}" for n in rng.integers(0, 24, 4)), (0.5, 0.14), 0.2, (255, 40, 30), rng)

    palette = BARS[[3, 7, 1, 7, 6, 7, 5, 7, 0, 7] if rng.random() < 0.3 else [0, 7]] * 215 + 15
    ys, xs = np.mgrid[:32, :320]
    stick = palette[(xs + ys) // rng.integers(24, 46) % len(palette)]
    board, upper = np.zeros((2, 420, 320, 4), np.uint8)
    board[168:, :, :3], board[168:, :, 3] = np.concatenate([stick[::-1], face]), 255
    upper[135:167, :, :3], upper[135:167, :, 3] = stick, 255
    hinge = cv2.getRotationMatrix2D((0, 167), rng.choice([0, rng.uniform(5, 25)]), 1)
    return np.maximum(board, cv2.warpAffine(upper, hinge, (320, 420))).astype(np.uint8)


def slate(behind: Picture, rng: Generator) -> Picture:
    """A clapperboard held askew in front of a picture, and lit like it."""
    height, width = behind.shape[:2]
    scale = rng.uniform(0.35, 1.0) * min(height / 290, width / 320)
    corners = np.array([(0, 0), (320, 0), (320, 420), (0, 420)], np.float32)
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 9), scale)[:, :2]
    centre = rng.uniform((0.3, 0.4), (0.7, 0.65)) * (width, height)
    placed = (corners - (160, 280) + rng.normal(0, 12, (4, 2))) @ turn.T + centre
    warp = cv2.getPerspectiveTransform(corners, placed.astype(np.float32))
    board = cv2.GaussianBlur(cv2.warpPerspective(_board(rng), warp, (width, height)), (0, 0), rng.uniform(0.4, 1.5))
    left, right = rng.uniform(0.55, 1, 2)
    light = np.linspace(left, right, width)[:, None] * ((behind.mean(axis=(0, 1)) + 30) / 190) ** 0.35
    behind = np.asarray(cv2.GaussianBlur(behind, (0, 0), rng.uniform(0.2, 2.5)), np.uint8)
    return _noisy((behind * (1 - board[..., 3:] / 255) + board[..., :3] * light).clip(0, 255).astype(np.uint8), rng)
