import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from ave_desktop.core.errors import AveError, HaltError
from ave_desktop.library import analyses, database, schema
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.correcting import editing
from made import clip, stock


def sql(library, statement):
    with closing(sqlite3.connect(library.folder / database.FILE_NAME, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_build_the_schema(library):
    virtual = tuple(name for (name,) in sql(library, "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'"))
    options = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith(virtual)}
    with create_engine(f"sqlite:///{library.folder / database.FILE_NAME}").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), schema.metadata) == []
    assert sql(library, "SELECT version_num FROM alembic_version") == [(schema.FORMAT_VERSION,)]
    assert sql(library, "PRAGMA journal_mode") == [("wal",)]


def test_a_library_from_a_newer_version_is_refused_untouched(tmp_path):
    with Library(tmp_path) as library:
        sql(library, "UPDATE alembic_version SET version_num = '999'")
    before = (tmp_path / database.FILE_NAME).read_bytes()
    with pytest.raises(AveError, match="newer ave-desktop"):
        Library(tmp_path)
    assert (tmp_path / database.FILE_NAME).read_bytes() == before


def test_a_file_that_is_no_library_is_refused_untouched(tmp_path):
    (tmp_path / database.FILE_NAME).write_text("call sheet " * 50)
    with pytest.raises(AveError, match="not a database"):
        Library(tmp_path)
    assert (tmp_path / database.FILE_NAME).read_text() == "call sheet " * 50


@pytest.mark.parametrize("fails", [False, True])
def test_an_upgrade_is_backed_up_first_and_is_whole_or_undone(library, tmp_path, monkeypatch, fails):
    stock(library, clip(tmp_path / "a.mov"), [100])
    scripts = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    steps = "op.execute('DELETE FROM shots')" + ("; op.execute('nonsense')" if fails else "")
    (scripts / "versions" / "next.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'next', '{schema.FORMAT_VERSION}'\ndef upgrade(): {steps}\n"
    )
    monkeypatch.setattr(database, "MIGRATIONS", scripts)
    monkeypatch.setattr(database, "FORMAT_VERSION", "next")
    if fails:
        with pytest.raises(AveError):
            Library(library.folder)
    else:
        Library(library.folder)
    assert sql(library, "SELECT count(*) FROM shots") == [(2 if fails else 0,)]
    (backup,) = library.folder.glob("*backup*.sqlite")
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute("SELECT count(*) FROM shots").fetchone() == (2,)


def test_a_full_disk_is_a_clear_error_and_loses_nothing(library, tmp_path):
    (shot,) = stock(library, clip(tmp_path / "a.mov"))
    editing.mark(library, [shot.id], note="keep me")
    with pytest.raises(AveError, match="disk is full"), library.writing() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        editing.mark(library, [shot.id], note="x" * 20_000)
    assert Catalogue().refreshed(library).shot(shot.id).note == "keep me"


def test_a_full_library_refuses_new_clips_until_others_are_removed(library, tmp_path, monkeypatch):
    monkeypatch.setattr(analyses, "MAX_SHOTS", 3)
    first, _ = stock(library, clip(tmp_path / "a.mov"), [100])
    with pytest.raises(HaltError, match="3 shots at most"):  # After which an import still groups what it stored.
        stock(library, clip(tmp_path / "b.mov"), [100])
    library.clips.forget([first.clip.id], with_work=False)
    assert len(stock(library, clip(tmp_path / "b.mov"), [100, 200])) == 3


def test_two_programs_can_write_to_one_library(library, tmp_path):
    (shot,) = stock(library, clip(tmp_path / "a.mov"))

    def add_keywords(prefix):
        with Library(library.folder) as own:
            for number in range(15):
                editing.mark(own, [shot.id], add=[f"{prefix}{number}"])

    threads = [threading.Thread(target=add_keywords, args=(prefix,)) for prefix in "ab"]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert len(Catalogue().refreshed(library).shot(shot.id).keywords) == 30


@pytest.mark.parametrize("version", [None, 1])
def test_a_read_only_library_is_browsed_and_exported_and_left_as_it_is(version, tmp_path, monkeypatch, ave):
    folder = tmp_path / "library"
    with Library(folder) as library:
        stock(library, clip(tmp_path / "a.mov"), [100])
    if version:
        shutil.copy(Path(__file__).with_name("formats") / f"{version}.sqlite", folder / database.FILE_NAME)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(database, "is_writable", lambda _: False)  # Permissions don't stop root, who may run this.
    shots = ave("shots")
    assert ave("export", "All", "--shots", "", "--to", "csv", "-o", tmp_path / "log.csv")["shots"] == len(shots) > 1
    assert "is read-only" in ave("mark", shots[0]["id"], "--rating", 3, status=1)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\nas\jobs\a #1\library.sqlite"), "file:////nas/jobs/a%20%231/library.sqlite"),
        (PureWindowsPath(r"D:\50%\library.sqlite"), "file:///D:/50%25/library.sqlite"),
        (PurePosixPath("/jobs/why?/library.sqlite"), "file:///jobs/why%3F/library.sqlite"),
    ],
)
def test_sqlite_is_given_an_address_without_a_host(path, address):
    assert database.file_address(path) == address
