"""Stores what analysis found, without disturbing what the editor has done, and gives the features back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, func, insert, select, update

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Span, Vector
from ave_desktop.core.errors import HaltError
from ave_desktop.core.files import FileState
from ave_desktop.core.shot import Opening
from ave_desktop.library.clips import Clips, clip_values, touch, touch_samples, worked_on
from ave_desktop.library.database import Database, among
from ave_desktop.library.schema import clips, embeddings, samples, shots

MAX_SHOTS = 1_000_000
AS_ANALYSED = clips.c.complete | ~shots.c.cut_by_editor
"""Whether a shot's features are of the frames that it has now."""
_LOOK = (clips.c.lut_hash, clips.c.width, clips.c.height, clips.c.rotation)
"""When one of these changes, a frame's search vector is no longer of the picture that is shown."""


class Looks(NamedTuple):
    """What grouping and suggestions compare of a shot, with a row for each sampled frame."""

    frames: list[int]
    vectors: Vector


class Analyses:
    def __init__(self, database: Database) -> None:
        self._database = database

    def pinned(self, clip_id: int) -> list[Span]:
        """The shots that a new analysis must keep as they are, because the editor has worked on them."""
        with self._database.reading() as connection:
            rows = worked_on(connection, clip_id)
        return sorted(Span(row.start_frame, row.end_frame, Opening(*row.opening)) for row in rows)

    def store(self, file: FileState, fingerprint: str, analysed: AnalysedClip, pinned: Iterable[Span] = ()) -> int:
        """The clip's id. `pinned` is what the analysis was told to keep. Nothing changes if it is out of date."""
        values = clip_values(analysed.clip) | {"model": analysed.model, "complete": analysed.complete}
        with self._database.writing() as connection:
            old = connection.execute(select(clips.c.id, *_LOOK).where(clips.c.fingerprint == fingerprint)).first()
            if old is None:
                _require_room(connection, len(analysed.shots))
                values |= {"fingerprint": fingerprint, "samples_revision": 0}
                clip_id = connection.execute(insert(clips).returning(clips.c.id), values).scalar_one()
            elif _is_current(connection, clip_id := old.id, analysed.shots, pinned):
                del values["path"]
                connection.execute(update(clips).where(clips.c.id == clip_id).values(**values))
                if list(old[1:]) != [values[column.name] for column in _LOOK]:
                    connection.execute(delete(embeddings).where(embeddings.c.clip_id == clip_id))
            else:
                return clip_id
            _replace_shots(connection, clip_id, analysed.shots)
            touch(connection, [clip_id])
            touch_samples(connection, [clip_id])
            Clips(self._database).link(clip_id, file)
        return clip_id

    def looks(self, model: str, shot_ids: Iterable[int]) -> dict[int, Looks]:
        """Of those shots that this version of the models has seen."""
        wanted = select(samples.c.shot_id, samples.c.frame, samples.c.look).join_from(samples, shots)
        # As an expression the model is only a test. Else SQLite may begin with every clip that has it.
        wanted = wanted.join_from(shots, clips).where(clips.c.model + "" == model, samples.c.look.is_not(None))
        wanted = wanted.where(among(samples.c.shot_id, shot_ids))
        rows = defaultdict(list)
        with self._database.reading() as connection:
            for row in connection.execute(wanted.order_by(samples.c.shot_id, samples.c.frame)):
                rows[row.shot_id].append(row)
        return {id_: Looks([r[1] for r in own], np.stack([r[2] for r in own])) for id_, own in rows.items()}

    def ends(self, shot_ids: Iterable[int]) -> dict[int, Vector]:
        """Of the shots that have sound, unless they were recut since."""
        wanted = select(shots.c.id, shots.c.ends).join(clips).where(among(shots.c.id, shot_ids), AS_ANALYSED)
        with self._database.reading() as connection:
            return {row.id: row.ends for row in connection.execute(wanted) if row.ends is not None}


def _require_room(connection: Connection, more: int) -> None:
    """The highest id is known at once, and there are never more shots than that."""
    totals = (connection.scalar(select(total(shots.c.id))) or 0 for total in (func.max, func.count))
    if all(total + more > MAX_SHOTS for total in totals):
        raise HaltError(f"A library holds {MAX_SHOTS:,} shots at most. Import the rest into another, with --library.")


def _is_current(connection: Connection, clip_id: int, analysed: Sequence[AnalysedShot], pinned: Iterable[Span]) -> bool:
    """Not if the editor has meanwhile worked on a shot that it lacks, or has taken back a cut that it has kept."""
    present = connection.execute(select(shots.c.start_frame, shots.c.end_frame).where(shots.c.clip_id == clip_id))
    worked = {(row.start_frame, row.end_frame) for row in worked_on(connection, clip_id)}
    return {span[:2] for span in pinned} <= set(map(tuple, present)) and worked <= {shot.span[:2] for shot in analysed}


def _replace_shots(connection: Connection, clip_id: int, analysed: Sequence[AnalysedShot]) -> None:
    ours = shots.c.clip_id == clip_id
    earlier = connection.execute(select(shots.c.start_frame, shots.c.end_frame, shots.c.id).where(ours)).all()
    heirs = _inherited_ids(sorted(map(tuple, earlier)), [shot.span for shot in analysed])
    if earlier:
        connection.execute(delete(shots).where(ours, ~among(shots.c.id, heirs.values())))
        connection.execute(delete(samples).where(among(samples.c.shot_id, heirs.values())))
    sample_rows = []
    for place, shot in enumerate(analysed):
        if (shot_id := heirs.get(place)) is not None:
            connection.execute(update(shots).where(shots.c.id == shot_id), _shot_values(shot))
        else:
            values = _shot_values(shot) | {"clip_id": clip_id, "cut_by_editor": False}
            shot_id = connection.execute(insert(shots).returning(shots.c.id), values).scalar_one()
        sample_rows += [{"shot_id": shot_id, **vars(sample)} for sample in shot.samples]
    connection.execute(insert(samples), sample_rows)


def _inherited_ids(earlier: Sequence[tuple[int, ...]], spans: Sequence[Span]) -> dict[int, int]:
    """Each earlier shot hands its id to the new shot that it overlaps most. Both lists tile the same clip."""
    overlaps, old, new = [], 0, 0
    while old < len(earlier) and new < len(spans):
        (start, end, shot_id), span = earlier[old], spans[new]
        overlaps.append((min(end, span.end_frame) - max(start, span.start_frame), new, shot_id))
        old, new = old + (end <= span.end_frame), new + (span.end_frame <= end)
    heirs: dict[int, int] = {}
    given = set()
    for _, place, shot_id in sorted(overlaps, reverse=True):
        if place not in heirs and shot_id not in given:
            heirs[place] = shot_id
            given.add(shot_id)
    return heirs


def _shot_values(shot: AnalysedShot) -> dict[str, Any]:
    measured = {name: getattr(shot, name) for name in ("poster_frame", "predictions", "moments")}
    return shot.span._asdict() | measured | {"motion": shot.motion, "sound": shot.sound, "ends": shot.ends}
