"""Decides what an import has to do about each file, and records what came of it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ave_desktop.core.analysis import AnalysedClip
from ave_desktop.core.clip import Status, Unreadable
from ave_desktop.core.errors import AveError, DamagedError, UnsupportedError
from ave_desktop.core.files import FileState, Fingerprint, Stamp
from ave_desktop.core.progress import Progress, Report, unreported
from ave_desktop.core.words import counted
from ave_desktop.library.clips import Known
from ave_desktop.library.library import Library
from ave_desktop.media.cards import Source
from ave_desktop.media.fingerprint import is_wholly_sampled
from ave_desktop.media.scan import NOT_FOOTAGE, THUMBNAIL, PassedOver, scan
from ave_desktop.services.analysis.messages import Job, OnlyAProxyError
from ave_desktop.services.analysis.tagging import tag_shots
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.generations import heads_of
from ave_desktop.services.recognising import Identity, Recogniser
from ave_desktop.services.viewing.luts import carry_luts, lut_hashes

PROXY, UNUSABLE_PROXY = "a proxy", "a proxy that is not used, since its frames aren't the original's"
_MOST_ENDINGS = 6


@dataclass
class ImportSummary:
    analysed: int = 0
    shots: int = 0
    unchanged: int = 0
    relinked: int = 0
    copies: int = 0
    """Files that are identical to a clip that is still where it was."""
    failures: list[Unreadable] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    unfinished: str | None = None
    """Why the pictures could not be tagged, if they couldn't."""

    def __str__(self) -> str:
        counts = {"unchanged": self.unchanged, "relinked": self.relinked, "identical to another": self.copies}
        counts["with problems"] = len(self.failures)
        parts = [f"{count:,} {what}" for what, count in counts.items() if count]
        if self.analysed:
            parts.insert(0, f"{counted(self.analysed, 'clip')} analysed, {counted(self.shots, 'shot')}")
        return ("; ".join(parts) or "No footage was found") + "." + self._describe_passed_over()

    def _describe_passed_over(self) -> str:
        reasons = Counter(reason for _, reason in self.passed_over)
        endings = Counter(path.suffix.lower() or path.name for path, why in self.passed_over if why == NOT_FOOTAGE)
        commonest = ", ".join(ending for ending, _ in endings.most_common(_MOST_ENDINGS))
        titles = {
            PROXY: "as proxies",
            UNUSABLE_PROXY: "as proxies whose frames don't match",
            THUMBNAIL: "as card thumbnails",
            NOT_FOOTAGE: f"as not video or pictures ({commonest})",
        }
        parts = [f"{reasons[reason]:,} {title}" for reason, title in titles.items() if reasons[reason]]
        return f" Passed over: {'; '.join(parts)}." if parts else ""


class Intake:
    def __init__(self, library: Library, report: Report = unreported, *, reanalyze: bool) -> None:
        self._library, self._report, self._reanalyze = library, report, reanalyze
        self.summary = ImportSummary()
        self._recogniser, self._luts = Recogniser(library, report), library.settings.luts()
        self._lut_hashes = lut_hashes(self._luts)
        self._underway: dict[str | Path | int, list[Source]] = {}
        """The files that wait for each analysis, by the fingerprint, the path and the clip of its file."""
        self._finished: set[int] = set()
        self._unreadable: dict[Fingerprint, AveError] = {}
        """So that a failed copy's thousand empty files are tried once."""
        self._proxies = {known.proxy for known in self._recogniser.known.values()}

    def scan(self, paths: Sequence[Path]) -> dict[Source, int]:
        """The files to consider, with their sizes."""
        known = {known.path for known in self._recogniser.known.values()}
        found = scan(paths, known, lambda: self._report(Progress("Looking for footage")))
        self.summary.failures += found.failures
        self.summary.passed_over += found.passed_over
        roots, present = {root.absolute() for root in paths if root.is_dir()}, {each.path for each in found.sources}
        gone = (file.path for file in self._library.clips.unreadable() if file.path not in present)
        self._library.clips.forget_unreadable([path for path in gone if not roots.isdisjoint(path.parents)])
        return found.sources

    def plan(self, source: Source) -> Job | None:
        """None if the file needs no analysis, or if `keep` will hand it back once another is finished."""
        if source.original and self._waits(source, source.original):
            return None
        if source.original and source.path in self._proxies:
            self.summary.passed_over.append(PassedOver(source.path, PROXY))
            return None
        try:
            file = FileState.of(source.path)
            identity = self._recogniser.identify(file)
        except OSError as error:
            self._fail(source.path, _unreadable(error), record=not self._recogniser.has_met(source.path))
            return None
        return self._job_for(source, file, identity)

    def keep(self, job: Job, outcome: AnalysedClip | AveError) -> list[Source]:
        """Gives the files that are to be planned again."""
        waiting = [source for key in _keys(job) for source in self._underway.pop(key)]
        outcome = (changed := _change_in(job.file)) or outcome
        if isinstance(outcome, OnlyAProxyError):
            self.summary.passed_over.append(PassedOver(job.file.path, UNUSABLE_PROXY))
        elif isinstance(outcome, AveError):
            if job.clip_id is None and isinstance(outcome, DamagedError | UnsupportedError):
                self._record_failure(job.file, outcome)
                if (
                    not changed
                    and isinstance(outcome, DamagedError)
                    and is_wholly_sampled(job.file.path, job.file.stamp.size)
                ):
                    self._unreadable[job.fingerprint] = outcome
            else:
                self._fail(job.file.path, outcome, record=False)
        elif self._is_known_after_all(job, outcome):
            waiting.append(job.source)
        else:
            if outcome.lacking:
                self.summary.unfinished = (
                    f"{outcome.lacking} Cuts, thumbnails, camera motion and sound were kept. "
                    "Import again with a connection to add the picture tags, setups and scenes."
                )
            # Without the picture model, a second analysis would lose the tags of the first.
            if outcome.complete or job.clip_id is None:
                self._store(job, outcome)
        return waiting

    def _waits(self, source: Source, key: str | Path | int) -> bool:
        if key in self._underway:
            self._underway[key].append(source)
        return key in self._underway

    def _job_for(self, source: Source, file: FileState, identity: Identity) -> Job | None:
        fingerprint, known, facts_changed = identity
        if self._waits(source, str(fingerprint)) or (known and self._waits(source, known.id)):
            return None
        if known is None and (error := self._unreadable.get(fingerprint)):
            self._record_failure(file, error)
            return None
        if known is None:
            job = Job(source, file, fingerprint, self._luts)
        elif not facts_changed and self._is_settled(known, source, file, identity):
            return None
        else:
            if known.path == file.path:  # A file that is imported alone doesn't show what lies beside it.
                source = Source(source.path, source.proxy or known.proxy, source.follows or known.follows)
            pinned = tuple(self._library.analyses.pinned(known.id))
            job = Job(source, file, fingerprint, self._luts, pinned, known.id, facts_changed)
        self._underway |= {key: [] for key in _keys(job)}
        return job

    def _is_known_after_all(self, job: Job, analysed: AnalysedClip) -> bool:
        """As a file is that was both renamed and rewritten. Only its analysis has read it through."""
        if job.clip_id is None and not job.fingerprint.essence and self._recogniser.has_met(analysed.essence):
            self._recogniser.suspect(job.file)
            with suppress(OSError):
                return self._recogniser.identify(job.file).known is not None
        return False

    def _is_settled(self, known: Known, source: Source, file: FileState, identity: Identity) -> bool:
        """Notes where a known clip is now, and tells whether its analysis still stands."""
        is_home = known.path == file.path
        if not (is_home and identity.fingerprint == known.fingerprint and self._recogniser.in_place(file)):
            with self._library.writing():
                self._library.clips.set_fingerprint(known.id, identity.fingerprint)
                is_home |= self._link(known.id, source, file)
        lut = self._luts.choose(file.path, known.camera)
        same_lut = (
            known.lut_hash == self._lut_hashes.get(lut, known.lut_hash) if lut and known.lut else lut == known.lut
        )
        is_current = known.complete and known.model == analysis_version() and not self._reanalyze
        if known.id not in self._finished and not (is_current and (same_lut or not is_home)):
            return False
        self.summary.unchanged += known.path == file.path
        self.summary.copies += not is_home
        return True

    def _link(self, clip_id: int, source: Source, file: FileState, *, alone: bool = False) -> bool:
        """True if the clip has moved to this file."""
        if earlier := self._library.clips.link(clip_id, file, alone=alone):
            self._library.clips.move_companions(clip_id, source.proxy, source.follows)
            carry_luts(self._library, earlier, file.path)
            if (luts := self._library.settings.luts()) != self._luts:
                self._luts, self._lut_hashes = luts, lut_hashes(luts)
            self.summary.relinked += 1
        self._refresh(clip_id)
        return earlier is not None

    def _refresh(self, clip_id: int) -> None:
        self._recogniser.refresh(clip_id)
        self._proxies.add(self._recogniser.known[clip_id].proxy)

    def _store(self, job: Job, analysed: AnalysedClip) -> None:
        fingerprint = job.fingerprint._replace(essence=analysed.essence)
        analysed.clip = replace(analysed.clip, lut_hash=self._lut_hashes.get(analysed.clip.lut))
        with self._library.writing():  # Tagged in here, so that training can't change the heads in between.
            tag_shots(analysed.shots, heads_of(self._library))
            if job.clip_id:
                self._library.clips.set_fingerprint(job.clip_id, fingerprint)
            clip_id = self._library.analyses.store(job.file, str(fingerprint), analysed, job.pinned)
            if job.facts_changed:
                self._link(clip_id, job.source, job.file, alone=True)
            self._library.clips.drop_unfinished_copy(clip_id, job.file)
            self._refresh(clip_id)
        self._finished.add(clip_id)
        self.summary.analysed += 1
        self.summary.shots += len(analysed.shots)
        if analysed.clip.reason:
            self.summary.failures.append(Unreadable(job.file.path, Status.DAMAGED, analysed.clip.reason))

    def _record_failure(self, file: FileState, error: AveError) -> None:
        self._library.clips.unlink_others(file)
        self._fail(file.path, error, record=True)

    def _fail(self, path: Path, error: AveError, record: bool) -> None:
        """Not recorded for a file that the library has as a clip: it has been readable, and may be again."""
        status = {DamagedError: Status.DAMAGED, UnsupportedError: Status.UNSUPPORTED}.get(type(error), Status.FAILED)
        self.summary.failures.append(failure := Unreadable(path, status, str(error)))
        if record:
            self._library.clips.add_unreadable(failure)


def _keys(job: Job) -> list[str | Path | int]:
    return [str(job.fingerprint), job.file.path, *([job.clip_id] if job.clip_id else [])]


def _change_in(file: FileState) -> DamagedError | None:
    """Why an analysis of it can't be trusted, if it can't. Sound that goes away while it is read passes for silence."""
    try:
        if Stamp.of(file.path)[:2] == file.stamp[:2]:
            return None
    except OSError as error:
        return _unreadable(error)
    return DamagedError("The file is still being written. Import it again when the copy has finished.")


def _unreadable(error: OSError) -> DamagedError:
    return DamagedError(f"The file can't be read: {error.strerror}.")
