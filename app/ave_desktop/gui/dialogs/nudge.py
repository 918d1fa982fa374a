"""Moves a cut frame by frame, with the frames on each side in view."""

from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ave_desktop.core.shot import Shot
from ave_desktop.gui import theme
from ave_desktop.gui.dialogs.base import KeyedDialog
from ave_desktop.gui.images import Decoded, Frame
from ave_desktop.gui.widgets import CENTRE, STRETCH, button, column, draw_fitted, draw_text, label, row

EACH_SIDE = 3
TILE = (200, 113)
SEAM = 14


class NudgeDialog(KeyedDialog):
    def __init__(self, parent: QWidget, before: Shot, after: Shot) -> None:
        super().__init__(parent, "Nudge the cut")
        self._before, self._after, self.frame = before, after, after.start_frame
        self._strip, self._offset = _Strip(self, after), label()
        steps = (button("◀ Earlier", lambda: self._move(-1)), button("Later ▶", lambda: self._move(1)))
        keys = label("← → one frame, with Shift ten", "muted")
        ends = (button("Cancel", self.reject), button("Move the cut", self.accept, "primary"))
        ends[1].setDefault(True)
        self.setLayout(column(self._strip, row(*steps, self._offset, STRETCH, keys, *ends), margin=12, spacing=12))
        self.finished.connect(self._strip.frames.close)
        for key, frames in {"Left": -1, "Right": 1, "Shift+Left": -10, "Shift+Right": 10}.items():
            self.on_key(key, partial(self._move, frames))
        self._move(0)

    def _move(self, frames: int) -> None:
        self.frame = min(max(self.frame + frames, self._before.start_frame + 1), self._after.end_frame - 1)
        moved = self.frame - self._after.start_frame
        self._offset.setText(f"{moved:+} frames" if moved else "Not moved")
        self._strip.update()


class _Strip(QWidget):
    def __init__(self, dialog: NudgeDialog, shot: Shot) -> None:
        super().__init__()
        self._dialog, self._clip, self.frames = dialog, shot.clip, Decoded(self, megabytes=100)
        self.setFixedSize(2 * EACH_SIDE * (TILE[0] + 2) + SEAM, TILE[1] + 46)
        self.frames.arrived.connect(self._repaint)

    def paintEvent(self, _event: QPaintEvent) -> None:
        cut, half, box = self._dialog.frame, self.width() // 2, (TILE[0] * 2, TILE[1] * 2)
        numbers = range(max(cut - EACH_SIDE, 0), min(cut + EACH_SIDE, self._clip.frames))
        self.frames.want(Frame(self._clip, number, box) for number in numbers)
        with QPainter(self) as painter:
            draw_text(painter, QRect(0, 0, half, 22), "Outgoing shot", theme.MUTED, CENTRE)
            draw_text(painter, QRect(half, 0, half, 22), "Incoming shot", theme.MUTED, CENTRE)
            painter.fillRect(half - 2, 0, 2, self.height(), theme.ACCENT)
            for number in numbers:
                tile = QRect((number - cut + EACH_SIDE) * (TILE[0] + 2) + SEAM * (number >= cut), 24, *TILE)
                draw_fitted(painter, tile, self.frames.peek(Frame(self._clip, number, box)))
                under = QRect(tile.x(), tile.bottom(), tile.width(), 22)
                draw_text(painter, under, str(self._clip.timecode_at(number)), theme.MUTED, CENTRE)

    def _repaint(self) -> None:
        self.update()
