"""What could come next at the playhead, and what belongs in a hole."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from ave_desktop.core.timeline import Excerpt, Gap, Timeline
from ave_desktop.gui import captions
from ave_desktop.gui.images import Images
from ave_desktop.gui.panels.suggestion_row import SuggestionRow
from ave_desktop.gui.session import Session
from ave_desktop.gui.tasks import Lane
from ave_desktop.gui.timeline.cutting import Cutting
from ave_desktop.gui.widgets import (
    STRETCH,
    TAB_FOCUS,
    bar,
    column,
    configured,
    label,
    tab_bar,
    tooltip,
)
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import Catalogue
lazy from ave_desktop.services.cutting.suggesting import Missing, Suggestion, suggest_missing, suggest_next

NEXT, MISSING = range(2)
MOST_PLACEHOLDERS = 12
_HINT = "Double-click or press Enter to insert it."


class _Question(NamedTuple):
    catalogue: Catalogue
    timeline: Timeline
    place: tuple[int, int]
    kind: int
    repeats: bool


class _Answer(NamedTuple):
    heading: str
    suggestions: Sequence[Suggestion]
    placeholders: dict[int, str]


class Suggestions(QWidget):
    picked = Signal(object)
    placeholders_described = Signal(object)

    def __init__(self, session: Session, cutting: Cutting, thumbnails: Images) -> None:
        super().__init__()
        self._session, self._cutting, self._lane = session, cutting, Lane(self)
        self.suggestions: Sequence[Suggestion] = ()
        self._asked: _Question | None = None
        self._shown_for: Timeline | None = None
        self.tabs = tab_bar("Next shot", "Missing shot")
        self._repeats = configured(QCheckBox("Repeats"), focusPolicy=TAB_FOCUS)
        self._repeats.setToolTip("Also offer jump cuts, rejects and ranges that are already in the cut")
        self.heading, self.list = label(role="aside", wrap=True), QListWidget()
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setItemDelegate(SuggestionRow(self, lambda place: self.suggestions[place], thumbnails))
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(bar(self.tabs, STRETCH, self._repeats), self.heading, self.list, spacing=0))
        self._pause = QTimer(self, singleShot=True, interval=120)
        self._pause.timeout.connect(self._ask)
        for signal in (cutting.changed, session.catalogue_changed, self.tabs.currentChanged, self._repeats.toggled):
            signal.connect(self._ask_soon)
        self._lane.failed.connect(session.complained)
        self.list.itemSelectionChanged.connect(self._pick)
        self.list.pressed.connect(self._pick)
        self.list.doubleClicked.connect(self._insert)
        for key in ("Return", "Enter"):
            QShortcut(QKeySequence(key), self.list, self._insert).setContext(Qt.ShortcutContext.WidgetShortcut)
        thumbnails.arrived.connect(self._repaint)

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self._lane.busy

    @property
    def selected(self) -> Suggestion | None:
        return next((self.suggestions[index.row()] for index in self.list.selectedIndexes()), None)

    def shut(self) -> None:
        self._pause.stop()
        self._lane.drop()
        self._lane.close()

    def focus(self) -> None:
        self.list.setFocus()
        self.list.setCurrentRow(max(self.list.currentRow(), 0))
        self._pick()

    def carried_from(self, point: QPoint) -> list[Excerpt]:
        index = self.list.indexAt(point)
        return [self.suggestions[index.row()].excerpt] if index.isValid() else []

    def _ask_soon(self) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def _ask(self) -> None:
        place = self._cutting.place
        if place[1] and (self._asked is None or self._asked.place != place):
            self.tabs.setCurrentIndex(MISSING)
        elif not place[1] and self._asked and self._asked.place[1]:
            self.tabs.setCurrentIndex(NEXT)
        question = _Question(
            self._session.catalogue, self._cutting.timeline, place, self.tabs.currentIndex(), self._repeats.isChecked()
        )
        if question != self._asked:
            self._asked = question
            self._lane.run_instead(lambda: _answer(self._session.library, question), self._show)

    def _show(self, answer: _Answer) -> None:
        self.heading.setText(answer.heading)
        self.placeholders_described.emit(answer.placeholders)
        before, answered = self.selected, self._asked.timeline if self._asked else None
        recut, self._shown_for = self._shown_for != answered, answered
        with QSignalBlocker(self.list):  # Or the selection would run down the rows as they are taken away.
            if answer.suggestions != self.suggestions:
                self.list.clear()
                self.suggestions = answer.suggestions
                for suggestion in self.suggestions:
                    QListWidgetItem(suggestion.reason, self.list).setToolTip(tooltip(f"{suggestion.reason}\n{_HINT}"))
            ids = [suggestion.shot.id for suggestion in self.suggestions]
            if before and not recut and before.shot.id in ids:
                self.list.setCurrentRow(ids.index(before.shot.id))
                return
            self.list.setCurrentRow(0 if self.list.hasFocus() and answered == self._cutting.timeline else -1)
        self._pick()

    def _pick(self) -> None:
        if self.selected:
            self.picked.emit(self.selected)

    def _insert(self) -> None:
        """Nothing is selected until the next suggestions are in, so a hasty key can't insert a shot twice."""
        if chosen := self.selected:
            self.list.clearSelection()
            self._cutting.insert([chosen.excerpt])

    def _repaint(self) -> None:
        self.list.viewport().update()


def _answer(library: Library, question: _Question) -> _Answer:
    catalogue, timeline, (index, replaced), kind, repeats = question
    if not catalogue.shots:
        return _Answer("Suggestions appear here once there is footage.", (), {})

    def around(index: int, skipped: int) -> tuple[list[Excerpt], list[Excerpt]]:
        earlier, later = timeline.items[:index], timeline.items[index + skipped :]
        return [i for i in earlier if isinstance(i, Excerpt)], [i for i in later if isinstance(i, Excerpt)]

    def missing(index: int, skipped: int) -> Missing:
        seconds = float(timeline.items[index].length(timeline.rate) / timeline.rate) if skipped else None
        return suggest_missing(library, catalogue, *around(index, skipped), seconds=seconds)

    gaps = sorted((i for i, item in enumerate(timeline.items) if isinstance(item, Gap)), key=lambda i: abs(i - index))
    holes = {gap: missing(gap, 1) for gap in gaps[:MOST_PLACEHOLDERS]}
    placeholders = {gap: captions.tag_line(hole.tags, hole.confidence) for gap, hole in holes.items()}
    earlier, later = around(index, replaced)
    if kind == NEXT:
        found = suggest_next(library, catalogue, earlier, before=later, allow_repeats=repeats)
        heading = f"After shot {len(earlier)} of the cut" if earlier else "To open the cut"
        return _Answer(
            heading if found else "Nothing unused would cut here. Tick Repeats to see more.", found, placeholders
        )
    if not timeline.excerpts:
        return _Answer("Put the playhead at a cut or on a placeholder to see what belongs there.", (), placeholders)
    hole = holes[index] if replaced else missing(index, 0)
    heading = f"Likely: {captions.tag_line(hole.tags, hole.confidence)}" + (
        "" if hole.matches else "\nNo footage matches this."
    )
    return _Answer(heading, hole.matches, placeholders)
