"""Starts the window."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from ave_desktop.core.errors import AveError
from ave_desktop.gui.display import has_display
from ave_desktop.gui.main_window import MainWindow
from ave_desktop.gui.theme import apply_theme
from ave_desktop.library.library import Library


def stay_responsive(application: QApplication) -> None:
    """Keeps the interpreter from holding the window's thread."""
    # Painting gives up the interpreter's lock hundreds of times, and each time waits this long for a busy lane.
    # Windows waits in whole milliseconds, and would take less for none at all.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    # A full collection takes 0.1 s with a large library, so it waits until the editor has turned to another program.
    gc.freeze()
    application.applicationStateChanged.connect(
        lambda state: state != Qt.ApplicationState.ApplicationActive and gc.collect()
    )


def run_window(library: Library, folders: Sequence[Path], device: str) -> int:
    if not has_display():
        raise AveError("There is no display to open the window on. `ave-desktop import FOLDER` works without one.")
    application = QApplication(["ave-desktop"])
    apply_theme(application)
    window = MainWindow(library, device)
    stay_responsive(application)
    window.resize(window.size().boundedTo(window.screen().availableSize()))
    window.show()
    window.footage.import_paths(folders)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return application.exec()
