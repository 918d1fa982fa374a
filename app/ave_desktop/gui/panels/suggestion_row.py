"""Paints one suggestion: its picture, its reason, its tags and its range."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from ave_desktop.core.words import running_time
from ave_desktop.gui import captions, theme
from ave_desktop.gui.browser.model import Index
from ave_desktop.gui.images import Frame, Images
from ave_desktop.gui.widgets import (
    RIGHT,
    draw_fitted,
    draw_text,
)

if TYPE_CHECKING:
    from ave_desktop.services.cutting.suggesting import Suggestion


class SuggestionRow(QStyledItemDelegate):
    def __init__(self, parent: QWidget, suggestion_at: Callable[[int], Suggestion], thumbnails: Images) -> None:
        super().__init__(parent)
        self._suggestion_at, self._thumbnails = suggestion_at, thumbnails

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(200, 58)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        suggestion, rect = self._suggestion_at(index.row()), option.rect
        excerpt, clip = suggestion.excerpt, suggestion.excerpt.clip
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, theme.CHOSEN)
        image = self._thumbnails.get(Frame(clip, excerpt.middle_frame))
        draw_fitted(painter, QRect(rect.x() + 6, rect.y() + 3, 92, 52), image)
        line = QRect(rect.x() + 106, rect.y() + 4, rect.width() - 112, 17)
        draw_text(painter, line, suggestion.reason[:1].upper() + suggestion.reason[1:])
        draw_text(
            painter,
            line.translated(0, 16),
            captions.tag_line(suggestion.shot.tags, suggestion.shot.confidence),
            theme.MUTED,
        )
        draw_text(
            painter, line.adjusted(0, 32, -44, 32), f"{clip.name}  {clip.timecode_at(excerpt.start_frame)}", theme.MUTED
        )
        draw_text(painter, line.translated(0, 32), running_time(excerpt.end - excerpt.start), theme.MUTED, RIGHT)
