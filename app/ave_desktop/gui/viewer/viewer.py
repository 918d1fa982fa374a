"""The picture, a scrub bar with in and out marks, and timecode."""

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ave_desktop.core.timecode import Timecode
from ave_desktop.core.timeline import Excerpt
from ave_desktop.core.words import running_time
from ave_desktop.gui import theme
from ave_desktop.gui.images import Frame, Images, Unavailable
from ave_desktop.gui.viewer.reel import Reel, SourceReel, TimelineReel
from ave_desktop.gui.viewer.transport import Transport
from ave_desktop.gui.widgets import CENTRE, NO_FOCUS, STRETCH, bar, column, configured, draw_fitted, label


def steer(transport: Transport, event: QKeyEvent) -> bool:
    """The keys that move a playhead, for the widgets that have one. True if this was one."""
    key, far = Qt.Key, 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
    steps = {key.Key_Left: -far, key.Key_Right: far, key.Key_Home: -(2**31), key.Key_End: 2**31}.get(key(event.key()))
    if steps:
        transport.step(steps)
    return bool(steps)


class Viewer(QWidget):
    left = Signal()
    refused = Signal(str)

    def __init__(self, thumbnails: Images) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.transport = Transport(self)
        self.marks: tuple[int, int] | None = None
        """In and exclusive out, as positions."""
        self.screen_ = _Screen(self.transport, thumbnails)
        self.scrubber = _Scrubber(self)
        self.title, self.timecode, self._aside = label(shrink=True), label(role="timecode"), label(role="muted")
        self._play = configured(QToolButton(), focusPolicy=NO_FOCUS, toolTip="Play or pause (Space)")
        self._play.clicked.connect(self.transport.toggle)
        controls = bar(self._play, self.timecode, STRETCH, self._aside)
        self.setLayout(column(bar(self.title), self.screen_, self.scrubber, controls, spacing=0))
        self.transport.moved.connect(self._describe)
        self._describe()

    def show_reel(self, reel: Reel | None, position: int = 0, marks: tuple[int, int] | None = None) -> None:
        self.marks = marks
        self.transport.load(reel, position)

    def show_excerpt(self, whole: Excerpt, frame: int | None = None, marked: Excerpt | None = None) -> None:
        first = whole.start_frame
        marks = (marked.start_frame - first, marked.end_frame - first) if marked and marked != whole else None
        self.show_reel(SourceReel(whole), (first if frame is None else frame) - first, marks)

    @property
    def marked(self) -> Excerpt | None:
        """The source between the marks, or all of it."""
        reel = self.transport.reel
        if not isinstance(reel, SourceReel):
            return None
        first, (start, end) = reel.excerpt.start_frame, self.marks or (0, reel.length)
        return Excerpt(reel.excerpt.clip, first + start, first + end)

    def mark(self, *, out: bool) -> None:
        """The frame on screen is inside the marks. A mark that crosses the other one clears it."""
        reel, at = self.transport.reel, self.transport.position
        if isinstance(reel, SourceReel):
            start, end = self.marks or (0, reel.length)
            self.marks = (start if start <= at else 0, at + 1) if out else (at, end if at < end else reel.length)
            self._describe()
        else:
            trim = " In the timeline, [ and ] trim to the playhead." if reel else ""
            self.refused.emit(f"In and out mark part of a shot, so choose one in the browser first.{trim}")

    def clear_marks(self) -> None:
        self.marks = None
        self._describe()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        if not steer(self.transport, event):
            super().keyPressEvent(event)

    def _describe(self) -> None:
        reel, position, speed = self.transport.reel, self.transport.position, self.transport.speed
        source = reel.source_at(position) if reel else None
        title, timecode, aside = "No shot selected", str(source[0].timecode_at(source[1])) if source else "", ""
        if isinstance(reel, TimelineReel):
            title, aside = f"Timeline: {reel.timeline.name}", f"{source[0].name[-28:]}  {timecode}" if source else ""
            timecode = str(Timecode(position, reel.timeline.rate))
        elif marked := self.marked:
            clip, title = marked.clip, marked.clip.name
            aside = "Still" if clip.still else running_time(marked.end - marked.start)
            if self.marks:
                aside = f"{clip.timecode_at(marked.start_frame)} to {clip.timecode_at(marked.end_frame)}"
        self.title.setText(title)
        self.timecode.setText((timecode or "--:--:--:--") + (f"  {speed}×" if speed not in (0, 1) else ""))
        self._aside.setText(aside)
        self._play.setIcon(theme.icon("pause" if speed else "play"))
        self._play.setEnabled(reel is not None)
        self.scrubber.update()


class _Screen(QWidget):
    def __init__(self, transport: Transport, thumbnails: Images) -> None:
        super().__init__(minimumSize=QSize(240, 135))
        self._transport, self._thumbnails = transport, thumbnails
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        transport.pictured.connect(self._repaint)
        thumbnails.arrived.connect(self._repaint)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        size = self.size() * self.devicePixelRatioF()
        self._transport.set_box(size.width(), size.height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        transport, image = self._transport, self._transport.image
        with QPainter(self) as painter:
            if (
                isinstance(image, Unavailable)
                and transport.reel
                and (source := transport.reel.source_at(transport.position))
            ):
                draw_fitted(painter, self.rect(), self._thumbnails.get(Frame(*source)))
                painter.fillRect(self.rect(), theme.SHADE)
                painter.setPen(theme.TEXT)
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), CENTRE | Qt.TextFlag.TextWordWrap, image.reason)
            else:
                draw_fitted(painter, self.rect(), image)

    def _repaint(self) -> None:
        self.update()


class _Scrubber(QWidget):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer = viewer
        self.setFixedHeight(14)

    def paintEvent(self, _event: QPaintEvent) -> None:
        transport = self._viewer.transport
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.PANEL)
            painter.fillRect(0, 6, self.width(), 3, theme.LINE)
            if transport.reel:
                scale = (self.width() - 2) / transport.reel.length
                if marks := self._viewer.marks:
                    painter.fillRect(int(marks[0] * scale), 4, int((marks[1] - marks[0]) * scale) + 2, 7, theme.ACCENT)
                painter.fillRect(int(transport.position * scale), 1, 2, 13, theme.TEXT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._seek(event.position().toPoint())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._seek(event.position().toPoint())

    def _seek(self, point: QPoint) -> None:
        if reel := self._viewer.transport.reel:
            self._viewer.transport.seek(point.x() * reel.length // self.width())
