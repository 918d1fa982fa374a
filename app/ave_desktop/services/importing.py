"""Brings files and folders into the library, clip by clip, so that it can stop anywhere and resume."""

from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic

from ave_desktop.core.analysis import AnalysedClip
from ave_desktop.core.clip import printable
from ave_desktop.core.errors import AveError, CancelledAgainError, CancelledError, HaltError, InternalError
from ave_desktop.core.progress import Progress, Report, seconds_left, unreported
from ave_desktop.library.library import Library
from ave_desktop.media.cards import Source
from ave_desktop.services.analysis.studio import Analyst, Studio, Underway
from ave_desktop.services.grouping.new_shots import group_new_shots
from ave_desktop.services.installation import missing_module
from ave_desktop.services.intake import ImportSummary, Intake
lazy from ave_desktop.services.analysis.cluster import Cluster

_REPORT_EVERY = 0.15
"""Seconds."""


def import_footage(
    library: Library,
    paths: Sequence[Path],
    report: Report = unreported,
    *,
    reanalyze: bool = False,
    device: str = "auto",
    cluster: str | None = None,
) -> ImportSummary:
    """A file that can't be read stops nothing else. What was finished before a stop is kept, and grouped."""
    intake = Intake(library, report, reanalyze=reanalyze)
    try:
        with closing(_join(cluster, device) if cluster else Studio(device)) as analyst:
            _Run(intake, analyst, intake.scan(paths)).finish(report)
        report(Progress("Grouping setups and scenes", 1))
    except CancelledError, HaltError:
        group_new_shots(library, partial(_report_winding_up, report))
        raise
    if group_new_shots(library, report):
        report(Progress("Grouped", 1, stored=True))
    return intake.summary


def _report_winding_up(report: Report, progress: Progress) -> None:
    """Only a second Cancel stops this grouping, and the next import finishes it."""
    try:
        report(replace(progress, doing=f"{progress.doing} (cancel again to skip)"))
    except CancelledAgainError:
        raise
    except CancelledError:
        pass


def _join(address: str, device: str) -> Analyst:
    try:
        return Cluster(address, device)
    except ModuleNotFoundError as error:
        raise AveError(missing_module(error, "Importing on a cluster", "cluster")) from error


def _outcome(analysed: Future[AnalysedClip]) -> AnalysedClip | AveError:
    try:
        return analysed.result()
    except HaltError:
        raise
    except AveError as error:
        return error
    except Exception as error:
        return InternalError.of(error)


class _Run:
    def __init__(self, intake: Intake, analyst: Analyst, sizes: Mapping[Source, int]) -> None:
        self._intake, self._analyst = intake, analyst
        self._waiting = deque(sizes)
        self._underway: list[Underway] = []
        self._dealt_with: list[Path] = []
        # Time grows more slowly than size: large files are skimmed, and small ones are mostly overhead.
        self._effort = {source.path: (size + 100_000) ** 0.7 for source, size in sizes.items()}
        self._total, self._done, self._started = sum(self._effort.values()), 0.0, monotonic()

    def finish(self, report: Report) -> None:
        while self._waiting or self._underway:
            until, before = monotonic() + _REPORT_EVERY, (self._done, self._intake.summary.relinked)
            self._dealt_with.clear()
            while (self._waiting or self._underway) and (left := until - monotonic()) > 0:
                has_room = self._waiting and len(self._underway) < self._analyst.room
                if has_room:
                    self._start_next()
                if self._underway:
                    self._keep_finished(0 if has_room else left)
            report(self._progress(stored=before != (self._done, self._intake.summary.relinked)))

    def _start_next(self) -> None:
        source = self._waiting.popleft()
        if job := self._intake.plan(source):
            self._underway.append(self._analyst.submit(job, len(self._waiting) + 1))
        else:
            self._total -= self._effort[source.path]
            self._dealt_with.append(source.path)

    def _keep_finished(self, patience: float) -> None:
        wait([task.analysed for task in self._underway], patience, FIRST_COMPLETED)
        for task in [task for task in self._underway if task.analysed.done()]:
            again = self._intake.keep(task.job, _outcome(task.analysed))
            self._waiting.extendleft(reversed(again))
            self._total += sum(self._effort[source.path] for source in again)
            self._underway.remove(task)
            self._done += self._effort[task.job.file.path]
            self._dealt_with.append(task.job.file.path)

    def _progress(self, stored: bool) -> Progress:
        partly = sum(task.share() * self._effort[task.job.file.path] for task in self._underway)
        share, count = min((self._done + partly) / max(self._total, 1), 1), len(self._effort)
        place = min(count - len(self._waiting) - len(self._underway) + 1, count)
        doing = f"Analysing {place:,} of {count:,}"
        if self._underway and (download := self._analyst.waiting_for):  # The footage's share says nothing of that.
            return Progress(download, stored=stored, dealt_with=tuple(self._dealt_with))
        if self._underway:
            doing = f"{doing}: {printable(self._underway[0].job.file.path.name)}"
        left = seconds_left(monotonic() - self._started, share)
        return Progress(doing, share, left, stored, dealt_with=tuple(self._dealt_with))
