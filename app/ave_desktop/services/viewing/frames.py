"""Exact frames of the library's clips, for the screen and for renders."""

from collections import OrderedDict
from dataclasses import dataclass
from typing import Self

from ave_desktop.core.clip import Clip, Status
from ave_desktop.core.errors import AveError
from ave_desktop.media.lut import read_lut
from ave_desktop.media.pictures import Developer, Picture, fit
from ave_desktop.media.reader import FrameReader
from ave_desktop.media.survey import survey

MOST_OPEN = 4


@dataclass
class _Open:
    reader: FrameReader
    developer: Developer


class FrameSource:
    """Keeps the last few files open. For one thread at a time."""

    def __init__(self, threads: int = 1, *, proxies: bool = False) -> None:
        self._threads, self._proxies = threads, proxies
        self._open: OrderedDict[object, _Open] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].reader.close()

    def picture(self, clip: Clip, frame: int, box: tuple[int, int]) -> Picture:
        """As large as fits in a box of that width and height."""
        if clip.status is Status.OFFLINE:
            raise AveError(f"{clip.name} is offline. {clip.reason}")
        if not clip.has_picture:
            raise AveError(f"{clip.name} has only sound.")
        key = (clip.id, clip.path, clip.stamp, clip.lut and read_lut(clip.lut))
        if key not in self._open:
            clip.require_unchanged()
            developer = Developer(clip.lut)
            self._open[key] = _Open(self._reader(clip), developer)
            if len(self._open) > MOST_OPEN:
                self._open.popitem(last=False)[1].reader.close()
        self._open.move_to_end(key)
        file = self._open[key]
        return file.reader.picture(frame, file.developer, fit(clip.width, clip.height, *box))

    def _reader(self, clip: Clip) -> FrameReader:
        if self._proxies and clip.proxy and (packets := survey(clip.proxy)) and len(packets.index) == clip.frames:
            return FrameReader(clip.proxy, packets.index, self._threads)
        return FrameReader(clip.path, clip.index, self._threads)
