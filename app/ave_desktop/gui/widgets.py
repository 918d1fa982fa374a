"""Small builders, through which all text reaches the screen as plain text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QImage, QPainter, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ave_desktop.gui import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
STRETCH = None
NO_FOCUS, TAB_FOCUS = Qt.FocusPolicy.NoFocus, Qt.FocusPolicy.TabFocus
"""A click on a control leaves the keys with the shots."""


def configured[W: QWidget](widget: W, **properties: object) -> W:
    """Sets Qt properties by name. PySide's constructors do too, but its type stubs leave out the inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False, shrink: bool = False) -> QLabel:
    """`role` is a name in the style sheet. A label that may shrink never pushes the window wider."""
    made = configured(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), objectName=role)
    if shrink:
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return made


def tooltip(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = configured(QPushButton(text, autoDefault=False), objectName=role, focusPolicy=TAB_FOCUS)
    made.clicked.connect(lambda: clicked())
    return made


def tool(action: QAction, *, with_text: bool = False) -> QToolButton:
    made = configured(QToolButton(), focusPolicy=NO_FOCUS)
    made.setDefaultAction(action)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


class Choice(QComboBox):
    """Ignores the wheel, so that scrolling past it changes nothing."""

    def __init__(self, options: dict[str, object] | None = None) -> None:
        super().__init__(maxVisibleItems=20)
        self.setFocusPolicy(TAB_FOCUS)
        for title, value in (options or {}).items():
            self.addItem(title, value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _fill(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, spacing)


def column(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, spacing)


def holder(layout: QLayout, role: str = "") -> QWidget:
    made = configured(QWidget(), objectName=role)
    made.setLayout(layout)
    return made


def bar(*parts: QWidget | QLayout | None) -> QWidget:
    """A strip of controls above or below a panel."""
    made = holder(row(*parts, margin=4), "bar")
    made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return made


def tab_bar(*titles: str) -> QTabBar:
    made = configured(QTabBar(drawBase=False), focusPolicy=NO_FOCUS)
    for title in titles:
        made.addTab(title)
    return made


def ask_name(parent: QWidget, title: str, name: str = "") -> str | None:
    typed, accepted = QInputDialog.getText(parent, title, "Name:", text=name)
    return typed if accepted else None


def draw_text(
    painter: QPainter, rect: QRect, text: str, colour: QColor = theme.TEXT, align: Qt.AlignmentFlag = LEFT
) -> None:
    painter.setPen(colour)
    fitted = painter.fontMetrics().elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideRight, rect.width())
    if fitted != "…":
        painter.drawText(rect, align, fitted)


def draw_fitted(painter: QPainter, rect: QRect, image: QImage | None) -> None:
    """Whole and centred, on black."""
    painter.fillRect(rect, Qt.GlobalColor.black)
    if image is not None and not image.isNull():
        size = image.size().toSizeF().scaled(rect.size().toSizeF(), Qt.AspectRatioMode.KeepAspectRatio)
        target = QRectF(0, 0, size.width(), size.height())
        target.moveCenter(QRectF(rect).center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, image)
