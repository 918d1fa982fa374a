"""Play, pause, shuttle and step. Every picture, playing or paused, is an exact frame from the decoder."""

import os
from fractions import Fraction
from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from ave_desktop.gui.images import Decoded, Frame
from ave_desktop.gui.viewer.reel import Reel
from ave_desktop.gui.viewer.sound import Sound, SoundSystem

AHEAD = 16
"""Frames decoded ahead of the playhead, which carries playback over a cut."""
FASTEST = 8


class Transport(QObject):
    moved = Signal()
    """The reel, the position or the speed has changed."""
    pictured = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.reel: Reel | None = None
        self.position = self.speed = 0
        self.image: QImage | None = None
        """The latest picture; it trails the position while the decoder is catching up."""
        self.exact = False
        self.sounds = SoundSystem(self)
        self._box, self._from, self._since = (640, 360), Fraction(0), 0.0
        self._sound: Sound | None = None
        self._overdue: list[Frame] = []
        self._frames = Decoded(self, megabytes=400, threads=min(os.cpu_count() or 1, 4))
        self._frames.arrived.connect(self._arrived)
        self._timer = QTimer(self, interval=6, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def close(self) -> None:
        self.play(0)
        self.sounds.close()
        self._frames.close()

    def load(self, reel: Reel | None, position: int = 0) -> None:
        self.play(0)
        self.reel = reel
        self.seek(position)

    def set_box(self, width: int, height: int) -> None:
        self._box = (min(max(width, 64), 1920), min(max(height, 64), 1080))
        self._show()

    def seek(self, position: int) -> None:
        self.play(0)
        self._overdue.clear()
        self.position = min(max(position, 0), self.reel.length - 1) if self.reel else 0
        self._show()

    def step(self, frames: int) -> None:
        self.seek(self.position + frames)

    def toggle(self) -> None:
        self.play(0 if self.speed else 1)

    def shuttle(self, direction: int) -> None:
        """J and L: each press in the same direction doubles the speed."""
        self.play(direction * min(abs(self.speed) * 2, FASTEST) if self.speed * direction > 0 else direction)

    def play(self, speed: int) -> None:
        """Sound plays at normal speed only."""
        if speed == self.speed or self.reel is None:
            return
        if self._sound:
            self._sound.stop()
        if speed > 0 and self.position == self.reel.length - 1:
            self.position = 0
        self.speed, self._from, self._since = speed, self.reel.seconds(self.position), monotonic()
        self._sound = self.sounds.play(*self.reel.sound_from(self.position)) if speed == 1 else None
        self._timer.start() if speed else self._timer.stop()
        self._show()

    def _tick(self) -> None:
        assert self.reel
        elapsed = self._sound.seconds() if self._sound else monotonic() - self._since
        position = self.reel.position_at(self._from + Fraction(elapsed * self.speed))
        if position >= self.reel.length - 1 if self.speed > 0 else position <= 0:
            self.seek(position)
        elif (position - self.position) * self.speed >= self.speed**2:
            self.position += int((position - self.position) / self.speed) * self.speed
            self._show()

    def _frame(self, position: int) -> Frame | None:
        source = self.reel.source_at(position) if self.reel and 0 <= position < self.reel.length else None
        return source and Frame(*source, self._box)

    def _show(self) -> None:
        frame = self._frame(self.position)
        image = frame and self._frames.peek(frame)
        self.exact = frame is None or image is not None
        if self.exact:
            self.image = image
            self._overdue.clear()
            self.pictured.emit()
        elif frame:
            self._overdue = [*self._overdue[-200:], frame]
        if self.speed < 0:  # Decoding only runs forwards, so a block at a time is fetched from its start.
            steps = range(self.position, self.position + 2 * AHEAD * self.speed, self.speed)
            positions = sorted(steps, key=lambda position: (-(position // (AHEAD * -self.speed)), position))
        else:
            positions = [self.position + step * (self.speed or 1) for step in range(AHEAD if self.speed else 2)]
        self._frames.want(filter(None, map(self._frame, positions)))
        self.moved.emit()

    def _arrived(self, frame: Frame) -> None:
        """A picture that comes late is still better than an older one."""
        if frame in self._overdue:
            self.image, self.exact = self._frames.peek(frame), frame == self._frame(self.position)
            del self._overdue[: self._overdue.index(frame) + 1]
            self.pictured.emit()
