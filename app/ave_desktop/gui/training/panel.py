"""The Training tab."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from ave_desktop.gui.panels.status import Meter
from ave_desktop.gui.preferences import Preferences
from ave_desktop.gui.room import Room
from ave_desktop.gui.widgets import column, holder, row, tab_bar
from ave_desktop.gui.work import WorkQueue
lazy from ave_desktop.gui.training.benchmarks import BenchmarksPage
lazy from ave_desktop.gui.training.learning import LearningPage


class Training(QWidget):
    """Its pages are made when it is first shown, since the window opens sooner without what they import."""

    learning: LearningPage
    benchmarks: BenchmarksPage

    def __init__(self, room: Room, settings: Preferences, device: str) -> None:
        super().__init__()
        self._room, self._settings, self._device = room, settings, device
        self.queues = WorkQueue(room.session, self), WorkQueue(room.session, self)
        self.tabs, self._pages = tab_bar("From your edits", "Benchmarks"), QStackedWidget()
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.hide()
        self.meters = holder(row(*map(Meter, self.queues)))
        """For the status bar, while the pages are out of sight."""
        self.setLayout(column(self._pages))

    def learn(self) -> None:
        """Once it has been shown."""
        self.tabs.setCurrentIndex(0)
        self.learning.start_learning()

    def shut(self) -> None:
        for queue in self.queues:
            queue.close(patience=3)  # Time to save a checkpoint.

    def hideEvent(self, _event: QHideEvent) -> None:
        self.tabs.hide()
        self.meters.show()

    def showEvent(self, _event: QShowEvent) -> None:
        self.tabs.show()
        self.meters.hide()
        if not self._pages.count():
            self.learning = LearningPage(self._room, self._settings, self.queues[0])
            self.benchmarks = BenchmarksPage(self._room, self._settings, self.queues[1], self._device)
            for page in (self.learning, self.benchmarks):
                self._pages.addWidget(page)
