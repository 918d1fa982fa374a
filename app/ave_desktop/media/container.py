"""Opens footage for reading, and says in an editor's words why it won't open."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.stream import Disposition

from ave_desktop.core.errors import DamagedError, UnsupportedError
from ave_desktop.media.formats import DEMUXERS, RAW_REASONS, STILL_ENDINGS

MAX_PIXELS = 200_000_000
_BLOCKS_VANISH = 800
"""From this width on, the edges of a codec's blocks are lost in shrinking, so smoothing them is wasted time."""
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
        if not path.stat().st_size:
            raise DamagedError("The file is empty.")
        if probed and path.suffix.lower() in _QUICKTIME_ENDINGS | STILL_ENDINGS:
            container = _open(path, _OPTIONS | _TRUST_THE_HEADER, hardware)
            if is_quicktime(container) or container.format.name.endswith(("image2", "_pipe")):
                return container
            container.close()
        return _open(path, _OPTIONS, hardware)


def _open(path: Path, options: dict[str, str], hardware: str | None) -> InputContainer:
    accelerator = HWAccel(hardware) if hardware else None
    return av.open(f"file:{path}", "r", container_options=dict(options), hwaccel=accelerator)


def is_quicktime(container: InputContainer) -> bool:
    """Or MP4. Only these have a header that tells all about their streams, and lists every frame."""
    return "mov" in container.format.name


def picture_streams(container: InputContainer) -> list[av.VideoStream]:
    """Cover art is not one."""
    return [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]


def picture_stream(container: InputContainer, threads: int = 1, *, rough: bool = False) -> av.VideoStream:
    """The main picture, not a thumbnail. `rough` is for frames that are only looked at very small."""
    streams = picture_streams(container)
    if not streams:
        raise DamagedError("The file has neither picture nor sound.")
    if container.metadata.get("major_brand") in ("heic", "heix", "mif1", "avif") and len(streams) > 2:
        raise UnsupportedError("A tiled HEIF picture can't be read. Export it as JPEG, and import that.")
    stream = max(streams, key=lambda s: s.cctx.width * s.cctx.height if s.cctx else -1)
    if stream.cctx is None or stream.cctx.name == "prores_raw":
        raise UnsupportedError(
            "The picture is camera RAW or another format that can't be decoded here. "
            "Make ProRes or H.264 copies with the camera maker's software, and import those."
        )
    if stream.cctx.width * stream.cctx.height > MAX_PIXELS:
        raise UnsupportedError(f"The picture is larger than {MAX_PIXELS // 10**6} megapixels.")
    stream.cctx.thread_type = "AUTO"
    stream.cctx.thread_count = threads
    if rough and stream.cctx.width >= _BLOCKS_VANISH:
        stream.cctx.options = {"skip_loop_filter": "all"}
    return stream
