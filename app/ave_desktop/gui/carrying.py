"""Dragging shots to the timeline."""

from collections.abc import Callable, Sequence
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from ave_desktop.core.timeline import Excerpt


class DropTarget(Protocol):
    def hover(self, at: QPoint | None, excerpts: Sequence[Excerpt]) -> bool:
        """Shows where a drop at that screen position would land. False if it would land nowhere."""

    def drop(self, at: QPoint, excerpts: Sequence[Excerpt]) -> None: ...


class Carrier(QObject):
    """Follows the mouse itself. The drag never leaves the window, so it needs no system drag and its nested loop."""

    def __init__(self, source: QWidget, pick_up: Callable[[QPoint], Sequence[Excerpt]], target: DropTarget) -> None:
        super().__init__(source)
        self._source, self._pick_up, self._target = source, pick_up, target
        self._pressed: QPoint | None = None
        self._load: Sequence[Excerpt] = ()
        source.installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        place, on_screen = event.position().toPoint(), event.globalPosition().toPoint()
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = place
        elif event.type() == QEvent.Type.MouseMove and self._pressed is not None:
            if not self._load and (place - self._pressed).manhattanLength() >= QApplication.startDragDistance():
                self._load = self._pick_up(self._pressed)
            if self._load:
                welcome = self._target.hover(on_screen, self._load)
                self._source.setCursor(Qt.CursorShape.DragCopyCursor if welcome else Qt.CursorShape.ClosedHandCursor)
            return True
        elif event.type() == QEvent.Type.MouseButtonRelease:
            load, self._load, self._pressed = self._load, (), None
            if load:
                self._source.unsetCursor()
                self._target.hover(None, ())
                self._target.drop(on_screen, load)
                return True
        return False
