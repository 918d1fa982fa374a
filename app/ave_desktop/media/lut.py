"""Applies a .cube look-up table, as used to view log footage."""

import re
from array import array
from dataclasses import dataclass
from functools import lru_cache
from io import StringIO
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.errors import AveError
from ave_desktop.core.files import Stamp
from ave_desktop.core.text import read_text

MAX_SIDE = 129
MAX_BYTES = 100_000_000
MAX_LINES = 2_500_000
_LONGEST_LINE = 1000
_SETTINGS = ("LUT_1D_", "LUT_3D_", "DOMAIN_")
_KEYWORD = re.compile(r"(?!(NAN|INF|INFINITY)$)[A-Z][A-Z0-9_]*(\W.*)?")
"""Makers add their own, such as BMD_TITLE. None of those changes the table."""


@dataclass(frozen=True, eq=False)
class Lut:
    """An optional curve for each channel, then an optional cube, each with the input range that it covers."""

    curves: NDArray[np.float32] | None
    curves_range: NDArray[np.float32]
    cube: NDArray[np.float32] | None
    """Indexed by blue, green, red."""
    cube_range: NDArray[np.float32]

    def apply(self, codes: NDArray[np.uint16]) -> NDArray[np.uint8]:
        """16-bit RGB to 8-bit RGB."""
        rgb = codes.astype(np.float32) / 65535
        if self.curves is not None:
            inputs = np.linspace(self.curves_range[0], self.curves_range[1], len(self.curves))
            channels = [np.interp(rgb[..., c], inputs[:, c], self.curves[:, c]) for c in range(3)]
            rgb = np.stack(channels, axis=-1).astype(np.float32)
        if self.cube is not None:
            side, (low, high) = len(self.cube), self.cube_range
            red, green, blue = cv2.split(((rgb - low) / (high - low)).clip(0, 1) * (side - 1))
            sheet, slab = self.cube.reshape(side * side, side, 3), np.minimum(np.floor(blue), side - 2)
            below, above = (cv2.remap(sheet, red, green + (slab + i) * side, cv2.INTER_LINEAR) for i in (0, 1))
            rgb = below + (above - below) * (blue - slab)[..., None]
        return (rgb.clip(0, 1) * 255 + 0.5).astype(np.uint8)


def read_lut(path: Path) -> Lut:
    """The same object for as long as the file is unchanged."""
    try:
        stamp = Stamp.of(path)
        if not path.is_file():
            raise ValueError("it is a folder or a device")
        if stamp.size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES // 10**6} MB")
        return _read(path, stamp)
    except OSError as error:
        raise AveError(f"The LUT {path} can't be read: {error.strerror}.") from error
    except (ValueError, AveError) as error:
        raise AveError(f"{path} is not a usable .cube LUT: {str(error).rstrip('.')}.") from error


@lru_cache(maxsize=8)
def _read(path: Path, _stamp: Stamp) -> Lut:
    settings: dict[str, list[float]] = {}
    rows = array("f")
    for number, line in enumerate(StringIO(read_text(path, MAX_LINES), newline=None), 1):
        words = line[:_LONGEST_LINE].partition("#")[0].upper().split()
        try:
            if words and words[0].startswith(_SETTINGS):
                settings[words[0]] = [float(word) for word in words[1:]]
                if not all(abs(value) < 1e9 for value in settings[words[0]]):
                    raise ValueError
            elif words and not _KEYWORD.fullmatch(words[0]):
                red, green, blue = map(float, words)
                rows.extend((red, green, blue))
        except ValueError:
            wanted = "finite numbers after its keyword" if words[0].startswith(_SETTINGS) else "three numbers"
            raise ValueError(f"line {number} should have {wanted}, and is {line.strip()[:40]!r}") from None
    points, side = (int((settings.get(f"LUT_{n}D_SIZE") or [0])[0]) for n in (1, 3))
    if not (points or side) or not (side == 0 or 2 <= side <= MAX_SIDE) or not (points == 0 or points >= 2):
        raise ValueError(f"it needs a LUT_3D_SIZE from 2 to {MAX_SIDE}, or a LUT_1D_SIZE")
    table = np.array(rows, np.float32).reshape(-1, 3)
    if len(table) != points + side**3 or not np.isfinite(table).all():
        raise ValueError(f"its size calls for {points + side**3:,} rows of finite numbers, and it has {len(table):,}")

    def input_range(name: str) -> NDArray[np.float32]:
        low, high = settings.get(name) or (settings.get("DOMAIN_MIN", 0), settings.get("DOMAIN_MAX", 1))
        bounds = np.array([np.broadcast_to(low, 3), np.broadcast_to(high, 3)], np.float32)
        if not (bounds[0] < bounds[1]).all():
            raise ValueError("its input range is empty")
        return bounds

    return Lut(
        table[:points] if points else None,
        input_range("LUT_1D_INPUT_RANGE"),
        table[points:].reshape(side, side, side, 3) if side else None,
        input_range("LUT_3D_INPUT_RANGE"),
    )
