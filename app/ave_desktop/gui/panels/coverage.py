"""Each scene's setups and takes against the shot sizes, and what was never shot."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QWidget,
)

from ave_desktop.core.shot import Group
from ave_desktop.core.vocabulary import SIZE, value_title
from ave_desktop.core.words import counted
from ave_desktop.gui import theme
from ave_desktop.gui.browser.model import Index
from ave_desktop.gui.images import Frame, Images
from ave_desktop.gui.session import Session
from ave_desktop.gui.tasks import Lane
from ave_desktop.gui.widgets import CENTRE, LEFT, bar, column, draw_fitted, draw_text, label, tool
from ave_desktop.services.catalogue.catalogue import Catalogue
lazy from ave_desktop.services.cutting.coverage import SceneCoverage, SetupCoverage, coverage

TILE = QSize(52, 30)
GAP = 3
_LEAST_HEIGHT, _FITTED = 54, 50
_MISSING = len(SIZE.values) + 1


class Coverage(QWidget):
    group_chosen = Signal(object)

    def __init__(self, session: Session, thumbnails: Images, export: QAction) -> None:
        super().__init__()
        self._session, self._lane = session, Lane(self)
        self.scenes: Sequence[SceneCoverage] = ()
        self.summary, self.table = label(role="muted", shrink=True), _Table(self, thumbnails)
        strip = bar(self.summary, tool(export, with_text=True))
        strip.layout().setStretch(0, 1)  # type: ignore[union-attr]
        self.setLayout(column(self.table, strip, spacing=0))
        self._lane.failed.connect(session.complained)
        session.catalogue_changed.connect(self._refresh)

    def shut(self) -> None:
        self._lane.drop()
        self._lane.close()

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            catalogue = self._session.catalogue
            self._lane.run_instead(lambda: _cover(catalogue), self._show)

    def _show(self, scenes: Sequence[SceneCoverage]) -> None:
        self.scenes = scenes
        pickups = counted(sum(len(scene.missing) for scene in scenes), "pick-up")
        self.summary.setText(f"{counted(len(scenes), 'scene')}, {pickups}. Click a scene or a setup to see its shots.")
        self.table.setRowCount(len(scenes))
        self.table.fit_rows()


def _cover(catalogue: Catalogue) -> list[SceneCoverage]:
    return coverage(catalogue)


class _Table(QTableWidget):
    def __init__(self, panel: Coverage, thumbnails: Images) -> None:
        super().__init__(0, _MISSING + 1)
        self.panel, self.thumbnails = panel, thumbnails
        self.setHorizontalHeaderLabels(["Scene", *map(value_title, SIZE.values), "Never shot"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setDefaultSectionSize(_LEAST_HEIGHT)
        self.horizontalHeader().sectionResized.connect(self.fit_rows)
        self.verticalScrollBar().valueChanged.connect(self.fit_rows)
        self.verticalHeader().hide()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setItemDelegate(_Cell(self))
        thumbnails.arrived.connect(self._repaint)

    def tiles(self, line: int, place: int, cell: QRect) -> list[tuple[SetupCoverage, QRect]]:
        if not 0 < place < _MISSING:
            return []
        setups = [setup for setup in self.panel.scenes[line].setups if setup.size == SIZE.values[place - 1]]
        across, first = max((cell.width() - GAP) // (TILE.width() + GAP), 1), QRect(cell.topLeft(), TILE)
        width, height = TILE.width() + GAP, TILE.height() + GAP
        return [
            (s, first.translated(GAP + n % across * width, GAP + n // across * height)) for n, s in enumerate(setups)
        ]

    def fit_rows(self) -> None:
        """From the top of the screen to well below it. There may be thousands more."""
        cell, top = QRect(0, 0, self.columnWidth(1), 0), max(self.rowAt(0), 0)
        for line, scene in enumerate(self.panel.scenes[top : top + _FITTED], top):
            bottoms = (rect.bottom() for place in range(_MISSING) for _, rect in self.tiles(line, place, cell))
            self.setRowHeight(
                line, max(_LEAST_HEIGHT, len(scene.missing) * 16 + 6, *(bottom + GAP + 2 for bottom in bottoms))
            )
        self._repaint()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (index := self.indexAt(point)).isValid():
            tiles = self.tiles(index.row(), index.column(), self.visualRect(index))
            scene: Group = self.panel.scenes[index.row()].scene
            self.panel.group_chosen.emit(next((tile.setup for tile, rect in tiles if rect.contains(point)), scene))

    def _repaint(self) -> None:
        self.viewport().update()


class _Cell(QStyledItemDelegate):
    def __init__(self, table: _Table) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scene, cell = self._table.panel.scenes[index.row()], option.rect
        line = QRect(cell.x() + 6, cell.y() + 3, cell.width() - 8, 16)
        if index.column() == 0:
            takes = sum(len(setup.takes) for setup in scene.setups)
            draw_text(painter, line, scene.scene.title)
            draw_text(painter, line.translated(0, 16), counted(len(scene.setups), "setup"), theme.MUTED)
            draw_text(painter, line.translated(0, 31), counted(takes, "take"), theme.MUTED)
        for place, pickup in enumerate(scene.missing if index.column() == _MISSING else ()):
            draw_text(painter, line.translated(0, 16 * place), pickup.what, theme.WARNING)
        for setup, rect in self._table.tiles(index.row(), index.column(), cell):
            take = setup.takes[0]
            draw_fitted(painter, rect, self._table.thumbnails.get(Frame(take.clip, take.poster_frame)))
            if len(setup.takes) > 1:
                badge = QRect(rect.right() - 23, rect.bottom() - 13, 24, 14)
                painter.fillRect(badge, theme.SHADE)
                draw_text(painter, badge, f"×{len(setup.takes)}", theme.TEXT, CENTRE)
