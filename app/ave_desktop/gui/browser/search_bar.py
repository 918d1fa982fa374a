"""One line for tags, words about the picture, and spoken words."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from ave_desktop.core.errors import UsageError
from ave_desktop.core.query_parser import parse_query
from ave_desktop.gui import theme
from ave_desktop.gui.browser.finder import Finder

PAUSE_MILLISECONDS = 350


class SearchBar(QLineEdit):
    objected = Signal(str)
    """Why the text can't be searched for, or nothing once it can."""
    left = Signal()

    def __init__(self, finder: Finder) -> None:
        super().__init__(placeholderText='Search:  red car   size:cu,ecu   -location:int   said:"good morning"')
        self.setClearButtonEnabled(True)
        self.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._finder, self._typed = finder, finder.query
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._search)
        self.textEdited.connect(lambda: self._pause.start())
        finder.asked.connect(self._follow)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        if event.key() not in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            super().keyPressEvent(event)
        elif self._search():
            self.left.emit()

    def _search(self) -> bool:
        self._pause.stop()
        try:
            self._typed = parse_query(self.text())
        except UsageError as error:
            self.objected.emit(str(error))
            return False
        self._finder.find(self._typed)
        return True

    def _follow(self) -> None:
        """A search that came from the filters or a bin is spelled out, which teaches the language."""
        self.objected.emit("")
        if self._finder.query is not self._typed:
            self._pause.stop()
            self.setText(str(self._finder.query))
