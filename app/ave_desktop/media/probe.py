"""The facts of a file that its headers and its first frame give."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from math import ceil, floor
from pathlib import Path
from typing import Any

import numpy as np
from av.container import InputContainer

from ave_desktop.core.clip import Clip, Status, printable
from ave_desktop.core.frame_index import LONGEST_TAIL, FrameIndex
from ave_desktop.media.container import exact, open_footage, packets_of, picture_streams
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.pictures import displayed_size, orientation
from ave_desktop.media.timecodes import StatedTimecode, stated_timecodes

STILL_RATE = Fraction(25)


@dataclass(frozen=True)
class Probe:
    path: Path
    width: int
    height: int
    claimed_rate: Fraction | None
    claimed_seconds: float
    """Good for a progress bar and nothing else."""
    timecodes: Sequence[StatedTimecode]
    facts: Mapping[str, Any]
    frame_bytes: int
    """Of one decoded frame."""
    sound_end: Fraction | None = None
    """On the file's own clock. Only reading the file through tells it."""

    def clip(self, index: FrameIndex, damage: str | None = None) -> Clip:
        """The clip, once its frames are known. As in a player, the last one stays until the sound has ended."""
        sound_end = self.sound_end or index.end
        held = not damage and sound_end - index.end > LONGEST_TAIL
        still = len(index) == 1 and not held
        rate = STILL_RATE if len(index) == 1 else index.rate(self.claimed_rate)
        if held:
            index = index.ending_at(sound_end)
        stated = next((stated for stated in self.timecodes if stated.at(rate)), None)
        return Clip(
            path=self.path,
            width=self.width,
            height=self.height,
            rate=rate,
            frames=len(index),
            packed_index=index.pack(),
            still=still,
            variable_rate=not still and not index.keeps(rate),
            timecode=str(stated.at(rate)) if stated else None,
            timecode_in_rtmd=bool(stated and stated.in_rtmd),
            status=Status.DAMAGED if damage else Status.READY,
            reason=damage,
            **self.facts,
        )


def probe_sound(path: Path) -> Clip | None:
    """The clip, if the file has sound and no picture, as when a camera recorded a wild track or lost its video."""
    with open_footage(path) as container:
        tracks = [track for track in container.streams.audio if track.cctx]
        if picture_streams(container) or not tracks:
            return None
        packets = packets_of(container, tracks[:1], [])
        tick = exact(tracks[0].time_base)
        times = [(packet.pts * tick, (packet.duration or 0) * tick) for packet in packets if packet.pts is not None]
        facts = _sound_facts(container)
    if not times:
        return None
    first = max(floor(times[0][0] * STILL_RATE), 0)
    stamps = np.arange(first, max(ceil(sum(times[-1]) * STILL_RATE), first + 1) + 1)
    index = FrameIndex(1 / STILL_RATE, stamps, np.zeros(1, np.int64))
    return Clip(path=path, width=0, height=0, rate=STILL_RATE, frames=len(index), packed_index=index.pack(), **facts)


def _sound_facts(container: InputContainer) -> dict[str, Any]:
    tracks = [track.cctx for track in container.streams.audio if track.cctx]
    return {
        "audio_channels": tuple(track.layout.nb_channels for track in tracks),
        "sample_rate": tracks[0].sample_rate if tracks else None,
    }


def probe(path: Path) -> Probe:
    with open_footage(path) as container:
        decoder = Decoder(container)
        stream, frame = decoder.stream, decoder.next_frame()
        aspect, (turns, _) = decoder.pixel_aspect(frame), orientation(frame)
        width, height = displayed_size(frame, aspect, turns)
        tags = {
            key.lower(): printable(text) for own in (frame, stream, container) for key, text in own.metadata.items()
        }
        facts = {
            "recorded": _recorded(tags),
            "camera": next((tags[key].strip() for key in _CAMERA_TAGS if tags.get(key, "").strip()), None),
            "codec": stream.cctx.codec.canonical_name,
            "pixel_aspect": aspect,
            "rotation": turns * 90,
            "interlaced": bool(frame.interlaced_frame),
            **_sound_facts(container),
        }
        rate, frame_bytes = exact(stream.guessed_rate) or None, sum(plane.buffer_size for plane in frame.planes)
        timecodes = stated_timecodes(path, container, frame, rate or STILL_RATE)
        return Probe(path, width, height, rate, (container.duration or 0) / 1e6, timecodes, facts, frame_bytes)


_CAMERA_TAGS = ("com.apple.quicktime.model", "com.android.model", "model", "product_name")
_TIME_TAGS = ("com.apple.quicktime.creationdate", "creation_time", "modification_date", "exififd/datetimeoriginal")


def _recorded(tags: Mapping[str, str]) -> float | None:
    for text in filter(None, map(tags.get, _TIME_TAGS)):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text.replace(":", "-", 2) if text[4:5] == ":" else text)
            if moment.year > 1980:  # Earlier, the camera's clock was never set.
                return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
