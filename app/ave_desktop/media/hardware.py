"""The GPU's video decoder."""

from contextlib import suppress
from functools import cache

import av
from av.codec.hwaccel import HWAccel, hwdevices_available

KINDS = ("cuda", "videotoolbox", "d3d11va")
"""In order of preference."""


@cache
def hardware_decoder() -> str | None:
    """The kind that opens on this machine, if PyAV was built with one."""
    for kind in (kind for kind in KINDS if kind in hwdevices_available()):
        with suppress(av.FFmpegError):
            av.CodecContext.create("h264", "r", hwaccel=HWAccel(kind))
            return kind
    return None
