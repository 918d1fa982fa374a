"""Writes a CMX 3600 edit decision list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError
from ave_desktop.core.timecode import Timecode
from ave_desktop.core.words import rate_title
from ave_desktop.exchange.handoff import Blank, Documents, Event, Handoff
from ave_desktop.exchange.labels import description
from ave_desktop.exchange.text import one_line

MAX_EVENTS = 999
MAX_RATE = 60
GENERATED_REELS = ("BL", "BLK", "BLACK", "BARS")
NO_REEL = "AX"
_REEL_LENGTH = 8
_WAY_OUT = "Export it for Premiere, Resolve or Final Cut, or as OTIO"


def write_edl(handoff: Handoff, out: Path) -> Documents:
    _check(handoff)
    names = Counter(clip.name for clip in handoff.clips)
    twins = ", ".join(name for name, count in names.items() if count > 1)
    notes = [f"An EDL doesn't state its rate: open it at {rate_title(handoff.rate)} fps."]
    if twins:
        notes.append(f"It names no folders, so check the links of clips that share a name: {twins}.")
    if any(sum(clip.audio_channels) > 4 for clip in handoff.clips):
        notes.append("It holds only the first four channels of sound.")
    return Documents({out: (f"{line}\r\n" for line in _lines(handoff))}, notes)


def _check(handoff: Handoff) -> None:
    rate = rate_title(handoff.rate)
    if other := next((clip for clip in handoff.moving if clip.rate != handoff.rate), None):
        raise AveError(
            f"An EDL holds one frame rate. “{handoff.title}” runs at {rate} fps and {other.name} at "
            f"{rate_title(other.rate)}. {_WAY_OUT}, which keep mixed rates."
        )
    if len(handoff.track) > MAX_EVENTS:
        raise AveError(
            f"An EDL holds {MAX_EVENTS} events, and “{handoff.title}” has {len(handoff.track):,}. "
            f"{_WAY_OUT}, or in parts."
        )
    if handoff.rate > MAX_RATE:
        raise AveError(f"An EDL's timecode counts up to {MAX_RATE} fps, not {rate}. {_WAY_OUT}.")
    end = handoff.origin + handoff.length
    if Timecode.parse(str(end), handoff.rate) != end:
        raise AveError(f"An EDL's timecode ends at 24 hours, and “{handoff.title}” is longer. {_WAY_OUT}.")


def reel_of(name: str) -> str:
    """What is left of a name in an EDL's reel column."""
    plain = unicodedata.normalize("NFKD", name).upper()
    return re.sub(r"[^A-Z0-9_]", "", plain)[:_REEL_LENGTH]


def _reels(clips: Sequence[Clip]) -> dict[int, str]:
    """Clips whose names would give the same reel are all numbered, so that none passes for another."""
    wanted = {clip.id: reel_of(clip.path.stem) for clip in clips}
    uses = Counter([*wanted.values(), *GENERATED_REELS, NO_REEL, ""])
    serial, reels = 0, {}
    for clip_id, reel in wanted.items():
        numbered = uses[reel] > 1
        while numbered and reel in uses:
            serial += 1
            reel = f"{wanted[clip_id] or 'REEL'}"[: _REEL_LENGTH - len(f"_{serial}")] + f"_{serial}"
        reels[clip_id] = reel
    return reels


def _lines(handoff: Handoff) -> Iterator[str]:
    reels, drop = _reels(handoff.clips), handoff.origin.drop
    yield f"TITLE: {one_line(handoff.title)}"
    yield _counting(drop)
    for number, event in enumerate(handoff.track, 1):
        yield ""
        source = Timecode(0, handoff.rate, drop)
        if isinstance(event, Event) and not event.clip.still:
            source = event.clip.timecode_at(0) + event.source_in(handoff.rate)
        if source.drop != drop:
            yield _counting(drop := source.drop)
        yield from _event(number, event, source, handoff.origin + event.start, reels)


def _counting(drop: bool) -> str:
    return f"FCM: {'DROP' if drop else 'NON-DROP'} FRAME"


def _event(
    number: int, event: Event | Blank, source: Timecode, record: Timecode, reels: Mapping[int, str]
) -> Iterator[str]:
    reel, channels = (reels[event.clip.id], sum(event.clip.audio_channels)) if isinstance(event, Event) else ("BL", 0)
    tracks = ("V", "B", "AA/V")[min(channels, 2)]
    yield f"{number:03}  {reel:8} {tracks:5} C        {source} {source + event.length} {record} {record + event.length}"
    if channels > 2:
        yield "AUD  3    4" if channels > 3 else "AUD  3"
    if isinstance(event, Event):
        yield f"* FROM CLIP NAME: {one_line(event.clip.name)}"
        for part in event.parts:
            yield f"* LOC: {record + part.start} WHITE   {one_line(description(part.shot))}"
            if part.shot.note:
                yield f"* COMMENT: {one_line(part.shot.note)}"
