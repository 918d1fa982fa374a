"""Looks a library over from outside. Opening it as a Library would make it, or upgrade it."""

import sqlite3
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, NullPool, create_engine, func, select
from sqlalchemy.exc import DBAPIError

from ave_desktop.core.errors import AveError, DamagedError
from ave_desktop.core.files import FileState, Stamp
from ave_desktop.library.database import FILE_NAME, read_only_address
from ave_desktop.library.schema import FORMAT_VERSION, clips, files, shots, unreadable

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Contents(NamedTuple):
    format: str
    clips: int
    shots: int
    offline: list[Path]
    damaged: list[Path]
    """Wholly or in part, or of a kind that can't be decoded."""
    unfinished: list[Path]


def look_over(folder: Path) -> Contents | None:
    """None if there is no library yet. Raises DamagedError for a corrupt one, and AveError if it can't be told."""
    path = folder.absolute() / FILE_NAME
    if not path.exists():
        return None
    address = read_only_address(path)
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True), poolclass=NullPool)
    try:
        with engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            return _look_over(connection)
    except DBAPIError as error:
        damaged = getattr(error.orig, "sqlite_errorname", "").startswith(_DAMAGE)
        raise (DamagedError if damaged else AveError)(str(error.orig)) from error


def _look_over(connection: Connection) -> Contents | None:
    """Reads only columns that every format has."""
    tables = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
    if not tables:
        return None
    if "alembic_version" not in tables:
        raise AveError("it is not an ave-desktop library")
    found = str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
    if not found.isdecimal() or int(found) > int(FORMAT_VERSION):
        raise AveError(f"it was saved by a newer ave-desktop (format {found})")
    if (complaint := connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()) != "ok":
        raise DamagedError(complaint.splitlines()[-1])
    if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise DamagedError(f"a row of {orphan[0]} belongs to nothing in {orphan[2]}")
    copies = defaultdict(list)
    for clip_id, path, *stamp in connection.execute(
        select(files.c.clip_id, files.c.path, files.c.size, files.c.modified)
    ):
        copies[clip_id].append(FileState(path, Stamp(*stamp)))
    rows = connection.execute(select(clips.c.id, clips.c.path, clips.c.reason, clips.c.complete)).all()
    return Contents(
        found,
        len(rows),
        connection.execute(select(func.count()).select_from(shots)).scalar_one(),
        offline=[row.path for row in rows if not any(copy.is_present() for copy in copies[row.id])],
        damaged=[*(row.path for row in rows if row.reason), *connection.scalars(select(unreadable.c.path))],
        unfinished=[row.path for row in rows if not row.complete],
    )
