"""Shot logs, for people: a spreadsheet, and a page to print."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from pathlib import Path

from ave_desktop.core.words import counted, rate_title, running_time
from ave_desktop.exchange.handoff import Blank, Documents, Handoff, Part
from ave_desktop.exchange.labels import COLUMNS, columns, keywords
from ave_desktop.exchange.markup import element, leaf
from ave_desktop.exchange.text import csv_lines

Thumbnails = Callable[[int, int], bytes | None]
"""The JPEG of a clip, by its id, near a frame."""

_SOURCE = ("Shot", "Clip", "Path", "FPS", "Start Frame", "End Frame", "Source In", "Source Out", "Seconds")
_RECORD = ("Record In", "Record Out")
_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'"/>
<style>
@page { margin: 12mm }
body { font: 10pt/1.35 system-ui, sans-serif; color: #111; background: #fff; max-width: 70em; margin: 1em auto }
table { border-collapse: collapse; width: 100% }
tr { break-inside: avoid; border-bottom: 1px solid #bbb }
th, td { padding: 4pt 6pt; text-align: left; vertical-align: top }
td { white-space: pre-line; overflow-wrap: anywhere; min-width: 8em }
td.short { white-space: pre; font-variant-numeric: tabular-nums; min-width: 0 }
img { display: block; width: 36mm; height: 21mm; object-fit: contain; background: #000 }
</style>
"""


def _rows(handoff: Handoff) -> Iterator[tuple[Part | None, list[str]]]:
    """A row for each shot, and None for a gap, with its record in and out. A bin has no record times."""
    for item in handoff.track:
        spans = [(None, 0, item.length)] if isinstance(item, Blank) else [(p, p.start, p.end) for p in item.parts]
        for part, *edges in spans:
            yield part, [] if handoff.is_bin else [str(handoff.origin + (item.start + edge)) for edge in edges]


def _source_times(part: Part) -> list[str]:
    clip, shown = part.shot.clip, part.excerpt
    return ["" if clip.still else str(clip.timecode_at(frame)) for frame in (shown.start_frame, shown.end_frame)]


def write_csv(handoff: Handoff, out: Path) -> Documents:
    header = (*_SOURCE, *(() if handoff.is_bin else _RECORD), *COLUMNS)
    return Documents({out: csv_lines(header, (_cells(part, record) for part, record in _rows(handoff)))})


def _cells(part: Part | None, record: list[str]) -> list[object]:
    if part is None:
        return ["Gap", *[""] * (len(_SOURCE) - 1), *record, *[""] * len(COLUMNS)]
    shot, shown, clip = part.shot, part.excerpt, part.shot.clip
    frames = ["", 0, 1] if clip.still else [rate_title(clip.rate), shown.start_frame, shown.end_frame]
    seconds = round(float(shown.end - shown.start), 3)
    return [shot.id, clip.name, clip.path, *frames, *_source_times(part), seconds, *record, *columns(shot)]


def write_html(handoff: Handoff, out: Path, thumbnails: Thumbnails) -> Documents:
    return Documents({out: _page(handoff, thumbnails)})


def _page(handoff: Handoff, thumbnails: Thumbnails) -> Iterator[str]:
    """One file that needs no other, and is well-formed XML too."""
    shots = counted(sum(len(event.parts) for event in handoff.events), "shot")
    summary = f"{shots} from {counted(len(handoff.clips), 'clip')}, {running_time(handoff.length / handoff.rate)}"
    headings = ("#", "Picture", "Clip", "Source", *(() if handoff.is_bin else ["Record"]), "Length", "Tags", "Note")
    yield f"{_HEAD}{leaf('title', handoff.title)}</head>\n<body>\n{leaf('h1', handoff.title)}{leaf('p', summary)}"
    yield f"<table>\n{element('thead', element('tr', *(leaf('th', heading) for heading in headings)))}<tbody>\n"
    for number, (part, record) in enumerate(_rows(handoff), 1):
        placed = [_short("\n".join(record))] if record else []
        if part is None:
            yield element("tr", _short(number), leaf("td", "Gap", colspan=3), *placed, leaf("td", "", colspan=3))
            continue
        shot, shown = part.shot, part.excerpt
        frame = 0 if shot.clip.still else min(max(shot.poster_frame, shown.start_frame), shown.end_frame - 1)
        yield element(
            "tr",
            _short(number),
            f"<td>{_image(thumbnails(shot.clip.id, frame))}</td>",
            leaf("td", f"{shot.clip.name}\nShot {shot.id}", title=str(shot.clip.path)),
            _short("\n".join(_source_times(part))),
            *placed,
            _short(running_time(shown.end - shown.start)),
            leaf("td", ", ".join(keywords(shot))),
            leaf("td", shot.note),
        )
    yield "</tbody>\n</table>\n</body>\n</html>\n"


def _short(text: object) -> str:
    return leaf("td", text, **{"class": "short"})


def _image(jpeg: bytes | None) -> str:
    return element("img", src=f"data:image/jpeg;base64,{b64encode(jpeg).decode()}", alt="").strip() if jpeg else ""
