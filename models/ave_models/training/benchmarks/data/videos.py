"""Decodes scenes. Times are seconds from the start of the file, as ffmpeg counts them."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from ave_models.training.benchmarks.errors import BenchmarkError
from ave_models.training.benchmarks.files import remembered

ENDINGS = (".mp4", ".mkv", ".webm", ".m4v", ".mov", ".avi")


class Facts(NamedTuple):
    content: str
    seconds: float
    """How far its pictures reach, whatever its header says. 0 if it can't be read."""
    has_sound: bool


@contextmanager
def opened(video: Path) -> Iterator[InputContainer]:
    """Only as one of the containers of ENDINGS, or as WAV: a playlist by such a name could lead off this machine."""
    try:
        with av.open(str(video.absolute()), options={"format_whitelist": "mov,matroska,avi,wav"}) as container:
            yield container
    except av.FFmpegError as error:
        raise BenchmarkError(f"{video} can't be decoded: {error.strerror}. Replace it or remove it.") from error


def facts_of(video: Path, work: Path) -> Facts:
    return Facts(*remembered(work, video, [video.stat()], lambda: _examine(video)))


def _examine(video: Path) -> Facts:
    try:
        with video.open("rb") as file, opened(video) as container:
            content = hashlib.file_digest(file, "sha256").hexdigest()
            if not container.streams.video:
                return Facts(content, 0, False)
            packets = container.demux(video=0)
            ends = (float((p.pts + (p.duration or 0)) * p.time_base) for p in packets if p.pts is not None)
            return Facts(content, max(ends, default=0) - origin(container), bool(container.streams.audio))
    except BenchmarkError, OSError:
        return Facts("", 0, False)


def origin(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


def frames_at(video: Path, times: Iterable[float]) -> Iterator[tuple[list[int], av.VideoFrame]]:
    """In one pass, each frame that is on screen at some of the times, with the places of those times."""
    waiting = sorted(((time, place) for place, time in enumerate(times)), reverse=True)
    with opened(video) as container:
        container.streams.video[0].cctx.thread_type = "AUTO"
        shown, zero = None, origin(container)
        for frame in container.decode(video=0):
            places = []
            while shown is not None and waiting and waiting[-1][0] < frame.time - zero - 1e-6:
                places.append(waiting.pop()[1])
            if shown is not None and places:
                yield places, shown
            if not waiting:
                return
            shown = frame
        if shown is None:
            raise BenchmarkError(f"{video} has no picture that can be decoded. Replace it or remove it.")
        yield [place for _, place in waiting], shown


def read_sound(video: Path, rate: int) -> NDArray[np.float32]:
    """Mono, and empty if it has none."""
    with opened(video) as container:
        if not container.streams.audio:
            return np.zeros(0, np.float32)
        resampler = av.AudioResampler("flt", "mono", rate)
        blocks = [block for frame in container.decode(audio=0) for block in resampler.resample(frame)]
        blocks += resampler.resample(None)
        late = round(((blocks[0].time or 0) - origin(container)) * rate) if blocks else 0
    samples = np.concatenate([np.zeros(max(late, 0)), *(block.to_ndarray()[0] for block in blocks)], dtype=np.float32)
    return samples[max(-late, 0) :]
