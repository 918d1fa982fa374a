"""The facts of a file that its headers and its first frame give."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from math import ceil, floor
from pathlib import Path
from typing import Any

import numpy as np
from av.container import InputContainer

from ave_desktop.core.clip import Clip, Status
from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.core.timecode import Timecode
from ave_desktop.media.container import exact, open_footage, picture_stream, picture_streams
from ave_desktop.media.decoding import next_frame, packets_of
from ave_desktop.media.pictures import displayed_size, orientation

STILL_RATE = Fraction(25)


@dataclass(frozen=True)
class Probe:
    path: Path
    width: int
    height: int
    claimed_rate: Fraction | None
    claimed_seconds: float
    """Good for a progress bar and nothing else."""
    timecode: str | None
    facts: Mapping[str, Any]
    frame_bytes: int
    """Of one decoded frame."""

    def clip(self, index: FrameIndex, damage: str | None = None) -> Clip:
        """The clip, once its frames are known."""
        still = len(index) == 1
        rate = STILL_RATE if still else index.rate(self.claimed_rate)
        timecode = None
        with suppress(ValueError):
            timecode = str(Timecode.parse(self.timecode or "", rate))
        return Clip(
            path=self.path,
            width=self.width,
            height=self.height,
            rate=rate,
            frames=len(index),
            packed_index=index.pack(),
            still=still,
            variable_rate=not index.keeps(rate),
            timecode=timecode,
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
        packets = packets_of(container, tracks[0], [])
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
        stream = picture_stream(container)
        frame, aspect = next_frame(container, stream), exact(stream.sample_aspect_ratio, 1)
        turns, _ = orientation(frame)
        width, height = displayed_size(frame, aspect, turns)
        tags: dict[str, str] = {}
        for source in (frame, stream, container):
            with suppress(UnicodeDecodeError):  # Old EXIF has text in any encoding, and none of it is essential.
                tags |= {key.lower(): text for key, text in source.metadata.items()}
        timecode, in_rtmd = _timecode(container, stream.metadata)
        facts = {
            "timecode_in_rtmd": in_rtmd,
            "recorded": _recorded(tags),
            "camera": next((tags[key].strip() for key in _CAMERA_TAGS if tags.get(key, "").strip()), None),
            "codec": stream.cctx.codec.canonical_name,
            "pixel_aspect": aspect,
            "rotation": turns * 90,
            "interlaced": bool(frame.interlaced_frame),
            **_sound_facts(container),
        }
        rate = exact(stream.guessed_rate) or None
        frame_bytes = sum(plane.buffer_size for plane in frame.planes)
        return Probe(path, width, height, rate, (container.duration or 0) / 1e6, timecode, facts, frame_bytes)


_CAMERA_TAGS = ("com.apple.quicktime.model", "com.android.model", "model", "product_name")
_TIME_TAGS = ("com.apple.quicktime.creationdate", "creation_time", "modification_date", "exififd/datetimeoriginal")


def _timecode(container: InputContainer, own: Mapping[str, str]) -> tuple[str | None, bool]:
    if timecode := own.get("timecode") or container.metadata.get("timecode") or container.metadata.get("TIMECODE"):
        return timecode, False
    for track in container.streams:
        if timecode := track.metadata.get("timecode"):
            return timecode, "timed metadata" in track.metadata.get("handler_name", "").lower()
    return None, False


def _recorded(tags: Mapping[str, str]) -> float | None:
    for text in filter(None, map(tags.get, _TIME_TAGS)):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text.replace(":", "-", 2) if text[4:5] == ":" else text)
            if moment.year > 1980:  # Earlier, the camera's clock was never set.
                return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
