"""Shows what an import is about to bring in, long before it has analysed it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ave_desktop.core.errors import DamagedError, UnsupportedError
from ave_desktop.core.progress import Progress, Report
from ave_desktop.library.library import Library
from ave_desktop.media.poster import poster
from ave_desktop.media.scan import scan

MOST_PREVIEWS = 36
"""A few screens' worth. By the time that they have been analysed, there are shots to look at."""


def preview_footage(library: Library, paths: Sequence[Path], report: Report) -> None:
    """Reports a picture of each of the first new files. What is wrong with a file is for the import to say."""
    known = {known.path for known in library.clips.known().values()}
    new = (source for source in scan(paths, known).sources if source.path not in known and not source.original)
    for source in islice(new, MOST_PREVIEWS):
        with suppress(DamagedError, UnsupportedError):
            report(Progress("Previewing", preview=(source.path, poster(source.proxy or source.path))))
