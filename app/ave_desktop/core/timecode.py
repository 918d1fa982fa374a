"""SMPTE timecode at any rate.

OpenTimelineIO's arithmetic refuses rates outside a short list, and footage comes at 3, 15, 100 and 119.88 as well.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Self


def _layout(rate: Fraction, drop: bool) -> tuple[int, int, int]:
    """Labels in a second, labels dropped in nine minutes of ten, and frames in ten minutes."""
    base = max(round(rate), 1)
    dropped = base // 15 if drop else 0
    return base, dropped, base * 600 - dropped * 9


def can_drop(rate: Fraction) -> bool:
    return rate.denominator == 1001 and round(rate) % 30 == 0


@dataclass(frozen=True)
class Timecode:
    frame: int
    """Counted from 00:00:00:00."""
    rate: Fraction
    drop: bool = False

    @classmethod
    def parse(cls, text: str, rate: Fraction) -> Self:
        match = re.fullmatch(r"(\d{1,2})[:;.]([0-5]\d)[:;.]([0-5]\d)([:;.,])(\d{2,3})", text.strip())
        if not match:
            raise ValueError(f"“{text}” is not a timecode")
        hours, minutes, seconds, frames = (int(match[group]) for group in (1, 2, 3, 5))
        drop = match[4] != ":" and can_drop(rate)
        base, dropped, _ = _layout(rate, drop)
        if frames >= base:
            raise ValueError(f"“{text}” is not a timecode at {float(rate):g} frames a second")
        minutes += hours * 60
        return cls((minutes * 60 + seconds) * base + frames - dropped * (minutes - minutes // 10), rate, drop)

    def at(self, rate: Fraction) -> Timecode:
        """The same label at another rate, with its frames scaled: frame 20 of 25 is frame 40 of 50."""
        label, base = str(self), _layout(self.rate, False)[0]
        return Timecode.parse(f"{label[:9]}{int(label[9:]) * _layout(rate, False)[0] // base:02}", rate)

    def __add__(self, frames: int) -> Timecode:
        return Timecode(self.frame + frames, self.rate, self.drop)

    def __str__(self) -> str:
        base, dropped, ten_minutes = _layout(self.rate, self.drop)
        tens, rest = divmod(self.frame % (ten_minutes * 144), ten_minutes)
        label = tens * base * 600 + rest + dropped * (max(rest - dropped, 0) // (base * 60 - dropped))
        seconds, frames = divmod(label, base)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{';' if self.drop else ':'}{frames:02}"
