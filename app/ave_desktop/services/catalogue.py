"""The library's clips and shots in memory, so that browsing never waits for the database."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ave_desktop.core.clip import Clip, FileState, Status, Unreadable
from ave_desktop.core.errors import AveError
from ave_desktop.core.shot import Shot
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.library.library import Library

TAG_BITS = {
    tag: 1 << place
    for place, tag in enumerate((a.name, value) for a in ATTRIBUTES.values() for value in (*a.values, None))
}


def locate(library: Library, ids: Iterable[int]) -> dict[int, Clip]:
    """Those clips as they are now: each at a copy that is present, or offline."""
    with library.reading():
        clips, luts = library.clips.load(ids), library.settings.luts()
        copies = library.clips.copies(clips)
    located = {id_: _located(clip, copies.get(id_, [])) for id_, clip in clips.items()}
    return {id_: replace(clip, lut=luts.choose(clip.path, clip.camera)) for id_, clip in located.items()}


def _located(clip: Clip, copies: list[FileState]) -> Clip:
    for copy in sorted(copies, key=lambda copy: copy.path != clip.path):
        if copy.is_present():
            return replace(clip, path=copy.path, proxy=clip.proxy if clip.proxy and clip.proxy.is_file() else None)
    reason = "The file is not there. Plug its drive in, or import the folder that it has moved to."
    if clip.path.exists():
        reason = "The file there now is a different one. Import the folder that holds the original to relink it."
    return replace(clip, status=Status.OFFLINE, reason=reason)


def load_shots(library: Library, ids: Sequence[int]) -> list[Shot]:
    """In the order asked for, without loading the rest of the library."""
    with library.reading():
        by_clip = library.shots.of_clips(locate(library, library.shots.clips_holding(ids)))
    by_id = {shot.id: shot for own in by_clip.values() for shot in own}
    return [by_id[id_] for id_ in ids]


@dataclass(frozen=True)
class _Entry:
    revision: int
    clip: Clip
    shots: list[Shot]

    @cached_property
    def bits(self) -> NDArray[np.uint64]:
        held = ({*shot.tags.items(), *(moment[:2] for moment in shot.moments)} for shot in self.shots)
        return np.array([sum(TAG_BITS[tag] for tag in tags) for tags in held], np.uint64)


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One state of the library. It never changes, so threads can share it."""

    _entries: Mapping[int, _Entry] = field(default_factory=dict)
    unreadable: Sequence[Unreadable] = ()

    def refreshed(self, library: Library, *, check_drives: bool = False) -> "Catalogue":
        """Reads only the clips that have changed, and gives this same catalogue if none has."""
        with library.reading():
            revisions = library.clips.revisions()
            kept = {id_: entry for id_, entry in self._entries.items() if revisions.get(id_) == entry.revision}
            clips = locate(library, revisions if check_drives else revisions.keys() - kept.keys())
            changed = {id_: clip for id_, clip in clips.items() if id_ not in kept or kept[id_].clip != clip}
            shots = library.shots.of_clips(changed)
            unreadable = library.clips.unreadable()
        if not changed and len(kept) == len(self._entries) and unreadable == list(self.unreadable):
            return self
        entries = kept | {id_: _Entry(revisions[id_], clip, shots[id_]) for id_, clip in changed.items()}
        return Catalogue(dict(sorted(entries.items(), key=lambda item: _order(item[1].clip))), unreadable)

    @cached_property
    def clips(self) -> dict[int, Clip]:
        return {id_: entry.clip for id_, entry in self._entries.items()}

    @cached_property
    def shots(self) -> list[Shot]:
        """By folder, name and frame."""
        return [shot for entry in self._entries.values() for shot in entry.shots]

    @cached_property
    def bits(self) -> NDArray[np.uint64]:
        """For each of `shots`, the TAG_BITS of its tags and its moments."""
        return np.concatenate([np.zeros(0, np.uint64), *(entry.bits for entry in self._entries.values())])

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each shot id is in `shots`."""
        return {shot.id: place for place, shot in enumerate(self.shots)}

    def shot(self, shot_id: int) -> Shot:
        if shot_id not in self.places:
            raise AveError(f"There is no shot {shot_id} in this library.")
        return self.shots[self.places[shot_id]]

    def shots_of(self, clip_id: int) -> list[Shot]:
        return self._entries[clip_id].shots if clip_id in self._entries else []

    def shot_at(self, clip_id: int, frame: int) -> Shot | None:
        shots = self.shots_of(clip_id)
        return shots[max(bisect_right(shots, frame, key=lambda shot: shot.start_frame) - 1, 0)] if shots else None


def _order(clip: Clip) -> tuple[str, str, str]:
    """GoPro puts the chapter before the recording's number; chapters belong together."""
    name = clip.path.name.casefold()
    by_recording = re.sub(r"^g[hxp](\d\d)(\d{4})\.", r"gopr\2_\1.", name)
    return str(clip.path.parent).casefold(), by_recording, name
