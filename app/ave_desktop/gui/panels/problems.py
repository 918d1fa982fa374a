"""The files that are unreadable, damaged or offline, each with its reason."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTreeWidget, QTreeWidgetItem

from ave_desktop.core.clip import Clip, Unreadable, printable
from ave_desktop.gui.session import Session
from ave_desktop.gui.widgets import tooltip


class Problems(QTreeWidget):
    counted = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: list[Clip | Unreadable] = []
        self.setHeaderLabels(["File", "Status", "Reason"])
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setColumnWidth(0, 200)
        session.catalogue_changed.connect(self._refresh)

    def _refresh(self) -> None:
        catalogue = self._session.catalogue
        files: list[Clip | Unreadable] = [*catalogue.unreadable, *(c for c in catalogue.clips.values() if c.reason)]
        if files != self._listed:
            self._listed = files
            self.clear()
            for file in files:
                item = QTreeWidgetItem(self, [printable(file.path.name), file.status.capitalize(), file.reason or ""])
                item.setToolTip(0, tooltip(printable(file.path)))
                item.setToolTip(2, tooltip(file.reason or ""))
        self.counted.emit(len(files))
