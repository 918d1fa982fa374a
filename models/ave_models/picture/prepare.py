"""Undoes what delivery and the camera's profile did to a picture, so that tags follow the framing alone."""

import cv2
import numpy as np

from ave_models.arrays import Picture

BRIGHTEST_MATTE = 48
"""Black, as a log profile or a poor transfer lifts it."""
MATTE_NOISE = 7
ASPECTS = (0.5, 2.9)
"""From a phone held upright to the widest cinema frame. What is narrower than these is a title, not a picture."""
LIGHTEST_BLACK, DARKEST_WHITE = 64, 176
"""Limits the stretch, so that night stays night and fog stays fog."""


def trim_mattes(picture: Picture) -> Picture:
    """Without its letterbox or pillarbox."""
    for axis in (0, 1, 0):  # A letterbox inside a pillarbox has a full-width edge only once that is gone.
        depth = _matte_depth(picture, axis)
        inner = picture[:, depth : picture.shape[1] - depth] if axis else picture[depth : len(picture) - depth]
        if ASPECTS[0] <= inner.shape[1] / inner.shape[0] <= ASPECTS[1]:
            picture = inner
    return picture


def _matte_depth(picture: Picture, axis: int) -> int:
    """Mattes come in pairs and end in a long straight edge; a night sky does neither."""
    level = int(np.median(picture.take(0, axis).max(axis=1)))
    if level > BRIGHTEST_MATTE:
        return 0
    brightest = np.maximum(np.maximum(picture[..., 0], picture[..., 1]), picture[..., 2])
    lit = (brightest > level + MATTE_NOISE).mean(axis=1 - axis)
    # A matte may carry a logo or a timecode if its edge is plain to see; beside a dark picture it must be clean.
    for clutter, edge in ((0.3, 0.75), (0.02, 0.3)):
        inside = np.flatnonzero(lit > clutter)
        if len(inside) >= len(lit) / 4:
            depth = int(min(inside[0], len(lit) - 1 - inside[-1]))
            if max(lit[depth : depth + 3].max(), lit[::-1][depth : depth + 3].max()) > edge:
                return depth
    return 0


def stretch_contrast(picture: Picture) -> Picture:
    """Gives a flat picture its black and white back, and leaves a graded one almost as it is."""
    shares = np.bincount(picture[::3, ::3].ravel(), minlength=256).cumsum() / picture[::3, ::3].size
    black, white = np.searchsorted(shares, (0.005, 0.995)).tolist()
    black, white = min(black, LIGHTEST_BLACK), max(white, DARKEST_WHITE)
    curve = np.interp(np.arange(256), (black, white), (0, 255)).round().astype(np.uint8)
    return np.asarray(cv2.LUT(picture, curve), np.uint8)


def prepare(picture: Picture) -> Picture:
    return stretch_contrast(trim_mattes(picture))
