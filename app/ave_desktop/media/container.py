"""Opens footage for reading, and says in an editor's words why it won't open."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.stream import Disposition

from ave_desktop.core.errors import DamagedError, UnsupportedError
from ave_desktop.core.frame_index import STANDARD_RATES
from ave_desktop.core.sequence import PictureSequence
from ave_desktop.media.formats import DEMUXERS, RAW_REASONS, STILL_ENDINGS, require_length, require_size
from ave_desktop.media.heif import as_tiff, is_heif

SEQUENCE_RATE = Fraction(24)
"""Of numbered pictures that state none."""
_OPTIONS = {"protocol_whitelist": "file", "format_whitelist": DEMUXERS, "pattern_type": "none"}
_QUICKTIME_ENDINGS = {".mov", ".mp4", ".m4v", ".lrv", ".lrf", ".insv"}
_TRUST_THE_HEADER = {"codec_whitelist": "none", "probesize": "32"}
"""Otherwise FFmpeg decodes a frame on opening, which in HD takes a hundred times as long as reading the header."""

# Which demuxer a file gets isn't known beforehand, and only that of still pictures has `pattern_type`.
warnings.filterwarnings("ignore", "The demuxer did not use these options")


def exact(rational: av.AVRational, default: Fraction | int = 0) -> Fraction:
    """FFmpeg gives 0/1 or 0/0 for a rate, a time base or an aspect that it doesn't know."""
    return Fraction(rational.num, rational.den) if rational else Fraction(default)


@contextmanager
def explained() -> Iterator[None]:
    """Turns the errors of FFmpeg and of the drive into DamagedError."""
    try:
        yield
    except OSError as error:
        raise DamagedError(f"The file can't be read: {error.strerror}.") from error
    except av.FFmpegError as error:
        raise DamagedError(
            "The file is incomplete or corrupt, as when a recording or a copy is cut short. "
            "Copy it from the card again, or try the camera's repair function."
        ) from error


def open_footage(path: Path, *, probed: bool = False, hardware: str | None = None) -> InputContainer:
    """`probed` is for callers who want packets and frames alone, since they know the file's facts already.

    `hardware` names a GPU's decoder. It leaves the formats that it lacks to the CPU.
    """
    if reason := RAW_REASONS.get(path.suffix.lower()):
        raise UnsupportedError(reason)
    with explained():
        if sequence := PictureSequence.named(path):
            return _open_sequence(sequence)
        if not path.stat().st_size:
            raise DamagedError("The file is empty.")
        if is_heif(path):
            return av.open(as_tiff(path), "r", "tiff_pipe")
        if probed and path.suffix.lower() in _QUICKTIME_ENDINGS | STILL_ENDINGS:
            container = open_file(path, _TRUST_THE_HEADER, hardware)
            if is_quicktime(container) or is_picture_file(container):
                return container
            container.close()
        return open_file(path, {}, hardware)


def open_file(path: Path, options: dict[str, str], hardware: str | None = None) -> InputContainer:
    """As FFmpeg reads it."""
    accelerator = HWAccel(hardware) if hardware else None
    return av.open(f"file:{path}", "r", container_options=_OPTIONS | options, hwaccel=accelerator)


def _open_sequence(sequence: PictureSequence) -> InputContainer:
    stem, first = str(sequence.folder / f"{sequence.prefix}#")[:-1].replace("%", "%%"), sequence.file(0)
    rate = _stated_rate(first, first.stat().st_ctime_ns) or SEQUENCE_RATE
    options = {"pattern_type": "sequence", "start_number": str(sequence.numbers[0]), "framerate": str(rate)}
    return av.open(
        f"file:{stem}%0{sequence.digits}d{sequence.suffix}", "r", "image2", container_options=_OPTIONS | options
    )


@lru_cache(maxsize=16)
def _stated_rate(picture: Path, _changed: int) -> Fraction | None:
    """DPX and EXR can hold a rate. A decoder that is fed by a container reports the container's instead."""
    if (codec := picture.suffix.lower()[1:]) not in ("dpx", "exr"):
        return None
    decoder = av.CodecContext.create(codec, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    decoder.decode(av.Packet(picture.read_bytes()))
    return next((rate for rate in STANDARD_RATES if abs(exact(decoder.framerate) / rate - 1) < 0.0004), None)


def is_picture_file(container: InputContainer) -> bool:
    """Or a sequence of them."""
    return container.format.name.endswith(("image2", "_pipe"))


def is_quicktime(container: InputContainer) -> bool:
    """Or MP4. Only these have a header that tells all about their streams, and lists every frame."""
    return "mov" in container.format.name


def picture_streams(container: InputContainer) -> list[av.VideoStream]:
    """Cover art is not one."""
    return [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]


def picture_stream(container: InputContainer) -> av.VideoStream:
    """The main picture, not a thumbnail."""
    streams = picture_streams(container)
    if not streams:
        raise DamagedError("The file has neither picture nor sound.")
    stream = max(streams, key=lambda s: s.cctx.width * s.cctx.height if s.cctx else -1)
    if stream.cctx is None or stream.cctx.name == "prores_raw":
        raise UnsupportedError(
            "The picture is camera RAW or another format that can't be decoded here. "
            "Make ProRes or H.264 copies with the camera maker's software, and import those."
        )
    require_size(stream.cctx.width, stream.cctx.height)
    require_length(len(stream.index_entries))
    return stream


def packets_of(
    container: InputContainer, streams: Sequence[av.stream.Stream], errors: list[av.FFmpegError]
) -> Iterator[av.Packet]:
    """As far as the file can be read, and last an empty packet, which drains a decoder."""
    try:
        yield from container.demux(*streams)
    except av.FFmpegError as error:
        errors.append(error)
        for stream in streams:
            last: av.Packet = av.Packet()
            last.stream = stream
            yield last
