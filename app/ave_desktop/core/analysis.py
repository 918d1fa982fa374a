"""What analysis hands to the library."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.clip import Clip
from ave_desktop.core.shot import Moment, Opening

Vector = NDArray[np.floating]


class Span(NamedTuple):
    """The frames of a shot, half-open, and how it begins."""

    start_frame: int
    end_frame: int
    opening: Opening


class Prediction(NamedTuple):
    value: str | None
    confidence: float


@dataclass
class Sample:
    """One frame of a shot, as the models saw it. Its features are missing if the picture model was."""

    frame: int
    thumbnail: bytes
    content: Vector | None = None
    look: Vector | None = None


@dataclass
class AnalysedShot:
    span: Span
    samples: list[Sample]
    motion: Vector | None = None
    sound: Vector | None = None
    ends: Vector | None = None
    """The sound at its head and its tail."""
    predictions: dict[str, Prediction] = field(default_factory=dict)
    moments: list[Moment] = field(default_factory=list)

    @property
    def poster_frame(self) -> int:
        return self.samples[(len(self.samples) - 1) // 2].frame


@dataclass
class AnalysedClip:
    clip: Clip
    shots: list[AnalysedShot]
    model: str
    """The version of the models that made the predictions."""
    lacking: str | None = None
    """Why the picture model was missing, if it was. A later import then finishes the job."""
    essence: str = ""
    """The hash of the file's picture and sound."""

    @property
    def complete(self) -> bool:
        return not self.lacking
