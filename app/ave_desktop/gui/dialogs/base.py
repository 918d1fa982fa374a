"""What the dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from ave_desktop.gui.images import Images
from ave_desktop.gui.viewer.viewer import Viewer


class KeyedDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def on_key(self, key: str, do: Callable[[], object]) -> None:
        """Whichever of the dialog's controls has the focus."""
        QShortcut(QKeySequence(key), self).activated.connect(do)


class ViewingDialog(KeyedDialog):
    def __init__(self, parent: QWidget, title: str, thumbnails: Images) -> None:
        super().__init__(parent, title)
        self.viewer = Viewer(thumbnails)
        self.viewer.setMinimumSize(600, 410)
        self.on_key("Space", self.viewer.transport.toggle)
        self.finished.connect(self.viewer.transport.close)
