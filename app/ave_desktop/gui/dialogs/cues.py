"""Shows and plays a film's ad cue points before they are marked."""

from fractions import Fraction
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QTime
from PySide6.QtWidgets import QListWidget, QSpinBox, QTimeEdit, QWidget

from ave_desktop.core.cues import Cue
from ave_desktop.core.timeline import Excerpt
from ave_desktop.core.words import counted, running_time
from ave_desktop.gui.dialogs.base import ViewingDialog
from ave_desktop.gui.images import Images
from ave_desktop.gui.widgets import STRETCH, button, column, configured, label, row

if TYPE_CHECKING:
    from ave_desktop.services.cutting.cueing import SceneChanges

ROLL_SECONDS = 3
"""Shown on each side of a cue."""
_ZERO = QTime(0, 0)


class CuesDialog(ViewingDialog):
    def __init__(self, parent: QWidget, thumbnails: Images, changes: SceneChanges) -> None:
        super().__init__(parent, f"Ad cue points of {changes.clip.name}", thumbnails)
        self._changes, self._spaced_by_editor = changes, False
        self.cues: list[Cue] = []
        self.count = configured(QSpinBox(), value=changes.usual_count)
        self.spacing = configured(QTimeEdit(), displayFormat="H:mm:ss")
        self.spacing.setCurrentSection(QTimeEdit.Section.MinuteSection)
        self.list, self.shortfall = QListWidget(), label(role="muted", wrap=True)
        self._apply = button("", self.accept, "primary")
        self._apply.setDefault(True)
        asking = row(label("Breaks"), self.count, STRETCH, label("Least spacing"), self.spacing)
        ends = row(label("Space plays across the cue.", "muted"), STRETCH, button("Cancel", self.reject), self._apply)
        self.setLayout(column(row(column(asking, self.list, self.shortfall), self.viewer), ends, margin=10))
        for part in (self.list, self.shortfall):
            part.setFixedWidth(320)
        self.count.valueChanged.connect(self._recount)
        self.spacing.timeChanged.connect(self._respace)
        self.list.currentRowChanged.connect(self._view)
        self._recount()

    def _recount(self) -> None:
        """The spacing follows the count until the editor has changed it."""
        if not self._spaced_by_editor:
            with QSignalBlocker(self.spacing):
                self.spacing.setTime(_ZERO.addSecs(self._changes.usual_spacing(self.count.value())))
        self._choose()

    def _respace(self) -> None:
        self._spaced_by_editor = True
        self._choose()

    def _choose(self) -> None:
        wanted = self.count.value(), _ZERO.secsTo(self.spacing.time())
        self.cues = self._changes.cues(*wanted)
        self.shortfall.setText(self._changes.shortfall(*wanted))
        self._apply.setText(f"Mark {counted(len(self.cues), 'cue')}" if self.cues else "Clear cues")
        self.list.clear()
        previous = Fraction(0)
        for shot, score in self.cues:
            part, previous = running_time(shot.start - previous), shot.start
            self.list.addItem(f"{shot.clip.timecode_at(shot.start_frame)}\nAfter a part of {part} · {score:.0%} sure")
        self.list.setCurrentRow(0)

    def _view(self, place: int) -> None:
        if not 0 <= place < len(self.cues):
            self.viewer.show_reel(None)
            return
        shot = self.cues[place].shot
        first, last = (shot.clip.frame_at(shot.start + roll) for roll in (-ROLL_SECONDS, ROLL_SECONDS))
        self.viewer.show_excerpt(Excerpt(shot.clip, first, last + 1))
