"""Tells one file from another, and a file from what it was."""

import os
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, Self

from ave_desktop.core.sequence import PictureSequence

_SECOND = 10**9
_ZONE_STEP, _ZONES = 900 * _SECOND, 26 * 3600 * _SECOND
"""Cards keep local time, so daylight saving and travel move their dates by quarters of an hour."""
_COARSE_CLOCK, _COARSEST = _SECOND // 100, 2 * _SECOND
"""A copy on exFAT or FAT has its date rounded."""


class Change(Enum):
    NONE = auto()
    TOUCHED = auto()
    """Copied, tagged or taken to another time zone, by the look of it."""
    WRITTEN = auto()


class Stamp(NamedTuple):
    """What the drive says of a file. Times are in nanoseconds."""

    size: int
    modified: int
    changed: int | None = None
    """Unlike `modified`, no program can set it. It is unknown for files that were imported before format 3."""

    @classmethod
    def of(cls, path: str | Path) -> Self:
        if sequence := PictureSequence.named(path):
            sizes, modified, changed = zip(*map(cls.of, sequence.files()), strict=True)
            return cls(sum(sizes), max(modified), max(changed))
        stat = os.stat(path)  # noqa: PTH116 - a Path takes longer to make than this takes
        return cls(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)

    @classmethod
    def if_there(cls, path: str | Path) -> Self | None:
        try:
            return cls.of(path)
        except OSError:
            return None

    def change_to(self, now: Stamp) -> Change:
        if self[:2] == now[:2] and self.changed in (None, now.changed):
            return Change.NONE
        moved = abs(now.modified - self.modified)
        slack = 0 if now.modified % _COARSE_CLOCK and self.modified % _COARSE_CLOCK else _COARSEST
        same_date = moved <= _ZONES and (moved + slack) % _ZONE_STEP <= 2 * slack
        return Change.TOUCHED if self.size == now.size and same_date else Change.WRITTEN


class FileState(NamedTuple):
    path: Path
    stamp: Stamp

    @classmethod
    def of(cls, path: Path) -> Self:
        return cls(path, Stamp.of(path))

    def is_present(self) -> bool:
        """And not written to since."""
        now = Stamp.if_there(self.path)
        return now is not None and self.stamp.change_to(now) is not Change.WRITTEN


class Fingerprint(NamedTuple):
    """Two hashes of a file: of a sample of its bytes, and of all its picture and sound without its metadata."""

    sample: str
    essence: str = ""
    """Empty until the file has been read through."""

    def __str__(self) -> str:
        return ":".join(filter(None, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        sample, _, essence = text.partition(":")
        return cls(sample, essence)
