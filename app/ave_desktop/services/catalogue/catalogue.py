"""The library's clips and shots in memory, so that browsing never waits for the database.

Shots are rows of one NumPy table, and a shot's `place` is its row. A Shot or a Clip is made when it is asked for.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ave_desktop.core.clip import Clip, Unreadable
from ave_desktop.core.errors import AveError
from ave_desktop.core.luts import LutRules
from ave_desktop.core.shot import Group, Shot
from ave_desktop.library.library import Library
from ave_desktop.library.listing import ROW, Files, Writing
from ave_desktop.services.catalogue.entries import Entry
from ave_desktop.services.catalogue.shot_lists import Places, Shots
from ave_desktop.services.catalogue.whereabouts import Whereabouts


def whereabouts(library: Library, ids: Iterable[int]) -> list[tuple[Clip, Whereabouts]]:
    with library.reading():
        clips = library.clips.load(ids)
        copies = library.clips.copies(clips)
    return [(clip, Whereabouts.of(Files.of(clip, copies.get(id_, [])))) for id_, clip in clips.items()]


def locate(library: Library, ids: Iterable[int]) -> dict[int, Clip]:
    """Those clips as they are now: each at a copy that is present, or offline."""
    luts = library.settings.luts()
    return {clip.id: found.put(clip, luts) for clip, found in whereabouts(library, ids)}


def load_shots(library: Library, ids: Sequence[int]) -> list[Shot]:
    """In the order asked for, without loading the rest of the library."""
    with library.reading():
        listings, luts = library.listings.of_clips(library.shots.clips_holding(ids)), library.settings.luts()
    return list(Catalogue([Entry(listing, luts) for listing in listings]).shots_with(ids))


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One state of the library. It never changes, so threads can share it."""

    entries: Sequence[Entry] = ()
    """By folder and name."""
    unreadable: Sequence[Unreadable] = ()
    _luts: LutRules = field(default_factory=LutRules)

    def refreshed(self, library: Library, *, check_drives: bool = False) -> Catalogue:
        """Reads only the clips that have changed, and gives this same catalogue if none has."""
        with library.reading():
            serials, luts, unreadable = library.listings.serials(), library.settings.luts(), library.clips.unreadable()
            kept = [entry for entry in self.entries if entry.listing.serial in serials] if luts == self._luts else []
            new = library.listings.load(serials.difference(entry.listing.serial for entry in kept))
        entries = [entry.checked() for entry in kept] if check_drives else kept
        entries += [Entry(listing, luts) for listing in new]
        if entries == list(self.entries) and unreadable == list(self.unreadable):
            return self
        return Catalogue(sorted(entries, key=lambda entry: entry.listing.position), unreadable, luts)

    def prepare(self) -> None:
        """Works out now what would be worked out on first use, so that the window's thread needn't."""
        for name, member in vars(Catalogue).items():
            if isinstance(member, cached_property):
                getattr(self, name)

    @cached_property
    def table(self) -> NDArray[np.void]:
        """A ROW for each shot, by folder, name and frame."""
        return np.frombuffer(b"".join([entry.listing.rows for entry in self.entries]), ROW)

    @cached_property
    def owners(self) -> Places:
        """For each shot, the index of its clip in `entries`."""
        return np.repeat(np.arange(len(self.entries)), np.diff(self._firsts))

    @property
    def shots(self) -> Shots:
        return Shots(self, np.arange(len(self.table)))

    @property
    def clips(self) -> Mapping[int, Clip]:
        """By id, in order."""
        return _Clips(self)

    @cached_property
    def troubled(self) -> list[Entry]:
        """The clips that are offline or damaged."""
        return [entry for entry in self.entries if entry.whereabouts.why_offline or entry.whereabouts.damaged]

    @cached_property
    def unchecked(self) -> list[Entry]:
        """The clips whose files' sizes or dates have changed."""
        return [entry for entry in self.entries if entry.whereabouts.unchecked]

    @cached_property
    def named_groups(self) -> set[Group]:
        return {group for entry in self.entries if entry.listing.details for group in entry.details.groups}

    @cached_property
    def writings(self) -> tuple[list[Writing], Places]:
        """What has been written on shots, and for each shot the index of its own."""
        writings, before = [Writing()], np.zeros(len(self.entries), np.intp)
        for index, entry in enumerate(self.entries):
            if entry.listing.details:
                before[index] = len(writings) - 1
                writings += entry.details.writings
        numbers = self.table["writing"]
        return writings, np.where(numbers, before[self.owners] + numbers, 0)

    def places_of(self, shot_ids: ArrayLike) -> Places:
        """-1 for a shot that isn't here."""
        return self._places.take(np.asarray(shot_ids, np.intp), mode="clip")

    def places_at(self, clip_ids: ArrayLike, frames: ArrayLike) -> Places:
        """Of the shots that hold those frames, or the nearest in their clips. -1 for a clip that isn't here."""
        owners = self._indices.take(np.asarray(clip_ids, np.intp), mode="clip")
        return self._starts.searchsorted((owners << 32) + np.maximum(frames, 0).astype(np.intp), "right") - 1

    def shot_in(self, place: int) -> Shot:
        owner = self.owners[place]
        return self.entries[owner].shot(int(place - self._firsts[owner]))

    def shot(self, shot_id: int) -> Shot:
        if (place := self.places_of([shot_id])[0]) < 0:
            raise AveError(f"There is no shot {shot_id} in this library.")
        return self.shot_in(place)

    def shots_with(self, shot_ids: ArrayLike) -> Shots:
        """Those that are here, in the order asked for."""
        places = self.places_of(shot_ids)
        return Shots(self, places[places >= 0])

    def shots_of(self, clip_id: int) -> Shots:
        owner = self._indices.take(clip_id, mode="clip")
        return Shots(self, np.arange(*self._firsts[owner : owner + 2]) if owner >= 0 else np.arange(0))

    def shot_at(self, clip_id: int, frame: int) -> Shot | None:
        place = self.places_at([clip_id], [frame])[0]
        return self.shot_in(place) if place >= 0 else None

    @cached_property
    def _firsts(self) -> Places:
        return np.cumsum([0, *(len(entry.listing.rows) for entry in self.entries)]) // ROW.itemsize

    @cached_property
    def _places(self) -> Places:
        return _inverse(self.table["id"])

    @cached_property
    def _indices(self) -> Places:
        return _inverse(np.array([entry.listing.clip_id for entry in self.entries], np.intp))

    @cached_property
    def _starts(self) -> Places:
        return (self.owners << 32) + self.table["start_frame"]


def _inverse(ids: Places) -> Places:
    """The index of each id. Both ends are -1, so that an id out of range can be clipped to them."""
    indices = np.full(ids.max(initial=0) + 2, -1)
    indices[ids] = np.arange(len(ids))
    return indices


class _Clips(Mapping[int, Clip]):
    def __init__(self, catalogue: Catalogue) -> None:
        self._entries, self._indices = catalogue.entries, catalogue._indices

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[int]:
        return (entry.listing.clip_id for entry in self._entries)

    def __getitem__(self, clip_id: int) -> Clip:
        if (index := int(self._indices.take(clip_id, mode="clip"))) < 0:
            raise KeyError(clip_id)
        return self._entries[index].clip
