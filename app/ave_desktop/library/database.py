"""The SQLite file: opening, upgrading, and transactions."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from urllib.parse import quote

from sqlalchemy import JSON, ColumnElement, Connection, QueuePool, bindparam, create_engine, func, select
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


def file_address(path: PurePath) -> str:
    """As SQLite takes it. `as_uri` would make a Windows share's server the address's host, which SQLite refuses."""
    return "file://" + quote(os.fsencode(("/" if path.drive.endswith(":") else "") + path.as_posix()), safe="/:")


def read_only_address(path: Path) -> str:
    """Without a log, the file is all there is, and `immutable` keeps SQLite from starting one."""
    return f"{file_address(path)}?{'mode=ro' if path.with_name(f'{path.name}-wal').exists() else 'immutable=1'}"


def is_writable(folder: Path) -> bool:
    """Of a folder that exists, and of the library in it if there is one."""
    return all(os.access(place, os.W_OK) for place in (folder, *filter(os.path.exists, [folder / FILE_NAME])))


class Database:
    """Safe to share between threads, and between the window and the command line: writers take turns."""

    def __init__(self, folder: Path, before_commit: Callable[[Database], None]) -> None:
        self.folder, self._before_commit = folder.absolute(), before_commit
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AveError(f"The library folder {folder} can't be made: {error.strerror}.") from error
        self._file = self.folder / FILE_NAME
        self._copy: TemporaryDirectory[str] | None = None
        self._open = threading.local()
        self.read_only = False
        if os.path.exists(self._file) and not is_writable(self.folder):  # noqa: PTH110 - never raises
            self._open_read_only()
        else:
            self._open_for_writing()

    def close(self) -> None:
        self._engine.dispose()
        if self._copy:
            self._copy.cleanup()

    def _connect(self, address: str) -> None:
        def connect() -> sqlite3.Connection:
            connection = sqlite3.connect(
                address, timeout=_PATIENCE, isolation_level=None, check_same_thread=False, uri=True
            )
            connection.execute("PRAGMA foreign_keys = ON")
            return connection

        self._engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool)

    def _open_for_writing(self) -> None:
        self._connect(file_address(self._file))
        if self._version() != FORMAT_VERSION:
            self._upgrade()
        with self._transaction("PRAGMA journal_mode = WAL"):  # Only now, so that a file that isn't ours is untouched.
            pass

    def _open_read_only(self) -> None:
        """A library that has to be upgraded, or whose log has to be replayed, is read from a temporary copy."""
        self._connect(read_only_address(self._file))
        is_current = False
        with suppress(AveError):
            is_current = self._version() == FORMAT_VERSION
        if not is_current:
            self._engine.dispose()
            self._copy = TemporaryDirectory(prefix="ave-desktop-")
            try:
                for path in filter(Path.exists, (self._file, self.folder / f"{FILE_NAME}-wal")):
                    shutil.copyfile(path, Path(self._copy.name, path.name))
            except OSError as error:
                raise AveError(f"The library in {self.folder} can't be read: {error.strerror}.") from error
            self._file = Path(self._copy.name, FILE_NAME)
            self._open_for_writing()
        self.read_only = True

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing. Transactions opened inside it are part of it."""
        if self.read_only:
            raise AveError(f"The library in {self.folder} is read-only. Copy its folder elsewhere to work on it.")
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
                "The library has changed since then, so this change no longer fits it and was not saved."
            ) from error
        except DBAPIError as error:
            raise AveError(
                f"The library in {self.folder} can't be used: {error.orig}. All that was saved so far is kept."
            ) from error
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
            if found not in (None, FORMAT_VERSION) and not self._copy:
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
