"""The sound of a timeline from some frame on, and the clock that it sets for the picture."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from PySide6.QtCore import QObject

from ave_desktop.core.errors import AveError
from ave_desktop.core.timeline import Timeline
from ave_desktop.gui.viewer.speakers import Speakers, open_speakers
lazy from ave_desktop.services.viewing.soundtrack import write_growing_wav

HEAD_START, LEAD = 8, 40
"""Seconds of sound that are ready before it starts, and that are kept ready while it plays."""
PATIENCE = 1.0
"""Seconds that the picture waits for sound that doesn't start, as on a machine without speakers."""
TOLERANCE = 0.08


class Sound:
    """One playing of a timeline. Poll `seconds`."""

    def __init__(self, timeline: Timeline, begin: int, speakers: Speakers) -> None:
        self._speakers, self._folder = speakers, TemporaryDirectory(prefix="ave-desktop-", ignore_cleanup_errors=True)
        self._path = Path(self._folder.name, "sound.wav")
        self._ready, self._stopped = threading.Event(), threading.Event()
        self._asked: float | None = None
        self._began: float | None = None
        self._heard = 0.0
        threading.Thread(target=self._write, args=(timeline, begin), daemon=True).start()

    def seconds(self) -> float:
        now = monotonic()
        if self._asked is None:
            if self._ready.is_set():
                self._asked = now
                self._speakers.play(self._path)
            return 0
        heard = self._speakers.seconds()
        # Players report seldom, so the clock runs by itself and is only put right by a fresh report.
        if heard and heard != self._heard and (self._began is None or abs(now - self._began - heard) > TOLERANCE):
            self._began = now - heard
        elif self._began is None and now - self._asked > PATIENCE:
            self._began = now
        self._heard = heard
        return 0 if self._began is None else now - self._began

    def stop(self) -> None:
        if self._asked is not None:
            self._speakers.stop()
        self._stopped.set()

    def _write(self, timeline: Timeline, begin: int) -> None:
        with self._folder:
            with suppress(AveError, OSError):  # The picture says what is wrong with a file; the sound falls silent.
                for written in write_growing_wav(timeline, begin, self._path):
                    if written >= HEAD_START:
                        self._ready.set()
                    if self._stopped.wait(1 if written > self._heard + LEAD else 0):
                        break
            self._ready.set()
            self._stopped.wait()


class SoundSystem:
    """Opens the speakers when they are first needed."""

    def __init__(self, parent: QObject, open_: Callable[[QObject], Speakers] = open_speakers) -> None:
        self._parent, self._open = parent, open_
        self._speakers: Speakers | None = None

    def play(self, timeline: Timeline, begin: int) -> Sound | None:
        """None if there is nothing to hear."""
        if not any(excerpt.clip.audio_channels for excerpt in timeline.excerpts):
            return None
        self._speakers = self._speakers or self._open(self._parent)
        return Sound(timeline, begin, self._speakers)

    def close(self) -> None:
        if self._speakers:
            self._speakers.close()
        self._speakers = None
