"""Reduces each frame to a row of numbers: how it looks, and how it differs from earlier frames."""

import cv2
import numpy as np

from ave_models.arrays import Floats, Picture
from ave_models.cuts.planes import detail, level, ranked, shrink, size_of, smooth
from ave_models.cuts.tracking import SIZE, Tracker, search

LAGS = (1, 2, 3, 4, 8, 16, 32, 64)
"""How many frames back each frame is compared."""

DISTANCES = 7
"""A row ends with this many distances for each lag."""

STRENGTHS = [5, 12, 13]
"""The columns that hold a frame's own contrast, edges and pattern, to which the first three distances compare."""

BLOCK = 64
"""Frames measured together: enough to spread NumPy's overhead, few enough to stay in the processor's cache."""


class Gauge:
    """Measures a run of frames block by block. Before the run, its first frame is taken to have stood still."""

    def __init__(self) -> None:
        # glibc keeps twice as much freed memory as the largest block yet freed. Without this one, it hands every
        # block's arrays back to the system, and faulting them in again takes a third as long as measuring them.
        np.empty(16 << 20, np.uint8)
        self._tracker = Tracker()
        self._past: dict[str, Floats] = {}

    def measure(self, frames: Picture) -> Floats:
        """One row for each of a stack of RGB frames of SIZE."""
        colour = frames.astype(np.float32)
        grey = cv2.cvtColor(colour.reshape(-1, SIZE[0], 3), cv2.COLOR_RGB2GRAY)
        luma = np.asarray(grey, np.float32).reshape(len(frames), SIZE[1], SIZE[0])
        edges = detail(luma)
        half = shrink(luma, 32, 18)
        coarse = shrink(half, 16, 9)
        layout = shrink(shrink(colour, 32, 18), 16, 9)
        half_edges = detail(half)
        views = {"colour": layout, "edges": half_edges, "pattern": _pattern(half_edges), "palette": _palette(frames)}
        history = {name: self._extend(name, view, LAGS[-1]) for name, view in views.items()}
        shapes = self._extend("shapes", coarse - coarse.mean(axis=(1, 2), keepdims=True), 8)
        columns = [
            *_look(luma, edges, half, layout),
            level(size_of(half_edges)),
            level(size_of(views["pattern"])),
            *self._tracker.measure(self._extend("luma", luma, 1), edges),
            *search(shapes[7:-1], shapes[8:]),
            *search(shapes[:-8], shapes[8:]),
        ]
        for lag in LAGS:
            columns += _distances(*(view - history[name][-lag - len(frames) : -lag] for name, view in views.items()))
        return np.stack(columns, axis=1).astype(np.float16)

    def _extend(self, name: str, stack: Floats, count: int) -> Floats:
        """The stack with the `count` frames that came before it."""
        past = self._past[name] if name in self._past else np.repeat(stack[:1], count, axis=0)
        joined = np.concatenate([past, stack])
        self._past[name] = joined[-count:]
        return joined


def _look(luma: Floats, edges: Floats, half: Floats, layout: Floats) -> list[Floats]:
    """Brightness, contrast, sharpness and saturation: they sag in a dissolve, a fade or a whip pan."""
    brightness = half.mean(axis=(1, 2))
    middle = half[:, 4:-4, 6:-6]
    return [
        brightness / 64,
        level(brightness),
        *map(level, ranked(half, (0.02, 0.5, 1))),
        level(half.std(axis=(1, 2))),
        level(middle.std(axis=(1, 2))),
        level(size_of(edges)),
        level(np.abs(edges).mean(axis=(1, 2))),
        level(size_of(np.diff(luma, axis=1))),
        level(size_of(np.diff(luma, axis=2))),
        level(size_of(layout[..., 0] - layout[..., 2])),
    ]


def _distances(colour: Floats, edges: Floats, pattern: Floats, palette: Floats) -> list[Floats]:
    """How much each view changed, and how much the calmer parts did: a new shot leaves no part as it was."""
    calm = [*ranked(shrink(np.abs(pattern), 8, 3), (0.15, 0.5)), *ranked(np.abs(colour[..., 1]), (0.4,))]
    return [level(amount) for amount in (*map(size_of, (colour, edges, pattern, palette)), *calm)]


def _pattern(edges: Floats) -> Floats:
    """Edges at even strength everywhere, which a flash or a change of exposure leaves as they were."""
    return 16 * edges / (smooth(np.abs(edges), 5) + 0.7)


def _palette(frames: Picture) -> Floats:
    """The roots of a colour histogram, which movement leaves as it was."""
    counts = [cv2.calcHist([frame], [0, 1, 2], None, [6, 6, 6], [0, 256] * 3) for frame in frames]
    return 8 * np.sqrt(np.array(counts, np.float32))
