"""When each frame of a file is shown."""

import zlib
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import NDArray

STANDARD_RATES = (
    *(Fraction(whole) for whole in (12, 15, 16, 18, 20, 24, 25, 30, 48, 50, 60, 90, 100, 120, 200, 240)),
    *(Fraction(whole * 1000, 1001) for whole in (24, 30, 48, 60, 120, 240)),
)
LONGEST_TAIL = Fraction(1, 2)
"""Seconds by which a file's sound or its last frame may run on, and the clip still end with its regular frames."""
_SLOWEST_UNEVEN = 10
"""Frames a second. Uneven frames that are rarer, as a screen recorder writes them, tell nothing of a rate."""
_SCREEN_RATE = Fraction(30)


@dataclass(frozen=True, eq=False)
class FrameIndex:
    time_base: Fraction
    stamps: NDArray[np.int64]
    """Each frame's timestamp, rising, and last the time at which the final frame ends."""
    keys: NDArray[np.int64]
    """The frames that decoding can start from. Empty if the file's own timestamps can't be trusted for seeking."""

    def __len__(self) -> int:
        return len(self.stamps) - 1

    @property
    def origin(self) -> Fraction:
        """The time of frame 0 on the file's own clock, which its sound shares."""
        return int(self.stamps[0]) * self.time_base

    @property
    def end(self) -> Fraction:
        """On the same clock."""
        return int(self.stamps[-1]) * self.time_base

    def ending_at(self, end: Fraction) -> Self:
        return replace(self, stamps=np.append(self.stamps[:-1], ceil(end / self.time_base)))

    @property
    def all_keys(self) -> bool:
        return len(self.keys) == len(self)

    def seconds(self, frame: int) -> Fraction:
        return int(self.stamps[frame] - self.stamps[0]) * self.time_base

    def frame_at(self, seconds: Fraction) -> int:
        stamp = int(self.stamps[0]) + int(seconds / self.time_base)
        return int(np.searchsorted(self.stamps, stamp, side="right")) - 1

    def key_before(self, frame: int) -> int:
        """The last key frame that is not after `frame`."""
        place = int(np.searchsorted(self.keys, frame, side="right"))
        return int(self.keys[place - 1]) if place else 0

    def rate(self, claimed: Fraction | None) -> Fraction:
        """The usual rate as measured; the header's claim only where the timestamps bear it out."""
        steps = np.diff(self.stamps[: max(len(self), 2)])  # A file may end its last frame at any moment.
        quick, middle = np.sort(steps)[[len(steps) // 5, (len(steps) - 1) // 2]]
        usual = quick if middle >= 1.75 * quick else middle  # Phones and screen recorders drop frames from their rate.
        steady = steps[np.abs(steps - usual) <= max(usual / 4, usual > 3)]
        ticks = int(steady.sum())
        measured = len(steady) / (ticks * self.time_base)
        if claimed and abs(claimed / measured - 1) <= min(1 / ticks, 0.02):
            measured = claimed
        standard = min(STANDARD_RATES, key=lambda rate: abs(rate - measured))
        if measured < 1 or (measured < _SLOWEST_UNEVEN and self._strays(measured) >= 0.5 / measured):
            return claimed if claimed and claimed in STANDARD_RATES else _SCREEN_RATE
        return standard if abs(standard / measured - 1) < 0.01 else measured.limit_denominator(1001)

    def pace(self, rate: Fraction) -> float:
        """The frames that there really are in a second: that rate, unless they are sparse."""
        usual = 1 / (float(np.median(np.diff(self.stamps[: max(len(self), 2)]))) * float(self.time_base))
        return usual if usual < _SLOWEST_UNEVEN else float(rate)

    def keeps(self, rate: Fraction) -> bool:
        """Whether every frame lies at its own place at that constant rate, and the last doesn't stay on."""
        stays = self.seconds(len(self)) - len(self) / rate > max(LONGEST_TAIL, 1 / rate)
        return not stays and self._strays(rate) < min(0.5 / rate, 0.05)

    def _strays(self, rate: Fraction) -> float:
        """The most seconds by which a frame is off its place at that rate."""
        times = (self.stamps[:-1] - self.stamps[0]) * float(self.time_base)
        return float(np.abs(times - np.arange(len(self)) / float(rate)).max())

    def pack(self) -> bytes:
        head = [self.time_base.numerator, self.time_base.denominator, len(self.stamps)]
        numbers = np.concatenate([head, np.diff(self.stamps, prepend=0), np.diff(self.keys, prepend=0)])
        return zlib.compress(numbers.astype("<i8").tobytes())

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        numbers = np.frombuffer(zlib.decompress(packed), "<i8")
        numerator, denominator, count = numbers[:3].tolist()
        return cls(Fraction(numerator, denominator), numbers[3 : 3 + count].cumsum(), numbers[3 + count :].cumsum())
