"""Hands a timeline, or a list of shots, to an NLE, a spreadsheet or a viewer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ave_desktop.core.clip import Clip, Status, printable
from ave_desktop.core.errors import AveError, UsageError
from ave_desktop.core.progress import Progress, Report, unreported
from ave_desktop.core.sequence import PictureSequence
from ave_desktop.core.timeline import Excerpt, Timeline
from ave_desktop.core.words import clean_name, counted
from ave_desktop.exchange.ale import write_ale
from ave_desktop.exchange.edl import write_edl
from ave_desktop.exchange.fcpxml import write_final_cut
from ave_desktop.exchange.handoff import Documents, Handoff
from ave_desktop.exchange.logs import write_csv, write_html
from ave_desktop.exchange.resolve import write_resolve
from ave_desktop.exchange.xmeml import write_premiere
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import locate
from ave_desktop.services.catalogue.whereabouts import REPLACED
from ave_desktop.services.cutting.timelines import DEFAULT_RATE, load_timeline
from ave_desktop.services.installation import needing_otio
from ave_desktop.services.outputs import whole_files, write_text
from ave_desktop.services.recognising import check_clips
lazy from ave_desktop.exchange.otio import write_otio
lazy from ave_desktop.services.hand_off.rendering import render_timeline

_PIECES_BETWEEN_REPORTS = 200


@dataclass(frozen=True)
class Target:
    title: str
    suffix: str


TARGETS = {
    "premiere": Target("Premiere Pro (XML)", ".xml"),
    "resolve": Target("DaVinci Resolve (XML and metadata)", ".xml"),
    "final-cut": Target("Final Cut Pro (FCPXML)", ".fcpxml"),
    "edl": Target("Edit decision list (CMX 3600)", ".edl"),
    "ale": Target("Avid Log Exchange", ".ale"),
    "otio": Target("OpenTimelineIO", ".otio"),
    "csv": Target("Spreadsheet (CSV)", ".csv"),
    "mp4": Target("Video (H.264)", ".mp4"),
    "html": Target("Printable shot log (HTML)", ".html"),
}


@dataclass(frozen=True)
class ExportResult:
    title: str
    shots: int
    files: Sequence[Path]
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        files = " and ".join(map(printable, self.files))
        return " ".join([f"Exported “{self.title}” ({counted(self.shots, 'shot')}) to {files}.", *self.notes])


def export_timeline(
    library: Library, name: str, target: str, out: Path, *, overwrite: bool = False, report: Report = unreported
) -> ExportResult:
    check_clips(library, {excerpt.clip.id for excerpt in load_timeline(library, name).excerpts}, report)
    with library.reading():
        timeline = load_timeline(library, name)
        shots = library.shots.of_clips({excerpt.clip.id: excerpt.clip for excerpt in timeline.excerpts})
    handoff = Handoff(timeline.name, timeline.rate, timeline.items, shots)
    return _export(library, handoff, target, out, overwrite, report)


def export_shots(
    library: Library,
    title: str,
    shot_ids: Sequence[int],
    target: str,
    out: Path,
    *,
    overwrite: bool = False,
    report: Report = unreported,
) -> ExportResult:
    """In the order given. Where a format holds a timeline, it runs at the rate of the first moving shot."""
    check_clips(library, library.shots.clips_holding(shot_ids), report)
    with library.reading():
        shots = library.shots.of_clips(locate(library, library.shots.clips_holding(shot_ids)))
    by_id = {shot.id: shot for own in shots.values() for shot in own}
    excerpts = [Excerpt.of(by_id[id_]) for id_ in shot_ids if by_id[id_].clip.has_picture]
    rate = next((excerpt.clip.rate for excerpt in excerpts if not excerpt.clip.still), DEFAULT_RATE)
    handoff = Handoff(clean_name(title), rate, excerpts, shots, is_bin=True)
    result = _export(library, handoff, target, out, overwrite, report)
    if unseen := len(shot_ids) - len(excerpts):
        return replace(result, notes=[*result.notes, f"Left out: {counted(unseen, 'clip')} with only sound."])
    return result


def _export(
    library: Library, handoff: Handoff, target: str, out: Path, overwrite: bool, report: Report
) -> ExportResult:
    if target not in TARGETS:
        raise UsageError(f"There is no target “{target}”. There are: {', '.join(TARGETS)}.")
    if not handoff.events:
        raise AveError(f"“{handoff.title}” has no shots to export.")
    if not out.name:
        raise AveError(f"{out} is a folder. Give the name of a file.")
    links = target not in ("csv", "html")
    if links and (replaced := next((clip for clip in handoff.clips if clip.reason == REPLACED), None)):
        raise AveError(f"{replaced.name} is offline, and the export would show another file in its place. {REPLACED}")
    if target == "mp4":
        with whole_files(library, [out], overwrite=overwrite) as [draft]:
            render_timeline(Timeline(handoff.title, handoff.rate, tuple(handoff.items)), handoff.size, draft, report)
        return ExportResult(handoff.title, len(handoff.events), [out])
    files, notes = _documents(library, handoff, target, out)
    with whole_files(library, list(files), overwrite=overwrite) as drafts:
        for draft, (path, pieces) in zip(drafts, files.items(), strict=True):
            write_text(draft, _reported(pieces, Progress(f"Writing {printable(path.name)}"), report))
    cautions = _cautions(handoff.clips, target) if links else []
    return ExportResult(handoff.title, len(handoff.events), list(files), [*notes, *cautions])


def _documents(library: Library, handoff: Handoff, target: str, out: Path) -> Documents:
    if target == "html":
        return write_html(handoff, out, library.shots.thumbnail)
    if target == "otio":
        with needing_otio():
            return write_otio(handoff, out)
    writers: dict[str, Callable[[Handoff, Path], Documents]] = {
        "premiere": write_premiere,
        "resolve": write_resolve,
        "final-cut": write_final_cut,
        "edl": write_edl,
        "ale": write_ale,
        "csv": write_csv,
    }
    return writers[target](handoff, out)


def _reported(pieces: Iterable[str], progress: Progress, report: Report) -> Iterator[str]:
    for count, piece in enumerate(pieces):
        if not count % _PIECES_BETWEEN_REPORTS:
            report(progress)
        yield piece


def _cautions(clips: Sequence[Clip], target: str) -> list[str]:
    """What an NLE may make of these clips."""
    sequences = [clip for clip in clips if target in ("final-cut", "ale") and PictureSequence.named(clip.path)]
    concerned = {
        "Offline, so linked where last seen": [clip for clip in clips if clip.status is Status.OFFLINE],
        "Numbered pictures, which Final Cut and Avid don't link as one clip": sequences,
        "Variable frame rate, so an NLE may cut a frame away": [clip for clip in clips if clip.variable_rate],
    }
    return [
        f"{caution}: {first.name}{f' and {len(others):,} more' if others else ''}."
        for caution, (first, *others) in filter(lambda entry: entry[1], concerned.items())
    ]
