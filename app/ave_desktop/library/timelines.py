"""Named timelines."""

from collections.abc import Callable, Mapping

from sqlalchemy import delete, insert, select

from ave_desktop.core.clip import Clip
from ave_desktop.core.timeline import Excerpt, Gap, Item, Timeline
from ave_desktop.library.database import Database
from ave_desktop.library.schema import timeline_items, timelines


class Timelines:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        with self._database.reading() as connection:
            return sorted(connection.scalars(select(timelines.c.name)), key=str.casefold)

    def load(self, name: str, find_clips: Callable[[set[int]], Mapping[int, Clip]]) -> Timeline | None:
        with self._database.reading() as connection:
            head = connection.execute(select(timelines).where(timelines.c.name == name)).first()
            if head is None:
                return None
            own = select(timeline_items).where(timeline_items.c.timeline_id == head.id)
            rows = connection.execute(own.order_by(timeline_items.c.position)).all()
            clips = find_clips({row.clip_id for row in rows if row.clip_id})
        items = (
            Excerpt(clips[r.clip_id], r.start_frame, r.end_frame, r.suggested) if r.clip_id else Gap(r.end_frame)
            for r in rows
        )
        return Timeline(name, head.rate, tuple(items))

    def save(self, timeline: Timeline) -> None:
        with self._database.writing() as connection:
            self.remove(timeline.name)
            new = insert(timelines).values(name=timeline.name, rate=timeline.rate).returning(timelines.c.id)
            timeline_id = connection.execute(new).scalar_one()
            rows = [
                {"timeline_id": timeline_id, "position": i, **_values(item)} for i, item in enumerate(timeline.items)
            ]
            if rows:
                connection.execute(insert(timeline_items), rows)

    def remove(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(timelines).where(timelines.c.name == name))


def _values(item: Item) -> dict[str, int | None]:
    if isinstance(item, Gap):
        return {"clip_id": None, "start_frame": 0, "end_frame": item.frames, "suggested": False}
    return {"clip_id": item.clip.id} | {name: getattr(item, name) for name in ("start_frame", "end_frame", "suggested")}
