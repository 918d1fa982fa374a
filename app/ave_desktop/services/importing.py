"""Brings files and folders into the library, clip by clip, so that it can stop anywhere and resume."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from ave_desktop.core.analysis import AnalysedClip
from ave_desktop.core.clip import FileState, Status, Unreadable, printable
from ave_desktop.core.errors import AveError, CancelledError, DamagedError, UnsupportedError
from ave_desktop.core.progress import Progress, Report, seconds_left, unreported
from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.media.cards import Source, sort_out
from ave_desktop.media.fingerprint import fingerprint
from ave_desktop.media.scan import find_footage
from ave_desktop.services.analysis.messages import Job
from ave_desktop.services.analysis.pipeline import Pipeline
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.grouping import group_new_shots
from ave_desktop.services.loading import describe_download
from ave_models.pretrained import DINOV2_SMALL


@dataclass
class ImportSummary:
    analysed: int = 0
    shots: int = 0
    unchanged: int = 0
    relinked: int = 0
    copies: int = 0
    """Files that are identical to a clip that is still where it was."""
    failures: list[Unreadable] = field(default_factory=list)
    unfinished: str | None = None
    """Why the pictures could not be tagged, if they couldn't."""

    def __str__(self) -> str:
        counts = {"unchanged": self.unchanged, "relinked": self.relinked, "identical to another": self.copies}
        counts["with problems"] = len(self.failures)
        parts = [f"{count:,} {what}" for what, count in counts.items() if count]
        if self.analysed:
            parts.insert(0, f"{counted(self.analysed, 'clip')} analysed, {counted(self.shots, 'shot')}")
        return ("; ".join(parts) or "No footage was found") + "."


def import_footage(
    library: Library,
    paths: Sequence[Path],
    report: Report = unreported,
    *,
    reanalyze: bool = False,
    device: str = "auto",
) -> ImportSummary:
    """A file that can't be read stops nothing else. What was finished before a cancellation is kept, and grouped."""
    run = _Import(library, report, reanalyze)
    try:
        with Pipeline(device) as pipeline:
            run.analyse(run.scan(paths), pipeline)
        report(Progress("Grouping setups and scenes", 1))
    except CancelledError:
        group_new_shots(library)
        raise
    if group_new_shots(library):
        report(Progress("Grouped", 1, stored=True))
    return run.summary


class _Import:
    def __init__(self, library: Library, report: Report, reanalyze: bool) -> None:
        self._library, self._report, self._reanalyze = library, report, reanalyze
        self.summary = ImportSummary()
        with library.reading():
            self._luts = library.settings.luts()
            self._known = library.clips.known()
            prints = {known.id: print_ for print_, known in self._known.items()}
            self._seen_before = {file: prints[id_] for id_, own in library.clips.copies(prints).items() for file in own}
        self._paths = {file.path for file in self._seen_before}
        self._twins: dict[str, list[FileState]] = {}
        """For each fingerprint that is being analysed, the other files that have it."""
        self._finished: set[str] = set()

    def scan(self, paths: Sequence[Path]) -> dict[Source, int]:
        """The files to consider, with their sizes."""
        sizes: dict[Path, int] = {}
        for found in find_footage(paths):
            if isinstance(found, Unreadable):
                self.summary.failures.append(found)
            else:
                sizes[found[0]] = found[1]
            if len(sizes) % 200 == 1:
                self._report(Progress("Looking for footage"))
        roots = {root.absolute() for root in paths if root.is_dir()}
        gone = (f.path for f in self._library.clips.unreadable() if f.path not in sizes)
        self._library.clips.forget_unreadable([path for path in gone if not roots.isdisjoint(path.parents)])
        return {source: sizes[source.path] for source in sort_out(sizes)}

    def analyse(self, sizes: dict[Source, int], pipeline: Pipeline) -> None:
        # Time grows more slowly than size: large files are skimmed, and small ones are mostly overhead.
        effort = {source.path: (size + 100_000) ** 0.7 for source, size in sizes.items()}
        waiting, total, done, started = deque(sizes), sum(effort.values()), 0.0, monotonic()
        while waiting or pipeline.underway:
            stored, until = False, monotonic() + 0.2
            while waiting and pipeline.has_room and monotonic() < until:
                source = waiting.popleft()
                linked = self.summary.relinked
                if job := self._plan(source):
                    pipeline.submit(job, len(waiting) + 1)
                else:
                    total -= effort[source.path]
                stored |= self.summary.relinked > linked
            for job, outcome in pipeline.finished(
                0 if (waiting and pipeline.has_room) or not pipeline.underway else 0.1
            ):
                self._keep(job, outcome)
                done, stored = done + effort[job.file.path], True
            share = min((done + sum(t.share * effort[t.job.file.path] for t in pipeline.underway)) / max(total, 1), 1)
            place = len(sizes) - len(waiting) - len(pipeline.underway)
            name = f": {printable(pipeline.underway[0].job.file.path.name)}" if pipeline.underway else ""
            doing = f"Analysing {min(place + 1, len(sizes)):,} of {len(sizes):,}{name}"
            if pipeline.seeing and (download := pipeline.seeing.download) and download[1]:
                doing = describe_download(DINOV2_SMALL, *download)
            self._report(Progress(doing, share, seconds_left(monotonic() - started, share), stored))
        if pipeline.seeing and pipeline.seeing.unavailable:
            self.summary.unfinished = (
                f"{pipeline.seeing.unavailable} Cuts, thumbnails, camera motion and sound were kept. "
                "Import again with a connection to add the picture tags, setups and scenes."
            )

    def _plan(self, source: Source) -> Job | None:
        """None if the file needs no analysis."""
        try:
            file = FileState.of(source.path)
            print_ = self._seen_before.get(file) or fingerprint(source.path)
        except OSError as error:
            self._fail(
                source.path,
                DamagedError(f"The file can't be read: {error.strerror}."),
                record=source.path not in self._paths,
            )
            return None
        if print_ in self._twins:
            self._twins[print_].append(file)
            return None
        known = self._known.get(print_)
        if known is None:
            self._twins[print_] = []
            return Job(source, file, print_, self._luts)
        is_home = known.path == file.path
        if file not in self._seen_before or not is_home:
            is_home = self._link(known.id, source, file) or is_home
        current = known.complete and known.model == analysis_version() and not self._reanalyze
        if print_ in self._finished or (
            current and (not is_home or known.lut == self._luts.choose(file.path, known.camera))
        ):
            self.summary.unchanged += known.path == file.path
            self.summary.copies += not is_home
            return None
        self._twins[print_] = []
        if known.path == file.path:  # A file that is imported alone doesn't show what lies beside it.
            source = Source(source.path, source.proxy or known.proxy, source.follows or known.follows)
        return Job(source, file, print_, self._luts, tuple(self._library.analyses.pinned(known.id)))

    def _link(self, clip_id: int, source: Source, file: FileState) -> bool:
        """True if the clip has moved to this file."""
        with self._library.writing():
            moved = self._library.clips.link(clip_id, file)
            if moved:
                self._library.clips.move_companions(clip_id, source.proxy, source.follows)
        self.summary.relinked += moved
        return moved

    def _keep(self, job: Job, outcome: AnalysedClip | AveError) -> None:
        twins = self._twins.pop(job.fingerprint)
        if isinstance(outcome, AveError):
            for file in (job.file, *twins):
                self._fail(file.path, outcome, record=job.fingerprint not in self._known)
            return
        if not outcome.complete and job.fingerprint in self._known:
            return  # Without the picture model, a second analysis would lose the tags of the first.
        with self._library.writing():
            clip_id = self._library.analyses.store(job.file, job.fingerprint, outcome)
            for twin in twins:
                self._library.clips.link(clip_id, twin)
            self._known |= self._library.clips.known(clip_id)
        self._finished.add(job.fingerprint)
        self.summary.analysed += 1
        self.summary.shots += len(outcome.shots)
        self.summary.copies += len(twins)
        if outcome.clip.reason:
            self.summary.failures.append(Unreadable(job.file.path, Status.DAMAGED, outcome.clip.reason))

    def _fail(self, path: Path, error: AveError, record: bool) -> None:
        """Not recorded for a file that the library has as a clip: it has been readable, and may be again."""
        failure = Unreadable(
            path, Status.UNSUPPORTED if isinstance(error, UnsupportedError) else Status.DAMAGED, str(error)
        )
        self.summary.failures.append(failure)
        if record:
            self._library.clips.add_unreadable(failure)
