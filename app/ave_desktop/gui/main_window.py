"""Lays the room out, and remembers how it was left."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSlider, QSplitter, QStackedWidget, QWidget

from ave_desktop.core.words import counted
from ave_desktop.gui.actions import build_menus
from ave_desktop.gui.commands.assembling import AssemblyCommands
from ave_desktop.gui.commands.footage import FootageCommands
from ave_desktop.gui.commands.hand_off import HandOffCommands
from ave_desktop.gui.commands.help import HelpCommands
from ave_desktop.gui.commands.shots import ShotCommands
from ave_desktop.gui.garbage import collect_garbage_on_this_thread
from ave_desktop.gui.panels.coverage import Coverage
from ave_desktop.gui.panels.problems import Problems
from ave_desktop.gui.panels.status import StatusBar
from ave_desktop.gui.preferences import Preferences
from ave_desktop.gui.room import Room
from ave_desktop.gui.timeline.panel import TimelinePanel
from ave_desktop.gui.training.panel import Training
from ave_desktop.gui.widgets import STRETCH, Choice, bar, column, configured, holder, row, tab_bar, tool
from ave_desktop.library.library import Library
from ave_desktop.services.searching.arranging import GROUPINGS, SORTINGS

SHOTS, COVERAGE, PROBLEMS, TRAINING = range(4)
_IN_CONTEXT_MENU = ("append", "insert", "similar", "takes", "same_scene", "select", "reject", "split", "merge", "nudge")


class MainWindow(QMainWindow):
    def __init__(self, library: Library, device: str = "auto") -> None:
        super().__init__()
        collect_garbage_on_this_thread(self)
        self.setWindowTitle("ave-desktop")
        self.setAcceptDrops(True)
        settings = self._settings = Preferences(library.folder)
        room = self.room = Room(self, library, settings.text("timeline"))
        self.footage, self.hand_off = FootageCommands(room, settings, device), HandOffCommands(room, settings)
        self.shots, self.assembly = ShotCommands(room, self.footage), AssemblyCommands(room)
        self.help = HelpCommands(room, self.footage, device)
        self.training = Training(room, settings, device)
        self.commands = build_menus(self)
        self.status = StatusBar(self.hand_off.exports, self.footage.analysis)
        self.coverage = Coverage(room.session, room.thumbnails, self.commands["export_pickups"])
        self.problems, self.tabs = Problems(room.session), tab_bar("Shots", "Coverage", "Problems", "Training")
        self.grouping = Choice({**{f"By {name}": name for name in GROUPINGS}, "Ungrouped": None})
        self.sorting = Choice({f"Sort: {name}": name for name in SORTINGS})
        self._cell = configured(
            QSlider(Qt.Orientation.Horizontal), minimum=110, maximum=380, pageStep=30, toolTip="Thumbnail size"
        )
        self._splitters: dict[str, QSplitter] = {}
        self._lay_out()
        self._connect()
        self._restore()

    def search(self) -> None:
        self.room.search_bar.setFocus()
        self.room.search_bar.selectAll()

    def show_shots(self) -> None:
        self.tabs.setCurrentIndex(SHOTS)
        self.room.browser.resume()

    def show_coverage(self) -> None:
        self.tabs.setCurrentIndex(COVERAGE)

    def show_training(self, *, learn: bool = False) -> None:
        self.tabs.setCurrentIndex(TRAINING)
        if learn:
            self.training.learn()

    def resize_thumbnails(self, steps: int) -> None:
        self._cell.setValue(self._cell.value() + steps * self._cell.pageStep())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # Never Move, after which the source would delete the files.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.footage.import_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.footage.look_for_changes()

    def closeEvent(self, _event: QCloseEvent) -> None:
        remembered = {name: splitter.saveState() for name, splitter in self._splitters.items()} | {
            "geometry": self.saveGeometry(),
            "timeline": self.room.cutting.timeline.name,
            "grouping": self.grouping.currentText(),
            "sorting": self.sorting.currentText(),
            "cell": self._cell.value(),
            "list": self.commands["list"].isChecked(),
        }
        for key, value in remembered.items():
            self._settings.setValue(key, value)
        self._settings.sync()
        self.footage.close()
        self.hand_off.exports.close(patience=3)  # Time to take its draft away.
        self.help.close()
        self.coverage.shut()
        self.training.shut()
        self.room.close()

    def _lay_out(self) -> None:
        room, commands, pages = self.room, self.commands, QStackedWidget()
        for page in (room.browser, self.coverage, self.problems, self.training):
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self._cell.setFixedWidth(80)
        self._cell.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        importing, reviewing = (tool(commands[name], with_text=True) for name in ("import", "review"))
        searching = bar(importing, room.search_bar, tool(commands["save_bin"]), reviewing)
        controls = holder(row(self.grouping, self.sorting, self._cell, tool(commands["list"])))
        self.tabs.currentChanged.connect(lambda tab: controls.setVisible(tab == SHOTS))
        arranging = bar(self.tabs, STRETCH, controls, self.training.tabs)
        self.timeline_panel = TimelinePanel(room.session, room.cutting, room.timeline, commands)
        browsing = holder(column(searching, arranging, pages, spacing=0))
        upright = Qt.Orientation.Vertical
        middle = self._split("middle", upright, {browsing: 660, self.timeline_panel: 190}, 0)
        right = self._split("right", upright, {room.viewer: 320, room.inspector: 240, room.suggestions: 290}, 0, 2)
        self.setCentralWidget(
            self._split("all", Qt.Orientation.Horizontal, {room.filters: 184, middle: 826, right: 430}, 1)
        )
        self.status.addPermanentWidget(self.training.meters)
        self.setStatusBar(self.status)
        for view in (room.browser.grid, room.browser.table):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions([commands[name] for name in _IN_CONTEXT_MENU])

    def _split(self, name: str, way: Qt.Orientation, sizes: dict[QWidget, int], *growing: int) -> QSplitter:
        splitter = self._splitters[name] = QSplitter(way, childrenCollapsible=False, handleWidth=3)
        for widget in sizes:
            splitter.addWidget(widget)
        for place in growing:
            splitter.setStretchFactor(place, 1)
        splitter.setSizes(list(sizes.values()))
        return splitter

    def _connect(self) -> None:
        room, session, stack = self.room, self.room.session, self.room.session.undo_stack
        session.said.connect(self.status.say)
        session.complained.connect(self.status.complain)
        for choice in (self.grouping, self.sorting):
            choice.currentIndexChanged.connect(self._arrange)
        self._cell.valueChanged.connect(room.browser.grid.set_cell_width)
        room.browser.import_wanted.connect(self.footage.choose_folder)
        room.browser.opened.connect(self._open_shot)
        room.browser.grid.heading_opened.connect(lambda section: self.shots.rename(section.group))
        room.browser.selection_changed.connect(self._count)
        room.finder.asked.connect(lambda: self.tabs.setCurrentIndex(SHOTS))
        room.finder.asked.connect(lambda: QTimer.singleShot(300, self, self._count))
        session.complained.connect(self._count)
        self.coverage.group_chosen.connect(room.show_group)
        self.problems.counted.connect(self._count_problems)
        stack.indexChanged.connect(self._name_history)
        self._name_history()
        self._count_problems(0)

    def _restore(self) -> None:
        settings = self._settings
        self.resize(1440, 900)
        self.restoreGeometry(QByteArray(settings.value("geometry", QByteArray())))  # type: ignore[call-overload]
        for name, splitter in self._splitters.items():
            splitter.restoreState(QByteArray(settings.value(name, QByteArray())))  # type: ignore[call-overload]
        self.grouping.setCurrentText(settings.text("grouping"))
        self.sorting.setCurrentText(settings.text("sorting"))
        self._cell.setValue(int(settings.text("cell", "150")))
        self.commands["list"].setChecked(settings.text("list") == "true")
        self.commands["follow_up"].setChecked(self.footage.in_background)
        self.room.browser.focus()

    def _arrange(self) -> None:
        self.room.finder.arrange(self.sorting.currentData(), self.grouping.currentData())

    def _open_shot(self) -> None:
        self.room.viewer.setFocus()
        self.room.viewer.transport.play(1)

    def _count(self) -> None:
        total, found = len(self.room.session.catalogue.shots), len(self.room.finder.found.hits)
        clips = counted(len(self.room.session.catalogue.clips), "clip")
        tally = f"{f'{found:,} of ' * (found != total)}{counted(total, 'shot')} in {clips}"
        tally = "Searching…" if self.room.finder.pending else tally + ", best match first" * self.room.finder.by_rank
        self.status.tally.setText(tally if total else "")
        self.grouping.setEnabled(not self.room.finder.by_rank)

    def _count_problems(self, count: int) -> None:
        self.tabs.setTabVisible(PROBLEMS, count > 0)
        self.tabs.setTabText(PROBLEMS, f"Problems ({count:,})")

    def _name_history(self) -> None:
        stack = self.room.session.undo_stack
        for name, text, possible in (
            ("undo", stack.undoText(), stack.canUndo()),
            ("redo", stack.redoText(), stack.canRedo()),
        ):
            self.commands[name].setText(f"{name.capitalize()} {text.lower()}".strip())
            self.commands[name].setEnabled(possible)
