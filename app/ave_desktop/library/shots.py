"""Reads shots, with the editor's corrections laid over the predictions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Select, Table, func, select

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError
from ave_desktop.core.shot import Group, GroupKind, Moment, Opening, Pick, Shot
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.library.database import Database, among
from ave_desktop.library.schema import corrections, groups, marks, memberships, samples, shots

_SHOWN = ("id", "clip_id", "start_frame", "end_frame", "poster_frame", "opening", "predictions", "moments")


class Shots:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_clips(self, clips: Mapping[int, Clip]) -> dict[int, list[Shot]]:
        """Each clip's shots in order."""
        ours = among(shots.c.clip_id, clips)

        def rows_of(table: Table) -> Select:
            return select(table).join(shots).where(ours)

        corrected: dict[int, dict[str, str | None]] = defaultdict(dict)
        extras: dict[int, dict] = defaultdict(dict)
        found: dict[int, list[Shot]] = {clip_id: [] for clip_id in clips}
        with self._database.reading() as connection:
            for shot_id, attribute, value in connection.execute(rows_of(corrections)):
                corrected[shot_id][attribute] = value
            for shot_id, rating, pick, note, keywords in connection.execute(rows_of(marks)):
                extras[shot_id].update(rating=rating, pick=pick and Pick(pick), note=note, keywords=tuple(keywords))
            named = (groups.c.kind == memberships.c.kind) & (groups.c.id == memberships.c.group_id)
            members = rows_of(memberships).join(groups, named).add_columns(groups.c.name)
            for shot_id, kind, group_id, _, name in connection.execute(members):
                extras[shot_id][kind] = Group(GroupKind(kind), group_id, name)
            wanted = select(*(shots.c[name] for name in _SHOWN)).where(ours).order_by(shots.c.start_frame)
            for shot_id, clip_id, start, end, poster, opening, predictions, moments in connection.execute(wanted):
                own = corrected.get(shot_id, {})
                answers = {name: predictions.get(name, (None, None)) for name in ATTRIBUTES}
                answers |= {name: (value, 1.0) for name, value in own.items()}
                shot = Shot(
                    id=shot_id,
                    clip=clips[clip_id],
                    start_frame=start,
                    end_frame=end,
                    poster_frame=poster,
                    opening=Opening(*opening),
                    tags={name: answer[0] for name, answer in answers.items()},
                    confidence={name: answer[1] for name, answer in answers.items()},
                    corrected=frozenset(own),
                    moments=tuple(Moment(*moment) for moment in moments if moment[0] not in own),
                    **extras.get(shot_id, {}),
                )
                found[clip_id].append(shot)
        return found

    def clips_holding(self, shot_ids: Iterable[int]) -> set[int]:
        wanted = set(shot_ids)
        with self._database.reading() as connection:
            rows = connection.execute(select(shots.c.id, shots.c.clip_id).where(among(shots.c.id, wanted))).all()
        if missing := wanted - {row.id for row in rows}:
            raise AveError(f"There is no shot {', '.join(map(str, sorted(missing)))} in this library.")
        return {row.clip_id for row in rows}

    def thumbnail(self, clip_id: int, frame: int) -> bytes | None:
        """The JPEG nearest to that frame, from the shot that holds it."""
        holder = (shots.c.clip_id == clip_id) & (shots.c.start_frame <= frame) & (frame < shots.c.end_frame)
        nearest = select(samples.c.thumbnail).join(shots).where(holder).order_by(func.abs(samples.c.frame - frame))
        with self._database.reading() as connection:
            return connection.scalar(nearest.limit(1))
