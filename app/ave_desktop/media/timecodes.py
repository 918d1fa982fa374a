"""Finds the timecode of a file's first frame, wherever its camera or recorder has put it."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, NamedTuple

import av
from av.container import InputContainer
from av.sidedata.sidedata import Type

from ave_desktop.core.sequence import PictureSequence
from ave_desktop.core.timecode import Timecode, can_drop
from ave_desktop.media.container import exact, is_quicktime, open_footage, packets_of

_TO_DESCRIPTION = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd")
_MXF_BASE = re.compile(rb"\x0d\x01\x01\x01\x01\x01\x14\x00.{0,120}?\x15\x02\x00\x02(..)", re.DOTALL)
"""The end of a timecode component's key, and then its frames a second."""
_MXF_HEADER_BYTES = 1 << 20
_AVCHD_TIMECODE = re.compile(rb"MDPM.(?:.{5})*?\x13(.{4})", re.DOTALL)
_DV_TIMECODE = slice(86, 91)
"""The first subcode pack of a frame."""
_PACK_ID = 0x13


class StatedTimecode(NamedTuple):
    text: str
    counted_at: Fraction | None = None
    """Its own rate, where the file states one."""
    in_rtmd: bool = False

    def at(self, rate: Fraction) -> Timecode | None:
        """None if it is no timecode at that rate."""
        with suppress(ValueError):
            return Timecode.parse(self.text, self.counted_at or rate).at(rate)
        return None


def stated_timecodes(
    path: Path, container: InputContainer, frame: av.VideoFrame, rate: Fraction
) -> list[StatedTimecode]:
    """The most trusted first: the container's, then those in the picture's own stream."""
    found, has_rtmd, counted_at = list[StatedTimecode](), False, None
    if is_quicktime(container):
        with path.open("rb") as file:
            descriptions = list(_descriptions(file, 0, path.stat().st_size, _TO_DESCRIPTION))
        kinds = [description[4:8] for description in descriptions]
        if b"tmcd" in kinds:
            found += _track_timecode(path, kinds.index(b"tmcd"), descriptions[kinds.index(b"tmcd")])
        has_rtmd = b"rtmd" in kinds
    elif container.format.name == "mxf":
        with path.open("rb") as file:
            base = _MXF_BASE.search(file.read(_MXF_HEADER_BYTES))
        counted_at = _counting_rate(int.from_bytes(base[1])) if base else None
    for metadata in (container.streams.video[0].metadata, container.metadata, *(s.metadata for s in container.streams)):
        tags = (text for key, text in metadata.items() if key.lower() == "timecode")
        found += [StatedTimecode(text, counted_at, has_rtmd) for text in tags]
    # Encoders write zero here when they have no timecode.
    found += [stated for stated in _in_picture(path, container, frame, rate) if stated.text.strip("0:;.")]
    if sequence := PictureSequence.named(path):  # As NLEs do.
        found.append(StatedTimecode(str(Timecode(sequence.numbers[0], rate))))
    return found


def _counting_rate(per_second: int) -> Fraction | None:
    """Only the labels matter, and with this rate they may drop frames wherever SMPTE allows it."""
    return (
        None if per_second < 1 else Fraction(per_second * 1000, 1001) if per_second % 30 == 0 else Fraction(per_second)
    )


def _descriptions(file: BinaryIO, start: int, end: int, boxes: tuple[bytes, ...]) -> Iterator[bytes]:
    """The start of each QuickTime track's first sample description, which PyAV doesn't give for tracks of data."""
    while start + 8 <= end:
        file.seek(start)
        size, name, large = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        size, header = (large, 16) if size == 1 else (size or end - start, 8)
        if size < header:
            return
        if name == boxes[0] and boxes[1:]:
            yield from _descriptions(file, start + header, min(start + size, end), boxes[1:])
        elif name == boxes[0]:
            yield file.read(33).ljust(33, b"\0")
        start += size


def _track_timecode(path: Path, track: int, description: bytes) -> Iterator[StatedTimecode]:
    """FFmpeg's text for it doesn't tell its rate, and is missing if it has a flag that doesn't fit."""
    flags, scale, duration, per_second = struct.unpack_from(">IIIB", description, 20)
    if per_second in (0, scale // max(duration, 1)):  # GoPro rounds 29.97 down here, and counts to 30 all the same.
        per_second = round(scale / max(duration, 1))
    rate = _counting_rate(per_second)
    with open_footage(path, probed=True) as container:
        streams = [stream for stream in container.streams.data if stream.index == track]
        for stream in container.streams:
            stream.discard = stream.discard if stream in streams else av.stream.Discard.all
        first = next(packets_of(container, streams, []), None) if streams else None
        if rate and first and first.size >= 4:
            trimmed = max(-(first.pts or 0), 0) * exact(first.time_base) * rate  # By an edit list.
            frame = int.from_bytes(bytes(first)[:4], signed=True) + round(trimmed)
            yield StatedTimecode(str(Timecode(frame, rate, bool(flags & 1) and can_drop(rate))), rate)


def _in_picture(
    path: Path, container: InputContainer, frame: av.VideoFrame, rate: Fraction
) -> Iterator[StatedTimecode]:
    codec = container.streams.video[0].name
    if codec == "h264" and (avchd := _AVCHD_TIMECODE.search(bytes(frame.side_data.get(Type.SEI_UNREGISTERED) or b""))):
        yield _smpte(avchd[1], rate)
    if codec == "dvvideo":
        with open_footage(path, probed=True) as again:
            pack = bytes(next(packets_of(again, again.streams.video[:1], [])))[_DV_TIMECODE]
        if pack and pack[0] == _PACK_ID:
            yield _smpte(pack[1:], rate)
    if text := frame.metadata.get("timecode"):
        yield StatedTimecode(text)


def _smpte(packed: bytes, rate: Fraction) -> StatedTimecode:
    """Frames, seconds, minutes and hours in BCD, with flags in the spare bits. It counts up to 30 a second."""
    frames, seconds, minutes, hours = (
        f"{byte & mask:02x}" for byte, mask in zip(packed, b"\x3f\x7f\x7f\x3f", strict=True)
    )
    text = f"{hours}:{minutes}:{seconds}{';' if packed[0] & 0x40 else ':'}{frames}"
    return StatedTimecode(text, rate / 2 if rate > 30 else rate)
