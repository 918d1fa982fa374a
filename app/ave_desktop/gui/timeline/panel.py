"""The timeline with its name, length and tools."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ave_desktop.core.words import counted, rate_title, running_time
from ave_desktop.gui.session import Session
from ave_desktop.gui.timeline.cutting import Cutting
from ave_desktop.gui.timeline.view import TimelineView
from ave_desktop.gui.widgets import STRETCH, Choice, bar, column, label, tool


class TimelinePanel(QWidget):
    def __init__(self, session: Session, cutting: Cutting, view: TimelineView, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._cutting = session, cutting
        self.names, self._facts = Choice(), label(role="muted")
        self.names.setFixedWidth(150)
        self.names.textActivated.connect(session.open_timeline)
        worded = [tool(actions[name], with_text=True) for name in ("placeholder", "order", "export_timeline")]
        zooms = [tool(actions[name]) for name in ("zoom_out", "zoom_fit", "zoom_in")]
        strip = bar(self.names, tool(actions["new_timeline"]), self._facts, STRETCH, *worded, *zooms)
        self.setLayout(column(strip, view, spacing=0))
        session.timeline_changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        timeline = self._cutting.timeline
        self.names.clear()
        self.names.addItems(sorted({*self._session.timelines, timeline.name}, key=str.casefold))
        self.names.setCurrentIndex(self.names.findText(timeline.name))
        facts = (counted(len(timeline.excerpts), "shot"), running_time(timeline.length / timeline.rate))
        self._facts.setText(" · ".join([*facts, f"{rate_title(timeline.rate)} fps"]) if timeline.items else "")
