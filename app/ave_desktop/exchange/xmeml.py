"""Writes Final Cut Pro 7 XML, which Premiere and Resolve import."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ave_desktop.core.clip import Clip
from ave_desktop.core.sequence import files_of
from ave_desktop.core.shot import Pick, Shot
from ave_desktop.core.timecode import Timecode
from ave_desktop.exchange.handoff import Documents, Event, Handoff, Part, clip_length
from ave_desktop.exchange.labels import description, subclip_name
from ave_desktop.exchange.markup import XML_DECLARATION, element, leaf, leaves, opening

TICKS = 254_016_000_000
"""In a second. Premiere states source times in these as well, which is finer than any frame."""

_RATES = [*map(Fraction, range(1, 241)), *(Fraction(whole * 1000, 1001) for whole in (24, 30, 48, 60, 120, 240))]
_STILL_SECONDS = 12 * 3600
"""How long a still claims to be, so that it can be held for any time."""


class _Lane(NamedTuple):
    """An audio track of the sequence: one side of a stereo pair, or mono."""

    stereo: bool
    number: int
    """Among those of its kind, from 0."""


def write_premiere(handoff: Handoff, out: Path) -> Documents:
    return write_xmeml(handoff, out, premiere=True)


def write_xmeml(handoff: Handoff, out: Path, *, premiere: bool) -> Documents:
    handoff, notes = handoff.at_one_of(_RATES)
    return Documents({out: _Writer(handoff, premiere).document()}, notes)


def _lanes(clip: Clip) -> list[_Lane]:
    """Where each channel of the clip goes."""
    kinds = [count == 2 for count in clip.audio_channels for _ in range(count)]
    return [_Lane(stereo, kinds[:channel].count(stereo)) for channel, stereo in enumerate(kinds)]


def _file_rate(clip: Clip) -> Fraction:
    return clip.rate if clip.rate.denominator == 1001 else Fraction(max(round(clip.rate), 1))


def _rate(rate: Fraction) -> str:
    return element("rate", leaves(timebase=round(rate), ntsc="TRUE" if rate.denominator == 1001 else "FALSE"))


def _timecode(timecode: Timecode, rate: Fraction) -> str:
    shown = leaves(string=str(timecode), frame=timecode.frame, displayformat="DF" if timecode.drop else "NDF")
    return element("timecode", _rate(rate), shown)


def _duration(clip: Clip, rate: Fraction) -> int:
    return round(_STILL_SECONDS * rate) if clip.still else clip_length(clip, rate)


def _marker(part: Part, origin: int) -> str:
    times = leaf("in", origin + part.start) + leaf("out", origin + part.end)
    return element("marker", leaves(name=description(part.shot), comment=part.shot.note), times)


def _logging(shot: Shot) -> str:
    scene, setup = (group.title if group else "" for group in (shot.scene, shot.setup))
    notes = leaves(description=description(shot), scene=scene, shottake=setup, lognote=shot.note)
    return element("logginginfo", notes, leaf("good", "TRUE" if shot.pick is Pick.SELECT else "FALSE"))


def _source_track(channel: int) -> str:
    return element("sourcetrack", leaves(mediatype="audio", trackindex=channel))


def _streams(clip: Clip) -> Iterator[str]:
    """Each of a file's sound streams apart, or Premiere takes its mono streams for the channels of one."""
    form = element("samplecharacteristics", leaves(depth=16, samplerate=clip.sample_rate or 48000))
    for count, last in zip(clip.audio_channels, accumulate(clip.audio_channels), strict=True):
        channels = (element("audiochannel", leaf("sourcechannel", n + 1)) for n in range(last - count, last))
        yield element("audio", form, leaf("channelcount", count), *channels)


class _Writer:
    """A clip item counts at the sequence's rate and says so, because readers differ on which of the two they go by."""

    def __init__(self, handoff: Handoff, premiere: bool) -> None:
        self._handoff, self._premiere, self._rate = handoff, premiere, _rate(handoff.rate)
        self._described: set[int] = set()
        lanes = {lane for clip in handoff.clips for lane in _lanes(clip)}
        self._tracks: dict[_Lane, list[tuple[Event, int]]] = {
            lane: [] for lane in sorted(lanes, key=lambda lane: (not lane.stereo, lane.number))
        }
        self._links: dict[int, list[tuple[int, int]]] = {}
        numbers = {lane: number for number, lane in enumerate(self._tracks, 1)}
        for place, event in enumerate(handoff.events, 1):
            self._links[event.start] = [(1, place)]
            for channel, lane in enumerate(_lanes(event.clip), 1):
                self._tracks[lane].append((event, channel))
                self._links[event.start].append((numbers[lane], len(self._tracks[lane])))

    def document(self) -> Iterator[str]:
        yield f'{XML_DECLARATION}<!DOCTYPE xmeml>\n<xmeml version="4">\n'
        if self._handoff.is_bin and self._premiere:
            yield f"<bin>\n{leaf('name', self._handoff.title)}<children>\n"
            yield from self._sequence()
            yield from (self._subclip(event) for event in self._handoff.events)
            yield "</children>\n</bin>\n"
        else:
            yield from self._sequence()
        yield "</xmeml>\n"

    def _sequence(self) -> Iterator[str]:
        handoff = self._handoff
        yield '<sequence id="sequence-1" explodedTracks="true">\n' + leaves(name=handoff.title, duration=handoff.length)
        yield self._rate + _timecode(handoff.origin, handoff.rate)
        width, height = handoff.size
        picture = leaves(width=width, height=height, pixelaspectratio="square", fielddominance="none")
        yield f"<media>\n<video>\n{element('format', element('samplecharacteristics', self._rate, picture))}<track>\n"
        yield from (self._item(event, 0, self._picture_extras(event)) for event in handoff.events)
        sound = element("format", element("samplecharacteristics", leaves(depth=16, samplerate=48000)))
        yield f"</track>\n</video>\n<audio>\n{leaf('numOutputChannels', 2)}{sound}"
        for lane, held in self._tracks.items():
            kind, side, sides = ("Stereo", lane.number % 2, 2) if lane.stereo else ("Mono", 0, 1)
            yield opening(
                "track", currentExplodedTrackIndex=side, totalExplodedTrackCount=sides, premiereTrackType=kind
            )
            yield from (self._item(event, channel, _source_track(channel), kind.lower()) for event, channel in held)
            yield f"{leaf('outputchannelindex', side + 1) if lane.stereo else ''}</track>\n"
        yield "</audio>\n</media>\n"
        if not self._premiere:
            yield from (_marker(part, event.start) for event in handoff.events for part in event.parts)
        yield "</sequence>\n"

    def _item(self, event: Event, channel: int, extras: str, kind: str | None = None) -> str:
        """Channel 0 is the picture."""
        rate, clip = self._handoff.rate, event.clip
        source_in = event.source_in(rate)
        times = {"start": event.start, "end": event.end, "in": source_in, "out": source_in + event.length}
        if self._premiere and not clip.still and clip.rate != rate:
            start = event.excerpt.start
            times |= {"pproTicksIn": round(start * TICKS), "pproTicksOut": round((start + event.length / rate) * TICKS)}
        links = (
            element(
                "link",
                leaves(linkclipref=f"item-{event.start}-{other}", mediatype="audio" if other else "video"),
                leaves(trackindex=track, clipindex=place),
                leaf("groupindex", 1) if other else "",
            )
            for other, (track, place) in enumerate(self._links[event.start] if clip.audio_channels else ())
        )
        return element(
            "clipitem",
            leaves(masterclipid=f"master-{clip.id}", name=clip.name, enabled="TRUE", duration=_duration(clip, rate)),
            self._rate,
            leaves(**times),
            self._file(clip),
            extras,
            *links,
            id=f"item-{event.start}-{channel}",
            premiereChannelType=kind,
        )

    def _picture_extras(self, event: Event) -> str:
        clip, (width, height) = event.clip, self._handoff.size
        extras = [_marker(part, event.source_in(self._handoff.rate)) for part in event.parts]
        extras += [_logging(part.shot) for part in event.parts[:1]]
        scale = min(width / clip.width, height / clip.height)
        if self._premiere and abs(scale - 1) > 0.01:  # Resolve fits a clip to the frame by itself.
            setting = element("parameter", leaves(parameterid="scale", name="Scale", value=f"{scale * 100:.4f}"))
            kind = leaves(effectid="basic", effectcategory="motion", effecttype="motion", mediatype="video")
            extras.append(element("filter", element("effect", leaf("name", "Basic Motion"), kind, setting)))
        return "".join(extras)

    def _file(self, clip: Clip) -> str:
        """In full the first time, and by its id from then on."""
        if clip.id in self._described:
            return element("file", id=f"file-{clip.id}")
        self._described.add(clip.id)
        rate = self._handoff.rate if clip.still else _file_rate(clip)
        # Premiere names a picture sequence by its first file, and Resolve by its range.
        url = (
            (next(files_of(clip.path)) if self._premiere else clip.path)
            .as_uri()
            .replace("file:///", "file://localhost/", 1)
        )
        picture = element("samplecharacteristics", _rate(rate), leaves(width=clip.width, height=clip.height))
        return element(
            "file",
            leaves(name=clip.name, pathurl=url),
            _rate(rate),
            "" if clip.still else leaf("duration", _duration(clip, rate)) + _timecode(clip.timecode_at(0), rate),
            element("media", element("video", picture), *_streams(clip)),
            id=f"file-{clip.id}",
        )

    def _subclip(self, event: Event) -> str:
        """One shot of a bin. Its offsets are the frames that it leaves out at each end of its file."""
        clip, shot = event.clip, event.parts[0].shot
        rate = self._handoff.rate if clip.still else _file_rate(clip)
        start, length, master = event.source_in(rate), event.excerpt.length(rate), f"shot-{event.start}"
        offsets = leaves(startoffset=start, endoffset=max(_duration(clip, rate) - start - length, 0))
        common = leaves(masterclipid=master, name=subclip_name(shot), duration=length) + _rate(rate)
        limits = "" if clip.still else element("subclipinfo", offsets)
        video, *audio = (
            element("track", element("clipitem", common, self._file(clip), limits, source, id=f"{master}-{channel}"))
            for channel, source in enumerate(["", *map(_source_track, range(1, sum(clip.audio_channels) + 1))])
        )
        media = element("media", element("video", video), element("audio", *audio) if audio else "")
        return element("clip", common, leaf("ismasterclip", "TRUE"), limits, media, _logging(shot), id=master)
