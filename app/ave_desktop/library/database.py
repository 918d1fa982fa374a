"""The SQLite file: opening, upgrading, and transactions."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import JSON, URL, ColumnElement, Connection, bindparam, create_engine, event, func, select
from sqlalchemy.exc import DBAPIError, IntegrityError
lazy from alembic import command, config, script

from ave_desktop.core.errors import AveError
from ave_desktop.library.schema import FORMAT_VERSION

FILE_NAME = "library.sqlite"
MIGRATIONS = Path(__file__).parent / "migrations"
_PATIENCE = 60
"""Seconds to wait for another writer."""


def among(column: ColumnElement[int], ids: Iterable[int] | None = None) -> ColumnElement[bool]:
    """`column IN ids`, for any number of ids.

    Making a statement takes longer than running it, so a busy one is made once without them, and run with `ids`.
    """
    listed = bindparam("ids", type_=JSON) if ids is None else bindparam(None, list(ids), JSON)
    return column.in_(select(func.json_each(listed).table_valued("value")))


class Database:
    """Safe to share between threads, and between the window and the command line: writers take turns."""

    def __init__(self, folder: Path, before_commit: Callable[[Database], None]) -> None:
        self.folder, self._before_commit = folder.absolute(), before_commit
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AveError(f"The library folder {folder} can't be made: {error.strerror}.") from error
        url = URL.create("sqlite", database=str(self.folder / FILE_NAME))
        self._engine = create_engine(url, connect_args={"timeout": _PATIENCE, "isolation_level": None})
        event.listen(self._engine, "connect", lambda connection, _: connection.execute("PRAGMA foreign_keys = ON"))
        self._open = threading.local()
        if self._version() != FORMAT_VERSION:
            self._upgrade()
        with self._transaction("PRAGMA journal_mode = WAL"):  # Only now, so that a file that isn't ours is untouched.
            pass

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing. Transactions opened inside it are part of it."""
        outermost = not getattr(self._open, "writing", False)
        with self._transaction("BEGIN IMMEDIATE") as connection:
            self._open.writing = True
            try:
                yield connection
                if outermost:
                    self._before_commit(self)
            finally:
                self._open.writing = not outermost

    @contextmanager
    def caching(self) -> Iterator[Connection]:
        """A write that only saves time later, so it is given up if the disk is full or another writer is at work."""
        with suppress(AveError), self.reading() as connection:
            self._version()  # Once a transaction has read, SQLite no longer waits for its turn to write.
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if outer := getattr(self._open, "connection", None):
            yield outer
            return
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                self._open.connection = connection
                yield connection
        except IntegrityError as error:
            raise AveError(
                "The library has changed since then, and this no longer fits it. Nothing was saved."
            ) from error
        except DBAPIError as error:
            raise AveError(f"The library in {self.folder} can't be used: {error.orig}. Nothing was changed.") from error
        finally:
            self._open.connection = None

    def _version(self) -> str | None:
        with self.reading() as connection:
            tables = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
            if tables and "alembic_version" not in tables:
                raise AveError(f"{self.folder / FILE_NAME} is not an ave-desktop library.")
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() if tables else None

    def _upgrade(self) -> None:
        settings = config.Config()
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {migration.revision for migration in script.ScriptDirectory.from_config(settings).walk_revisions()}
        with self.writing() as connection:
            found = self._version()  # Another program may have got here first.
            if found is not None and found not in known:
                raise AveError(
                    f"The library in {self.folder} was saved by a newer ave-desktop (format {found}). "
                    "It has been left as it is; upgrade to open it."
                )
            if found not in (None, FORMAT_VERSION):
                self._back_up(f"library-format-{found}.backup.sqlite")
            settings.attributes["connection"] = connection
            command.upgrade(settings, "head")

    def _back_up(self, name: str) -> None:
        try:
            with (
                closing(sqlite3.connect(self.folder / FILE_NAME)) as source,
                closing(sqlite3.connect(self.folder / name)) as copy,
            ):
                source.backup(copy)
        except sqlite3.Error as error:
            raise AveError(f"The library was not upgraded, because it could not be backed up: {error}.") from error
