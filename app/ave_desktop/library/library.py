"""One library folder, and the parts of it."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from ave_desktop.library.analyses import Analyses
from ave_desktop.library.clips import Clips
from ave_desktop.library.database import Database
from ave_desktop.library.edits import Edits
from ave_desktop.library.embeddings import Embeddings
from ave_desktop.library.groupings import Groupings
from ave_desktop.library.learned import Learned
from ave_desktop.library.listings import Listings
from ave_desktop.library.recuts import Recuts
from ave_desktop.library.settings import Settings
from ave_desktop.library.shots import Shots
from ave_desktop.library.timelines import Timelines
from ave_desktop.library.transcripts import Transcripts


class Library:
    def __init__(self, folder: Path) -> None:
        database = self._database = Database(folder, lambda written: Listings(written).update())
        self.folder, self.read_only = database.folder, database.read_only
        self.clips = Clips(database)
        self.shots = Shots(database)
        self.listings = Listings(database)
        self.groupings = Groupings(database)
        self.analyses = Analyses(database)
        self.edits = Edits(database)
        self.recuts = Recuts(database)
        self.timelines = Timelines(database)
        self.settings = Settings(database)
        self.embeddings = Embeddings(database)
        self.transcripts = Transcripts(database)
        self.learned = Learned(database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def reading(self) -> AbstractContextManager[object]:
        """Everything read inside sees one state of the library."""
        return self._database.reading()

    def writing(self) -> AbstractContextManager[object]:
        """Everything written inside is saved together, or not at all."""
        return self._database.writing()
