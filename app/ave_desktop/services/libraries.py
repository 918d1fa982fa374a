"""Where the library is."""

import os
from pathlib import Path

from platformdirs import user_data_path

from ave_desktop.library.library import Library


def open_library(folder: Path | None = None) -> Library:
    """The one named, else the one in AVE_LIBRARY, else the user's own. It is made if it doesn't exist."""
    chosen = folder or os.environ.get("AVE_LIBRARY") or user_data_path("ave-desktop", appauthor=False)
    return Library(Path(chosen).expanduser())
