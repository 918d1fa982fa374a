"""Brings in a cut that was begun elsewhere, as a timeline of the library's clips."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from io import StringIO
from pathlib import Path

from ave_desktop.core.clip import printable
from ave_desktop.core.errors import AveError, RateNeededError, UsageError
from ave_desktop.core.progress import Progress, Report, unreported
from ave_desktop.core.sequence import files_of
from ave_desktop.core.text import read_text
from ave_desktop.core.timecode import Timecode
from ave_desktop.core.timeline import MAX_ITEMS, TOO_LONG, Timeline
from ave_desktop.core.words import MAX_NAME, as_saved, clean_name, counted, rate_title
from ave_desktop.exchange.reading.assembly import Unmatched, assemble
from ave_desktop.exchange.reading.cut import Cut, exact_rate
from ave_desktop.exchange.reading.edl import EditList
from ave_desktop.exchange.reading.matching import MISSING, Matcher
from ave_desktop.exchange.reading.xmeml import read_xmeml
from ave_desktop.exchange.text import one_line
from ave_desktop.library.library import Library
from ave_desktop.media.formats import FOOTAGE_ENDINGS, STILL_ENDINGS
from ave_desktop.services.catalogue.catalogue import locate
from ave_desktop.services.cutting.timelines import change_timeline
from ave_desktop.services.inputs import taking_in
from ave_desktop.services.installation import needing_otio
lazy from ave_desktop.exchange.reading.otio import read_otio

TIMELINE_ENDINGS = (".edl", ".xml", ".otio")
MAX_BYTES = 128 * 2**20
MAX_EDL_LINES = 2_000_000
MAX_HOURS = 240
_MOST_NAMED = 5


@dataclass(frozen=True)
class ConformResult:
    timeline: Timeline
    unmatched: Sequence[Unmatched]
    inexact: int = 0

    def describe(self, event: Unmatched) -> str:
        return f"{one_line(event.name)} at {Timecode(event.start, self.timeline.rate)} ({event.reason})"

    def __str__(self) -> str:
        timeline, more = self.timeline, len(self.unmatched) - _MOST_NAMED
        shots = counted(len(timeline.excerpts), "shot")
        sentences = [f"Imported “{timeline.name}”: {shots} at {rate_title(timeline.rate)} fps."]
        if self.unmatched:
            named = ", ".join(map(self.describe, self.unmatched[:_MOST_NAMED])) + (f" and {more:,} more" * (more > 0))
            sentences.append(f"{counted(len(self.unmatched), 'event')} left as a gap: {named}.")
        if self.inexact:
            sentences.append(f"{counted(self.inexact, 'shot')} had to end on the nearest frame that its clip has.")
        return " ".join(sentences)


def import_timeline(
    library: Library, path: Path, name: str | None = None, rate: Fraction | None = None, *, report: Report = unreported
) -> ConformResult:
    """`name` also picks one of several timelines in the file. `rate` is an EDL's, if its clips don't show it."""
    name = None if name is None else clean_name(name)
    report(Progress(f"Reading {printable(path.name)}"))
    matcher = _matcher(library)
    with taking_in(path, MAX_BYTES, f"{printable(path.name)} can't be imported."):
        cut = _read(path, name, rate and exact_rate(float(rate)), matcher)
        if not cut.uses:
            raise AveError("It has no picture events.")
        if max(cut.length, *(use.end for use in cut.uses)) > MAX_HOURS * 3600:
            raise AveError(f"It is longer than {MAX_HOURS} hours.")
        matches = ((use, matcher.match(use)) for use in cut.uses)
        wanted = [(use, match) for use, match in matches if not (match == MISSING and use.source.is_generated)]
        items, unmatched, inexact = assemble(cut._replace(uses=[use for use, _ in wanted]), [m for _, m in wanted])
        if len(items) > MAX_ITEMS:
            raise AveError(TOO_LONG)
    title = name or clean_name((one_line(cut.title) or one_line(path.stem))[:MAX_NAME])
    report(Progress(f"Saving {title}"))
    with library.writing():
        taken = library.timelines.names()
        if name and as_saved(name, taken) in taken:
            raise AveError(f"There is a timeline “{name}” already. Import this one under another name, with --name.")
        versions = (title, *(f"{title[: MAX_NAME - 10]} ({number})" for number in range(2, len(taken) + 2)))
        timeline = Timeline(
            next(free for free in versions if as_saved(free, taken) not in taken), cut.rate, tuple(items)
        )
        change_timeline(library, None, timeline)
    return ConformResult(timeline, unmatched, inexact)


def _matcher(library: Library) -> Matcher:
    with library.reading():
        clips = locate(library, library.clips.ids())
        copies = library.clips.copies(clips)
    known = (
        (clip, {clip.path, next(files_of(clip.path)), *(copy.path for copy in copies.get(id_, ()))})
        for id_, clip in clips.items()
        if clip.has_picture
    )
    return Matcher(known, {ending: ending in STILL_ENDINGS for ending in FOOTAGE_ENDINGS})


def _read(path: Path, name: str | None, rate: Fraction | None, matcher: Matcher) -> Cut:
    ending = path.suffix.lower()
    if ending not in TIMELINE_ENDINGS:
        raise AveError("A timeline is read from an EDL (.edl), Final Cut Pro 7 XML (.xml) or OpenTimelineIO (.otio).")
    if ending == ".edl":
        events = EditList(StringIO(read_text(path, MAX_EDL_LINES), newline=None))
        return events.cut(rate or _rate_of(events, matcher))
    if ending == ".xml":
        cut = read_xmeml(path.read_bytes(), name)
    else:
        with needing_otio():
            cut = read_otio(read_text(path), name)
    if rate and rate != cut.rate:
        raise UsageError(f"It states its own rate, {rate_title(cut.rate)} fps. Leave --rate out.")
    return cut


def _rate_of(events: EditList, matcher: Matcher) -> Fraction:
    rates = sorted(matcher.rates(events.sources()))
    if len(rates) == 1:
        return rates[0]
    clips = (
        f"its clips run at {' and '.join(map(rate_title, rates))}" if rates else "none of its clips is in the library"
    )
    raise RateNeededError(f"An EDL doesn't state its frame rate, and {clips}. Give the rate with --rate.")
