"""Pictures for the screen, fetched in the background. Painting asks for one, and is told when it has come."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
lazy import cv2

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError
from ave_desktop.library.library import Library
lazy from ave_desktop.services.viewing.frames import FrameSource

if TYPE_CHECKING:
    from ave_desktop.media.pictures import Picture


class Frame(NamedTuple):
    clip: Clip
    number: int
    box: tuple[int, int] = (0, 0)
    """The pixels that it has to fit in."""


class Images(QObject):
    """A cache with a thread of its own. A picture that can't be had comes as Unavailable."""

    arrived = Signal(object)

    def __init__(self, parent: QObject, megabytes: int) -> None:
        super().__init__(parent)
        self._room, self._size = megabytes * 10**6, 0
        self._cache: OrderedDict[Frame, QImage] = OrderedDict()
        self._wanted: OrderedDict[Frame, None] = OrderedDict()
        self._stale: set[Frame] = set()
        self._changed, self._closed = threading.Condition(), False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def get(self, frame: Frame) -> QImage | None:
        """If it isn't there yet, it is fetched next."""
        image = self.peek(frame)
        if image is None or frame in self._stale:
            with self._changed:
                self._wanted[frame] = None
                self._wanted.move_to_end(frame, last=False)
                while len(self._wanted) > 300:  # Long since scrolled away.
                    self._wanted.popitem()
                self._changed.notify()
        return image

    def expire(self) -> None:
        """Each picture is fetched afresh when it is next asked for, and shows as it was until then."""
        with self._changed:
            self._stale = set(self._cache)

    def peek(self, frame: Frame) -> QImage | None:
        with self._changed:
            if frame in self._cache:
                self._cache.move_to_end(frame)
            return self._cache.get(frame)

    def want(self, frames: Iterable[Frame]) -> None:
        """These, in this order, in place of whatever was wanted."""
        with self._changed:
            self._wanted = OrderedDict.fromkeys(frame for frame in frames if self.peek(frame) is None)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(5)

    def _fetch(self, frame: Frame) -> Picture:
        raise NotImplementedError

    def _rest(self) -> None:
        """Called when nothing has been wanted for a while."""

    def _serve(self) -> None:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._closed, timeout=5)
                frame = next(iter(self._wanted), None)
            if frame is None:
                self._rest()
                continue
            try:
                image = _drawable(self._fetch(frame))
            except Exception as error:  # One bad file must not end the thread.
                image = Unavailable(str(error))
            with self._changed:
                self._wanted.pop(frame, None)
                self._stale.discard(frame)
                self._size += image.sizeInBytes() - self._cache.pop(frame, QImage()).sizeInBytes()
                self._cache[frame] = image
                while self._size > self._room:
                    self._size -= self._cache.popitem(last=False)[1].sizeInBytes()
                if not self._closed:
                    self.arrived.emit(frame)
        self._rest()


def _drawable(picture: Picture) -> QImage:
    """Qt must not decode or convert off the window's thread: it would wait for its own locks with Python's held."""
    height, width = picture.shape[:2]
    image = QImage(width, height, QImage.Format.Format_RGB32)
    cv2.cvtColor(picture, cv2.COLOR_RGB2BGRA, np.frombuffer(image.bits(), np.uint8).reshape(height, width, 4))
    return image


class Unavailable(QImage):
    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


class Thumbnails(Images):
    """From the library, so that they show while a drive is unplugged."""

    def __init__(self, library: Library, parent: QObject) -> None:
        self._library = library
        super().__init__(parent, megabytes=300)

    def _fetch(self, frame: Frame) -> Picture:
        jpeg = self._library.shots.thumbnail(frame.clip.id, frame.number)
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB) if jpeg else None
        if picture is None:
            raise AveError(f"{frame.clip.name} has no thumbnail there.")
        return np.asarray(picture, np.uint8)


class Decoded(Images):
    """Exact frames. Files are closed when idle, so that a card can be ejected."""

    def __init__(self, parent: QObject, megabytes: int, threads: int = 1) -> None:
        self._threads = threads
        self._source: FrameSource | None = None
        super().__init__(parent, megabytes)

    def _fetch(self, frame: Frame) -> Picture:
        self._source = self._source or FrameSource(self._threads, proxies=True)
        return self._source.picture(*frame)

    def _rest(self) -> None:
        if self._source:
            self._source.close()
