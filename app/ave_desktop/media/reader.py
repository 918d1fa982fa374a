"""Exact frames, by number."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Self

import av

from ave_desktop.core.errors import DamagedError
from ave_desktop.core.frame_index import FrameIndex
from ave_desktop.media.container import explained, open_footage
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.pictures import Developer, Picture


class FrameReader:
    """Reading forwards is cheap; anything else decodes from a key frame. For one thread at a time."""

    def __init__(
        self, path: Path, index: FrameIndex, threads: int = 1, *, rough: bool = False, hardware: str | None = None
    ) -> None:
        self._path, self._index, self._threads, self._rough, self._hardware = path, index, threads, rough, hardware
        self._frames: Generator[tuple[int, av.VideoFrame]]
        self._last: tuple[int, av.VideoFrame] | None
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """The decoder's frames are freed now, and not when Python next looks for cycles."""
        self._frames.close()
        self._last = None
        self._decoder.container.close()

    def frame(self, number: int) -> av.VideoFrame:
        if self._last and self._last[0] == number:
            return self._last[1]
        self._wanted = int(self._index.stamps[number])
        with explained():
            key, at = self._index.key_before(number), self._last[0] if self._last else -1
            if at < number and key <= at + 1 and (frame := self._run_to(number)):
                return frame
            # Transport streams seek by guesswork, so try ever earlier places, and last the very start.
            for back in (0, 1, 4, 16) if len(self._index.keys) and key else ():
                start = int(self._index.stamps[key]) - int(back / self._index.time_base)
                self._decoder.seek(start)
                self._frames = self._decode()
                if frame := self._run_to(number):
                    return frame
            self.close()
            self._open()
            self._wanted = int(self._index.stamps[number])
            if frame := self._run_to(number):
                return frame
        raise DamagedError(f"Frame {number} of {self._path.name} can't be decoded.")

    def frames(self, start: int, end: int) -> Iterator[av.VideoFrame]:
        """Raises DamagedError unless each of them is where the index has it, and decodes without a fault."""
        yield self.frame(start)
        self._decoder.errors.clear()
        with explained():
            for number in range(start + 1, end):
                frame = self._run_to(number)
                if frame is None or self._decoder.errors:
                    raise DamagedError(f"Frame {number} of {self._path.name} can't be decoded.")
                yield frame

    def picture(self, number: int, developer: Developer, size: tuple[int, int]) -> Picture:
        """Fitted on black, where the file changes its shape."""
        frame = self.frame(number)
        with explained():
            return developer.picture(frame, size, self._decoder.pixel_aspect(frame))

    def _open(self) -> None:
        container = open_footage(self._path, probed=True, hardware=self._hardware)
        self._decoder = Decoder(container, self._threads, rough=self._rough)
        self._frames = self._decode()
        self._last, self._wanted = None, 0

    def _run_to(self, number: int) -> av.VideoFrame | None:
        for reached, frame in self._frames:
            self._last = (reached, frame)
            if reached >= number:
                return frame if reached == number else None
        return None

    def _decode(self) -> Generator[tuple[int, av.VideoFrame]]:
        """Frames with their numbers: by timestamp, or by counting from the start where timestamps are no guide."""
        stamps, by_stamp, count = self._index.stamps, bool(len(self._index.keys)), 0
        previous = None
        for packet in self._decoder.packets():
            # On the way to a frame, those that no other frame is built on need no decoding.
            passing = by_stamp and packet.pts is not None and packet.pts < self._wanted - 1 and self._can_skip
            self._decoder.codec.skip_frame = "NONREF" if passing else "DEFAULT"
            for frame in self._decoder.decode(packet):
                stamp = (frame.pts or 0) + (frame.pts == previous)
                number = int(stamps.searchsorted(stamp)) if by_stamp else count
                count, previous = count + 1, frame.pts
                if not by_stamp or (number < len(self._index) and stamps[number] == stamp):
                    yield number, frame

    @property
    def _can_skip(self) -> bool:
        return self._decoder.codec.name in ("h264", "mpeg2video") and self._decoder.container.format.name != "avi"
