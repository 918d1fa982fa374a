"""A piece of footage, and what is known of its file."""

import sys
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import floor
from pathlib import Path

from ave_desktop.core.errors import AveError
from ave_desktop.core.files import FileState, Stamp
from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.core.timecode import Timecode


class Status(StrEnum):
    READY = "ready"
    DAMAGED = "damaged"
    UNSUPPORTED = "unsupported"
    OFFLINE = "offline"
    FAILED = "failed"
    """Through a fault of this program. It is never stored."""


def printable(name: str | Path) -> str:
    """A file's name as text that can be shown and saved, even if its bytes are not UTF-8."""
    return str(name).encode(errors=sys.getfilesystemencodeerrors()).decode(errors="replace")


@dataclass(frozen=True)
class Unreadable:
    """A file that gave no pictures."""

    path: Path
    status: Status
    reason: str


@dataclass(frozen=True, kw_only=True)
class Clip:
    id: int = 0
    """Zero until the library has stored it."""
    path: Path
    width: int
    height: int
    """As displayed: upright, in square pixels. Both are 0 if the file has only sound."""
    rate: Fraction
    frames: int
    packed_index: bytes = field(repr=False)
    still: bool = False
    variable_rate: bool = False
    timecode: str | None = None
    """Of frame 0."""
    timecode_in_rtmd: bool = False
    """Sony's way of storing it, which some NLEs don't read."""
    recorded: float | None = None
    """POSIX time."""
    camera: str | None = None
    codec: str = ""
    pixel_aspect: Fraction = Fraction(1)
    rotation: int = 0
    """Degrees anticlockwise from stored to displayed."""
    interlaced: bool = False
    audio_channels: tuple[int, ...] = ()
    """The number of channels in each sound track."""
    sample_rate: int | None = None
    proxy: Path | None = None
    """A smaller file with the same frames."""
    follows: Path | None = None
    """The file whose recording this one continues."""
    lut: Path | None = None
    lut_hash: str | None = None
    """Of the LUT's content when the clip was analysed."""
    status: Status = Status.READY
    reason: str | None = None
    stamp: Stamp | None = field(default=None, compare=False)
    """Of its file, if that has been found to be there."""

    def __hash__(self) -> int:
        return hash((self.id, self.frames))  # Quick: clips are keys for every picture that is drawn.

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @property
    def has_picture(self) -> bool:
        return self.width > 0

    @cached_property
    def index(self) -> FrameIndex:
        return FrameIndex.unpack(self.packed_index)

    def require_unchanged(self) -> None:
        """Before its file is opened, which may be long after it was last looked for."""
        if self.stamp and not FileState(self.path, self.stamp).is_present():
            raise AveError(f"{self.name} has gone or been changed. Import its folder again.")

    def seconds(self, frame: int) -> Fraction:
        """From frame 0 to the start of that frame; `frames` itself gives the duration."""
        return self.index.seconds(frame) if self.variable_rate else frame / self.rate

    def frame_at(self, seconds: Fraction) -> int:
        """The frame on screen at that time, or the nearest one."""
        frame = self.index.frame_at(seconds) if self.variable_rate else floor(seconds * self.rate)
        return min(max(frame, 0), self.frames - 1)

    def timecode_at(self, frame: int) -> Timecode:
        """Timecode runs with the clock, so in a variable-rate clip it doesn't count frames."""
        first = Timecode.parse(self.timecode, self.rate) if self.timecode else Timecode(0, self.rate)
        return first + round(self.seconds(frame) * self.rate)
