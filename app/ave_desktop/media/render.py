"""Encodes pictures and sound as an H.264 and AAC mp4."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from ave_desktop.core.errors import AveError
from ave_desktop.media.container import open_footage
from ave_desktop.media.mixing import Samples
from ave_desktop.media.pictures import Picture, on_black

SAMPLE_RATE = 48_000
CHANNELS = 2
_MAKER = "ave-desktop"
_REC_709 = 1


def is_render(path: Path) -> bool:
    """Whether `render` made this file. Any program that rewrites it puts its own name in."""
    try:
        with open_footage(path) as container:
            return container.metadata.get("encoder") == _MAKER
    except AveError:
        return False


def render(path: Path, size: tuple[int, int], rate: Fraction, frames: Iterable[tuple[Picture | None, Samples]]) -> None:
    """Each frame comes with its own sound. Its picture is centred on black, which is all there is for None."""
    try:
        with av.open(f"file:{path}", "w", format="mp4", options={"movflags": "faststart"}) as container:
            container.metadata["encoding_tool"] = _MAKER
            video = container.add_stream("libx264", rate, {"crf": "18", "preset": "veryfast"})
            assert isinstance(video, av.VideoStream)
            coder = video.cctx
            (coder.width, coder.height), coder.pix_fmt, coder.thread_type = size, "yuv420p", "AUTO"
            coder.colorspace = coder.color_primaries = coder.color_trc = _REC_709
            coder.color_range = ColorRange.MPEG
            audio = container.add_stream("aac", SAMPLE_RATE, layout="stereo", bit_rate=256_000)
            converter, heard = VideoReformatter(), 0
            for number, (picture, sound) in enumerate(frames):
                container.mux(video.encode(_video_frame(converter, on_black(picture, size), number, rate)))
                container.mux(audio.encode(_audio_frame(sound, heard)))
                heard += len(sound)
            container.mux([*video.encode(None), *audio.encode(None)])
    except av.FFmpegError as error:
        raise AveError(f"The video could not be rendered: {error.strerror}.") from error


def _video_frame(converter: VideoReformatter, picture: Picture, number: int, rate: Fraction) -> av.VideoFrame:
    rgb = av.VideoFrame.from_ndarray(picture, "rgb24")
    frame = converter.reformat(rgb, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG)
    frame.pts, frame.time_base = number, 1 / rate
    return frame


def _audio_frame(sound: Samples, place: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(sound.T), "fltp", "stereo")
    frame.pts, frame.time_base, frame.sample_rate = place, Fraction(1, SAMPLE_RATE), SAMPLE_RATE
    return frame
