"""Clips, the files that hold them, and the files that held none."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, insert, select, union, update

from ave_desktop.core.clip import Clip, Status, Unreadable
from ave_desktop.core.errors import AveError
from ave_desktop.core.files import Change, FileState, Fingerprint, Stamp
from ave_desktop.library.database import Database, among
from ave_desktop.library.schema import (
    clips,
    corrections,
    files,
    groups,
    marks,
    memberships,
    shots,
    signatures,
    timeline_items,
    unlisted,
    unreadable,
)

_FIELDS = [field.name for field in fields(Clip) if field.name in clips.c and field.name != "id"]
_CLIPS = select(clips).where(among(clips.c.id))
_COPIES = select(files).where(among(files.c.clip_id)).order_by(files.c.path)
_TOUCH = insert(unlisted).prefix_with("OR IGNORE").from_select(["clip_id"], select(clips.c.id).where(among(clips.c.id)))
_REVISE = update(clips).where(among(clips.c.id)).values(samples_revision=clips.c.samples_revision + 1)
_UNSIGN = delete(signatures).where(among(signatures.c.clip_id))


class Known(NamedTuple):
    """How far the library has got with a clip."""

    id: int
    fingerprint: Fingerprint
    path: Path
    model: str
    complete: bool
    camera: str | None
    lut: Path | None
    lut_hash: str | None
    proxy: Path | None
    follows: Path | None


def _stamp(row: Row) -> Stamp:
    return Stamp(row.size, row.modified, row.changed)


def clip_values(clip: Clip) -> dict[str, Any]:
    return {name: getattr(clip, name) for name in _FIELDS}


def clip_from(clip_id: int, stored: Mapping[Any, Any]) -> Clip:
    values = {name: stored[name] for name in _FIELDS}
    values["audio_channels"] = tuple(values["audio_channels"])
    return Clip(id=clip_id, status=Status.DAMAGED if stored["reason"] else Status.READY, **values)


def touch(connection: Connection, clip_ids: Iterable[int]) -> None:
    """For every write that changes a clip, its files or its shots: they are listed again before it commits."""
    connection.execute(_TOUCH, {"ids": list(clip_ids)})


def touch_samples(connection: Connection, clip_ids: Iterable[int], *, looks: bool = True) -> None:
    """For every write that changes a clip's samples; without `looks`, only their embeddings."""
    ids = {"ids": list(clip_ids)}
    connection.execute(_REVISE, ids)
    if looks:
        connection.execute(_UNSIGN, ids)


def worked_on(connection: Connection, clip_id: int) -> list[Row]:
    """The shots of a clip that carry something of the editor's."""
    named = select(groups.c.id).where(groups.c.kind == memberships.c.kind, groups.c.name.is_not(None))
    own = shots.c.id
    carries = union(
        select(corrections.c.shot_id).where(corrections.c.shot_id == own).correlate(shots),
        select(marks.c.shot_id).where(marks.c.shot_id == own).correlate(shots),
        select(memberships.c.shot_id)
        .where(memberships.c.shot_id == own, memberships.c.by_editor | memberships.c.group_id.in_(named))
        .correlate(shots),
    ).exists()
    wanted = select(own, shots.c.start_frame, shots.c.end_frame, shots.c.opening)
    return list(connection.execute(wanted.where(shots.c.clip_id == clip_id, shots.c.cut_by_editor | carries)))


class Clips:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ids(self) -> list[int]:
        with self._database.reading() as connection:
            return sorted(connection.scalars(select(clips.c.id)))

    def load(self, ids: Iterable[int]) -> dict[int, Clip]:
        """Each at the path where it was last seen."""
        with self._database.reading() as connection:
            return {
                row["id"]: clip_from(row["id"], row)
                for row in connection.execute(_CLIPS, {"ids": list(ids)}).mappings()
            }

    def copies(self, ids: Iterable[int]) -> dict[int, list[FileState]]:
        found = defaultdict(list)
        with self._database.reading() as connection:
            for row in connection.execute(_COPIES, {"ids": list(ids)}):
                found[row.clip_id].append(FileState(row.path, _stamp(row)))
        return found

    def known(self, only: int | None = None) -> dict[int, Known]:
        wanted = select(*(clips.c[name] for name in Known._fields))
        with self._database.reading() as connection:
            rows = connection.execute(wanted if only is None else wanted.where(clips.c.id == only))
            return {id_: Known(id_, Fingerprint.parse(fingerprint), *rest) for id_, fingerprint, *rest in rows}

    def link(self, clip_id: int, file: FileState, *, alone: bool = False) -> Path | None:
        """Notes that this file holds the clip; with `alone`, that no other does. Gives the old path if it has moved."""
        with self._database.writing() as connection:
            ours = clips.c.id == clip_id
            home, copies = connection.execute(select(clips.c.path).where(ours)).scalar_one(), self.copies([clip_id])
            moved = home != file.path and (alone or not any(c.path == home and c.is_present() for c in copies[clip_id]))
            if alone or moved or file not in copies[clip_id]:
                self.unlink_others(file, but=clip_id)
                connection.execute(delete(unreadable).where(unreadable.c.path == file.path))
                connection.execute(delete(files).where(files.c.clip_id == clip_id, (files.c.path == file.path) | alone))
                connection.execute(insert(files), {"clip_id": clip_id, "path": file.path, **file.stamp._asdict()})
                connection.execute(update(clips).where(ours).values(path=file.path if moved else home))
                touch(connection, [clip_id])
            return home if moved else None

    def unlink_others(self, file: FileState, but: int | None = None) -> None:
        """This file is none of the other clips that have been at its path, though its size and date may say so.

        Those clips stay, and so does what tells them when their card is back.
        """
        with self._database.writing() as connection:
            for row in connection.execute(select(files).where(files.c.path == file.path)).all():
                if row.clip_id != but:
                    if _stamp(row).change_to(file.stamp) is not Change.WRITTEN:
                        connection.execute(delete(files).filter_by(path=row.path, clip_id=row.clip_id))
                    touch(connection, [row.clip_id])

    def drop_unfinished_copy(self, clip_id: int, file: FileState) -> None:
        """Forgets what was imported of this recording while it was cut short, unless the editor has used that."""
        with self._database.writing() as connection:
            recorded = select(clips.c.recorded).where(clips.c.id == clip_id).scalar_subquery()
            shorter = select(files.c.clip_id).where(files.c.path == file.path, files.c.size < file.stamp.size)
            earlier = select(clips.c.id).where(clips.c.id.in_(shorter), clips.c.reason.is_not(None))
            for id_, copies in self.copies(connection.scalars(earlier.where(clips.c.recorded == recorded))).items():
                if len(copies) == 1:
                    with suppress(AveError):
                        self.forget([id_], with_work=False)

    def set_fingerprint(self, clip_id: int, fingerprint: Fingerprint) -> None:
        with self._database.writing() as connection:
            connection.execute(update(clips).where(clips.c.id == clip_id).values(fingerprint=str(fingerprint)))

    def move_companions(self, clip_id: int, proxy: Path | None, follows: Path | None) -> None:
        """A proxy is only taken on in place of one that analysis has checked against the original."""
        ours = update(clips).where(clips.c.id == clip_id)
        with self._database.writing() as connection:
            connection.execute(ours.values(follows=follows))
            connection.execute(ours.where(clips.c.proxy.is_not(None)).values(proxy=proxy))
            touch(connection, [clip_id])

    def unreadable(self) -> list[Unreadable]:
        with self._database.reading() as connection:
            rows = connection.execute(select(unreadable).order_by(unreadable.c.path))
            return [Unreadable(row.path, Status(row.status), row.reason) for row in rows]

    def add_unreadable(self, failure: Unreadable) -> None:
        with self._database.writing() as connection:
            connection.execute(insert(unreadable).prefix_with("OR REPLACE").values(**vars(failure)))

    def forget_unreadable(self, paths: Iterable[Path]) -> None:
        with self._database.writing() as connection:
            for path in paths:
                connection.execute(delete(unreadable).where(unreadable.c.path == path))

    def forget(self, ids: Iterable[int], *, with_work: bool) -> None:
        """Removes clips from the library, never from the drive."""
        with self._database.writing() as connection:
            for clip in self.load(ids).values():
                if connection.scalar(select(timeline_items).where(timeline_items.c.clip_id == clip.id)) is not None:
                    raise AveError(f"{clip.name} is used in a timeline, so nothing was removed.")
                if not with_work and worked_on(connection, clip.id):
                    raise AveError(f"{clip.name} has corrections or notes, so nothing was removed. --force removes it.")
                connection.execute(delete(clips).where(clips.c.id == clip.id))
