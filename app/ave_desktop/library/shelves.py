"""Vectors as searches compare them: at a byte a value, and stored together, so that a library's are read in a moment.

A shelf holds those of the clips with SHELF ids in a row. It is made when it is first asked for, and again once its
stamp is out of date. A change to the coding or to what is coded needs a migration that deletes every shelf.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Select, delete, func, insert, select

from ave_desktop.core.analysis import Vector
from ave_desktop.library.database import Database
from ave_desktop.library.schema import blocks, clips, shelves

SHELF = 256
_BLOCK = 512


class Block(NamedTuple):
    """Some samples' vectors, one after another, with each column in 256 steps from its lowest value to its highest."""

    shot_ids: NDArray[np.int64]
    frames: NDArray[np.int64]
    codes: NDArray[np.uint8]
    lowest: Vector
    step: Vector

    @classmethod
    def of(cls, shot_ids: NDArray[np.int64], frames: NDArray[np.int64], vectors: Vector) -> Block:
        vectors = vectors.astype(np.float32)
        lowest = vectors.min(axis=0)
        vectors -= lowest
        step = vectors.max(axis=0) / 255 + 1e-12
        vectors /= step
        return cls(shot_ids, frames, np.rint(vectors).astype(np.uint8).ravel(), lowest, step)

    def times(self, vector: Vector) -> Vector:
        codes = self.codes.reshape(len(self.frames), -1)
        return codes.astype(np.float32) @ (vector * self.step) + self.lowest @ vector


class Shelf(NamedTuple):
    stamp: str | None
    """None if its clips have all been forgotten."""
    blocks: list[Block]
    lacking: int
    """How many shots are not in them, or not wholly."""


def on_shelf(number: int) -> ColumnElement[bool]:
    return clips.c.id.between(number * SHELF, (number + 1) * SHELF - 1)


@dataclass(frozen=True)
class Shelves:
    """Of one kind of vector."""

    database: Database
    kind: str
    wanted: Select
    """Each sample's shot id, frame and vector."""
    lacking: Select
    """Counts the shots that it leaves out."""
    model: str = ""
    traits: Callable[[Vector], Vector] = np.asarray
    """What is compared of the vectors."""

    def stamps(self, *which: ColumnElement[bool]) -> dict[int, str]:
        """By number. Each changes whenever its shelf's vectors do, since ids and revisions only rise."""
        number = clips.c.id // SHELF
        wanted = select(number, func.count(), func.max(clips.c.id), func.sum(clips.c.samples_revision)).where(*which)
        with self.database.reading() as connection:
            return {row[0]: f"{self.model} {row[1:]}" for row in connection.execute(wanted.group_by(number))}

    def known_lacks(self) -> dict[int, int | None]:
        """For each shelf, how many shots it lacks; None if it has yet to be made."""
        wanted = select(shelves.c.number, shelves.c.stamp, shelves.c.lacking).where(shelves.c.kind == self.kind)
        with self.database.reading() as connection:
            stored = {(number, stamp): lacking for number, stamp, lacking in connection.execute(wanted)}
            return {number: stored.get((number, stamp)) for number, stamp in self.stamps().items()}

    def load(self, number: int, *, store: bool = True) -> Shelf:
        """Not from inside a transaction: storing a new shelf is a write that may be given up."""
        with self.database.reading() as connection:
            stamp = self.stamps(on_shelf(number)).get(number)
            if row := connection.execute(select(shelves).filter_by(kind=self.kind, number=number, stamp=stamp)).first():
                own = select(*(blocks.c[name] for name in Block._fields)).where(blocks.c.shelf_id == row.id)
                return Shelf(stamp, list(map(Block._make, connection.execute(own))), row.lacking)
            lacking = connection.execute(self.lacking.where(on_shelf(number))).scalar_one()
            shelf = Shelf(stamp, self._code(connection, number), lacking)
        if stamp and store:
            self._store(number, shelf)
        return shelf

    def _code(self, connection: Connection, number: int) -> list[Block]:
        batches = connection.execute(self.wanted.where(on_shelf(number))).partitions(_BLOCK)
        columns = (map(np.array, zip(*rows, strict=True)) for rows in batches)
        return [Block.of(shot_ids, frames, self.traits(vectors)) for shot_ids, frames, vectors in columns]

    def _store(self, number: int, shelf: Shelf) -> None:
        emptied = shelves.c.number.not_in(select(clips.c.id // SHELF))
        new = insert(shelves).values(kind=self.kind, number=number, stamp=shelf.stamp, lacking=shelf.lacking)
        with self.database.caching() as connection:
            connection.execute(
                delete(shelves).where(shelves.c.kind == self.kind, (shelves.c.number == number) | emptied)
            )
            shelf_id = connection.execute(new.returning(shelves.c.id)).scalar_one()
            for block in shelf.blocks:
                connection.execute(insert(blocks), block._asdict() | {"shelf_id": shelf_id})
