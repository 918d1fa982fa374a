"""What passes between the importing process and its workers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ave_desktop.core.analysis import AnalysedShot, Span
from ave_desktop.core.clip import FileState
from ave_desktop.core.luts import LutRules
from ave_desktop.media.cards import Source
from ave_models.arrays import Picture


@dataclass(frozen=True)
class Job:
    source: Source
    file: FileState
    fingerprint: str
    luts: LutRules = field(default_factory=LutRules)
    pinned: tuple[Span, ...] = ()


class Watching(NamedTuple):
    """The worker is alive, and has looked through this share of the file."""

    share: float


class Gathered(NamedTuple):
    """A shot that has yet to be tagged, and a picture for each of its samples, unless the file has only sound."""

    shot: AnalysedShot
    pictures: list[Picture]
    share: float
    """Of the file, gathered so far."""
