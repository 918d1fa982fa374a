"""What the window remembers. It is kept beside the library, so each job opens as it was left."""

from pathlib import Path

from PySide6.QtCore import QSettings


class Preferences(QSettings):
    def __init__(self, library_folder: Path) -> None:
        super().__init__(str(library_folder / "window.ini"), QSettings.Format.IniFormat)

    def place(self, purpose: str) -> str:
        """The folder that was last used for it."""
        return self.text(f"places/{purpose}", str(Path.home()))

    def text(self, key: str, default: str = "") -> str:
        return str(self.value(key, default, str))
