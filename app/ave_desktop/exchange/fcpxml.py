"""Writes FCPXML 1.10, for Final Cut Pro."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from pathlib import Path

from ave_desktop.core.clip import Clip
from ave_desktop.core.sequence import files_of
from ave_desktop.core.shot import Pick
from ave_desktop.exchange.handoff import Blank, Documents, Event, Handoff, clip_length
from ave_desktop.exchange.labels import keywords
from ave_desktop.exchange.markup import XML_DECLARATION, element, opening
from ave_desktop.exchange.text import one_line

_RATE_NAMES = {Fraction(whole): str(whole) for whole in (24, 25, 30, 48, 50, 60)} | {
    Fraction(whole * 1000, 1001): f"{whole / 1.001:.2f}" for whole in (24, 30, 48, 60)
}
_PROJECT_RATES = [rate for rate in _RATE_NAMES if round(rate) != 48]
_RATINGS = {Pick.SELECT: "favorite", Pick.REJECT: "reject"}


def write_final_cut(handoff: Handoff, out: Path) -> Documents:
    handoff, notes = handoff.at_one_of(_PROJECT_RATES)
    return Documents({out: _document(handoff)}, notes)


def _time(frames: int, rate: Fraction) -> str:
    """Over the rate's own numerator, as Final Cut writes it."""
    return f"{frames * rate.denominator}/{rate.numerator}s" if frames else "0s"


def _origin(clip: Clip) -> int:
    """Final Cut doesn't read the timecode in Sony's metadata track, and counts such a clip from zero."""
    return 0 if clip.timecode_in_rtmd else clip.timecode_at(0).frame


def _counting(drop: bool) -> str:
    return "DF" if drop else "NDF"


def _document(handoff: Handoff) -> Iterator[str]:
    yield f'{XML_DECLARATION}<!DOCTYPE fcpxml>\n<fcpxml version="1.10">\n<resources>\n'
    width, height = handoff.size
    yield element("format", id="r0", frameDuration=_time(1, handoff.rate), width=width, height=height)
    yield from (_format(clip) + _asset(clip) for clip in handoff.clips)
    title = one_line(handoff.title).replace("/", "-")  # It names a folder in Final Cut's library.
    yield f"</resources>\n<library>\n{opening('event', name=title)}\n"
    if handoff.is_bin:
        yield from (_browser_clip(events, handoff.rate) for events in handoff.by_clip.values())
    timing = {"duration": _time(handoff.length, handoff.rate), "tcFormat": _counting(handoff.origin.drop)}
    sequence = opening("sequence", format="r0", tcStart="0s", **timing, audioLayout="stereo", audioRate="48k")
    yield f"{opening('project', name=title)}\n{sequence}\n<spine>\n"
    yield from (_spine_item(item, handoff.rate) for item in handoff.track)
    yield "</spine>\n</sequence>\n</project>\n</event>\n</library>\n</fcpxml>\n"


def _format(clip: Clip) -> str:
    timing = {"name": "FFVideoFormatRateUndefined"} if clip.still else {"frameDuration": _time(1, clip.rate)}
    return element("format", id=f"f{clip.id}", **timing, width=clip.width, height=clip.height)


def _asset(clip: Clip) -> str:
    sound = {
        "hasAudio": 1,
        "audioSources": len(clip.audio_channels),
        "audioChannels": sum(clip.audio_channels),
        "audioRate": clip.sample_rate,
    }
    return element(
        "asset",
        element("media-rep", kind="original-media", src=next(files_of(clip.path)).as_uri()),
        id=f"r{clip.id}",
        name=clip.name,
        start=_time(_origin(clip), clip.rate),
        duration=_time(0 if clip.still else clip_length(clip, clip.rate), clip.rate),
        hasVideo=1,
        format=f"f{clip.id}",
        videoSources=1,
        **(sound if clip.audio_channels else {}),
    )


def _reference(clip: Clip) -> dict[str, object]:
    drop = clip.timecode_at(0).drop and not clip.timecode_in_rtmd
    return {"ref": f"r{clip.id}", "name": clip.name, "format": f"f{clip.id}", "tcFormat": _counting(drop)}


def _spine_item(event: Event | Blank, rate: Fraction) -> str:
    place = {"offset": _time(event.start, rate), "duration": _time(event.length, rate)}
    if isinstance(event, Blank):
        return element("gap", name="Gap", start="0s", **place)
    clip = event.clip
    if clip.still:
        return element("video", *_ranges(event, rate), ref=f"r{clip.id}", name=clip.name, start="0s", **place)
    # Left to itself, Final Cut would play a clip of a nearby rate frame for frame, and so at another speed.
    conform = element("conform-rate", scaleEnabled=0, srcFrameRate=_RATE_NAMES.get(clip.rate))
    start = _time(_origin(clip) + event.source_in(clip.rate), clip.rate)
    inner = ["" if clip.rate == rate else conform, *_ranges(event, clip.rate)]
    return element("asset-clip", *inner, **_reference(clip), start=start, **place)


def _browser_clip(events: Sequence[Event], project_rate: Fraction) -> str:
    """A whole clip, with a keyword range for each of its shots in the bin."""
    clip = events[0].clip
    rate, length = (project_rate, events[0].length) if clip.still else (clip.rate, clip_length(clip, clip.rate))
    ranges = (text for event in events for text in _ranges(event, rate))
    extent = {"start": _time(_origin(clip), rate), "duration": _time(length, rate)}
    return element("asset-clip", *ranges, **_reference(clip), **extent)


def _ranges(event: Event, rate: Fraction) -> Iterator[str]:
    """Keywords, ratings and notes, on the clip's own clock."""
    for shot, shown, *_ in event.parts:
        start = _time(_origin(event.clip) + ceil(shown.start * rate), rate)
        extent = {"start": start, "duration": _time(shown.length(rate), rate)}
        if words := keywords(shot):
            yield element("keyword", **extent, value=", ".join(map(one_line, words)), note=shot.note or None)
        if shot.pick:
            yield element("rating", **extent, value=_RATINGS[shot.pick])
        if shot.note:
            yield element("marker", start=start, duration=_time(1, rate), value=shot.note)
