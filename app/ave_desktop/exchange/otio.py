"""Writes OpenTimelineIO, in its core schemas alone."""

from fractions import Fraction
from math import ceil
from pathlib import Path

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from ave_desktop.core.clip import Clip, printable
from ave_desktop.core.sequence import PictureSequence
from ave_desktop.exchange.handoff import Blank, Documents, Event, Handoff, Part, clip_length
from ave_desktop.exchange.labels import description
from ave_desktop.exchange.text import legible


def write_otio(handoff: Handoff, out: Path) -> Documents:
    rate, title = handoff.rate, legible(handoff.title)
    timeline = schema.Timeline(title, global_start_time=RationalTime(0, float(rate)))
    picture = [
        _clip(item, rate, marked=True) if isinstance(item, Event) else _gap(item, rate) for item in handoff.track
    ]
    timeline.tracks.append(schema.Track("V1", picture, kind=schema.TrackKind.Video))
    if any(clip.audio_channels for clip in handoff.clips):
        sound = [
            _clip(item, rate, marked=False)
            if isinstance(item, Event) and item.clip.audio_channels
            else _gap(item, rate)
            for item in handoff.track
        ]
        timeline.tracks.append(schema.Track("A1", sound, kind=schema.TrackKind.Audio))
    return Documents({out: [core.serialize_json_to_string(timeline, indent=2)]})


def _range(start: int, length: int, rate: Fraction) -> TimeRange:
    return TimeRange(RationalTime(start, float(rate)), RationalTime(length, float(rate)))


def _gap(item: Event | Blank, rate: Fraction) -> schema.Gap:
    return schema.Gap(source_range=_range(0, item.length, rate))


def _clip(event: Event, timeline_rate: Fraction, *, marked: bool) -> schema.Clip:
    """It starts on a frame of its own, and lasts a whole number of the timeline's."""
    clip = event.clip
    rate, origin = (timeline_rate, 0) if clip.still else (clip.rate, clip.timecode_at(0).frame)
    whole = None if clip.still else _range(origin, clip_length(clip, rate), rate)
    media = _reference(clip)
    media.available_range, media.name = whole, legible(clip.name)
    used = TimeRange(
        RationalTime(origin + event.source_in(rate), float(rate)), RationalTime(event.length, float(timeline_rate))
    )
    made = schema.Clip(media.name, media, used)
    if marked:
        made.markers.extend(_marker(part, origin, rate) for part in event.parts)
    return made


def _reference(clip: Clip) -> core.MediaReference:
    if pictures := PictureSequence.named(clip.path):
        names = f"{_address(pictures.folder)}/", pictures.prefix, pictures.suffix
        return schema.ImageSequenceReference(*names, pictures.numbers[0], 1, float(clip.rate), pictures.digits)
    return schema.ExternalReference(_address(clip.path))


def _address(path: Path) -> str:
    """Resolve finds a plain path, and not a percent-encoded one. Only a name that isn't text needs that."""
    return str(path) if printable(path) == str(path) else path.as_uri()


def _marker(part: Part, origin: int, rate: Fraction) -> schema.Marker:
    shot = part.shot
    extent = _range(origin + ceil(part.excerpt.start * rate), part.excerpt.length(rate), rate)
    facts = {"shot": shot.id, "tags": {name: value for name, value in shot.tags.items() if value}}
    name, note = legible(description(shot)), legible(shot.note)
    return schema.Marker(name, extent, schema.MarkerColor.GREEN, {"ave-desktop": facts}, note)
