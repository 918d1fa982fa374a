"""Analyses files on this machine: the crew decodes, and the picture model looks at what it gathers."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Sample
from ave_desktop.core.clip import Clip
from ave_desktop.services.analysis.crew import Crew, usable_cores
from ave_desktop.services.analysis.messages import Job
from ave_desktop.services.analysis.seeing import Seeing, Seen
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.loading import describe_download
from ave_models.pretrained import DINOV2_SMALL
lazy from ave_desktop.services.analysis.examine import Examination

if TYPE_CHECKING:
    from ave_desktop.services.analysis.gather import Gathered

MOST_UNDERWAY = 96
"""Files. So many may wait for the picture model that the workers needn't stop while it loads."""


class Underway(NamedTuple):
    job: Job
    analysed: Future[AnalysedClip]
    """Its shots have yet to be tagged. Any error but a HaltError costs only this file."""
    share: Callable[[], float] = lambda: 0


class Analyst(Protocol):
    """Where files are analysed: here, or on a cluster."""

    @property
    def room(self) -> int:
        """How many files may be underway."""

    @property
    def waiting_for(self) -> str | None:
        """What holds everything up, if something does."""

    def submit(self, job: Job, files_left: int) -> Underway: ...

    def close(self) -> None: ...


class Studio:
    room = MOST_UNDERWAY

    def __init__(self, device: str, cores: int | None = None) -> None:
        self._device, self._cores = device, cores or usable_cores()
        self._stop = threading.Event()
        self._crew = Crew(self._cores, self._stop, use_gpu=device != "cpu")
        self._finishing = ThreadPoolExecutor(MOST_UNDERWAY)
        self._seeing: Seeing | None = None
        self._starting = threading.Lock()

    def close(self) -> None:
        self._stop.set()
        self._crew.close()
        self._finishing.shutdown()
        if self._seeing:
            self._seeing.join()

    @property
    def waiting_for(self) -> str | None:
        download = self._seeing and self._seeing.download
        return describe_download(DINOV2_SMALL, *download) if download and download[1] else None

    def submit(self, job: Job, files_left: int) -> Underway:
        """Nothing is loaded before the first file, so that an import with nothing to do is quick."""
        with self._starting:
            if self._seeing is None:
                self._crew.muster(files_left)
            examine = Examination  # Imported before the picture model's thread starts importing too.
            self._seeing = seeing = self._seeing or Seeing(self._device, self._cores, self._stop)
        pieces: list[AnalysedShot] = []
        sightings: list[tuple[Sample, Seen]] = []

        def receive(gathered: Gathered) -> None:
            pieces.append(gathered.shot)
            sightings.extend(zip(gathered.shot.samples, map(seeing.submit, gathered.pictures), strict=False))

        examination = examine(job, self._crew, receive)
        examined = self._crew.start(examination.run)
        analysed = self._finishing.submit(_finish, examination, examined, pieces, sightings, seeing)
        return Underway(job, analysed, lambda: examination.share)


def _finish(
    examination: Examination,
    examined: Future[Clip],
    pieces: list[AnalysedShot],
    sightings: list[tuple[Sample, Seen]],
    seeing: Seeing,
) -> AnalysedClip:
    clip = examined.result()
    for sample, seen in sightings:
        if features := seeing.wait_for(seen):
            sample.content, sample.look = features
    pieces.sort(key=lambda piece: piece.samples[0].frame)
    by_shot = (list(own) for _, own in groupby(pieces, lambda piece: piece.span))
    shots = [replace(own[0], samples=[sample for piece in own for sample in piece.samples]) for own in by_shot]
    return AnalysedClip(clip, shots, analysis_version(), seeing.unavailable if sightings else None, examination.essence)
