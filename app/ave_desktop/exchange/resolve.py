"""Writes what DaVinci Resolve takes: a timeline, and beside it the keywords of each clip."""

from collections.abc import Sequence
from pathlib import Path

from ave_desktop.exchange.handoff import Documents, Event, Handoff
from ave_desktop.exchange.labels import keywords
from ave_desktop.exchange.text import csv_lines, one_line
from ave_desktop.exchange.xmeml import write_xmeml

_HEADER = ("File Name", "Clip Directory", "Start TC", "End TC", "Keywords", "Comments")


def write_resolve(handoff: Handoff, out: Path) -> Documents:
    timeline, table = write_xmeml(handoff, out, premiere=False), out.with_name(f"{out.stem}-metadata.csv")
    rows = map(_row, handoff.by_clip.values())
    note = f"Import the timeline first, then {table.name} as Media Pool metadata."
    return Documents({**timeline.files, table: csv_lines(_HEADER, rows, for_people=False)}, [*timeline.notes, note])


def _row(events: Sequence[Event]) -> list[object]:
    """Resolve's metadata is per clip, so it gathers that of all the shots that were used."""
    clip, shots = events[0].clip, [part.shot for event in events for part in event.parts]
    words = dict.fromkeys(one_line(word) for shot in shots for word in keywords(shot))
    notes = dict.fromkeys(one_line(shot.note) for shot in shots if shot.note)
    times = clip.timecode_at(0), clip.timecode_at(clip.frames)
    return [clip.name, clip.path.parent, *times, ",".join(words), " / ".join(notes)]
