"""One state of one clip. It is unpacked, and looked for on the drives, only as far as somebody asks."""

from functools import cached_property, lru_cache
from pathlib import Path

from ave_desktop.core.clip import Clip
from ave_desktop.core.luts import LutRules
from ave_desktop.core.shot import Shot
from ave_desktop.library.listing import Details, Listing, Names
from ave_desktop.services.catalogue.whereabouts import Whereabouts


class Entry:
    def __init__(self, listing: Listing, luts: LutRules) -> None:
        self.listing, self._luts = listing, luts

    @cached_property
    def whereabouts(self) -> Whereabouts:
        return Whereabouts.of(self.listing.read_files())

    @cached_property
    def names(self) -> Names:
        if self.listing.has_copies and self.whereabouts.path != self.listing.read_files().home:
            return Names.of(Path(self.whereabouts.path))
        return self.listing.read_names()

    @cached_property
    def details(self) -> Details:
        return self.listing.read_details()

    @property
    def clip(self) -> Clip:
        return _clip(self)

    def shot(self, index: int) -> Shot:
        return _shot(self, index)

    def checked(self) -> Entry:
        """This same entry, unless its file has come, gone or changed."""
        fresh = Entry(self.listing, self._luts)
        return self if fresh.whereabouts == self.whereabouts else fresh


# What is on screen is asked for again and again. To keep more would only slow the garbage collector.


@lru_cache(2048)
def _clip(entry: Entry) -> Clip:
    return entry.whereabouts.put(entry.listing.read_clip(), entry._luts)


@lru_cache(2048)
def _shot(entry: Entry, index: int) -> Shot:
    return entry.listing.read_shot(index, entry.clip, entry.details)
