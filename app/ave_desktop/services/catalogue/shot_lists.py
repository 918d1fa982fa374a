"""Lists of a catalogue's shots. However long, they are arrays of places, and make a Shot only when asked for one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ave_desktop.core.shot import Hit, Shot
from ave_desktop.core.vocabulary import ATTRIBUTES, Attribute
from ave_desktop.library.listing import Writing

if TYPE_CHECKING:
    from ave_desktop.services.catalogue.catalogue import Catalogue

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]
Tag = tuple[str, str | None]


@dataclass(frozen=True, eq=False)
class Shots(Sequence[Shot]):
    catalogue: Catalogue
    places: Places

    def __len__(self) -> int:
        return len(self.places)

    @overload
    def __getitem__(self, index: int) -> Shot: ...
    @overload
    def __getitem__(self, index: slice | Places | Mask) -> Shots: ...
    def __getitem__(self, index: int | slice | Places | Mask) -> Shot | Shots:
        chosen = self.places[index]
        return Shots(self.catalogue, chosen) if isinstance(chosen, np.ndarray) else self.catalogue.shot_in(chosen)

    def __iter__(self) -> Iterator[Shot]:
        return map(self.catalogue.shot_in, self.places)

    def __contains__(self, shot: object) -> bool:
        return isinstance(shot, Shot) and shot in list(self[self.column("id") == shot.id])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def column(self, field: str) -> NDArray[Any]:
        """One field of ROW."""
        return self.catalogue.table[field][self.places]

    def tags(self, attribute: Attribute) -> NDArray[np.uint8]:
        """Indices into its values; one more for none."""
        return self.catalogue.table["tags"][self.places, list(ATTRIBUTES).index(attribute.name)]

    def corrected(self, attribute: Attribute) -> Mask:
        return self.catalogue.table["corrected"][self.places, list(ATTRIBUTES).index(attribute.name)]

    @property
    def ids(self) -> list[int]:
        return self.column("id").tolist()

    def clip_ids(self) -> list[int]:
        owners = np.flatnonzero(np.bincount(self.catalogue.owners[self.places]))
        return [self.catalogue.entries[owner].listing.clip_id for owner in owners.tolist()]

    def writings(self) -> Iterator[Writing]:
        """What is written on them, with few repeats."""
        writings, own = self.catalogue.writings
        return map(writings.__getitem__, np.flatnonzero(np.bincount(own[self.places])).tolist())

    def indices_of(self, shot_ids: ArrayLike) -> Places:
        """In this list; -1 for a shot that isn't in it."""
        indices = np.full(len(self.catalogue.table) + 1, -1)
        indices[self.places] = np.arange(len(self))
        return indices[self.catalogue.places_of(shot_ids)]


@dataclass(frozen=True, eq=False)
class Hits(Sequence[Hit]):
    shots: Shots
    frames: Places | None = None
    scores: NDArray[np.floating] | None = None
    """These two are by place in the catalogue. A frame of -1 is none."""
    wanted: Collection[Tag] = ()
    """A hit without a frame opens at the first moment that has one of these tags."""

    def __len__(self) -> int:
        return len(self.shots)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice | Places) -> Hits: ...
    def __getitem__(self, index: int | slice | Places) -> Hit | Hits:
        shot = self.shots[index]
        if isinstance(shot, Shots):
            return replace(self, shots=shot)
        place = self.shots.places[index]
        frame = next((moment.frame for moment in shot.moments if moment[:2] in self.wanted), None)
        if self.frames is not None and self.frames[place] >= 0:
            frame = int(self.frames[place])
        return Hit(shot, frame, None if self.scores is None else float(self.scores[place]))
