"""Decides which of the library's clips a file is, if any, reading no more of it than that takes."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np

from ave_desktop.core.clip import Clip, printable
from ave_desktop.core.errors import DamagedError, UnsupportedError
from ave_desktop.core.files import Change, FileState, Fingerprint, Stamp
from ave_desktop.core.frame_index import LONGEST_TAIL
from ave_desktop.core.progress import Progress, Report, unreported
from ave_desktop.library.clips import Known
from ave_desktop.library.library import Library
from ave_desktop.media.fingerprint import is_wholly_sampled, sample_hash
from ave_desktop.services.catalogue.catalogue import whereabouts
from ave_desktop.services.catalogue.whereabouts import Whereabouts
lazy from ave_desktop.media.outline import Outline, outline

ALWAYS_READ = 64 * 2**20
"""Bytes. A larger file that has a known one's name, size, date and sampled bytes is taken to be a copy of it."""
_MOST_METADATA = 8 * 2**20
"""Bytes by which a rewrite is expected to change a file, beside a hundredth of its size."""
_FACTS = (
    *("width", "height", "rotation", "pixel_aspect", "rate", "variable_rate", "still", "audio_channels"),
    *("timecode", "timecode_in_rtmd", "recorded", "camera"),
)
_REPORT_EVERY = 0.15
"""Seconds."""


class Identity(NamedTuple):
    fingerprint: Fingerprint
    known: Known | None = None
    facts_changed: bool = False
    """Its picture and sound are the known clip's, but its timecode, rotation or timing is not."""


class Recogniser:
    """It looks at the library once. Tell it with `refresh` of each clip that changes."""

    def __init__(self, library: Library, report: Report) -> None:
        self._library, self._report, self._reported = library, report, monotonic()
        self.known: dict[int, Known] = {}
        self._copies: dict[int, list[FileState]] = {}
        self._index: dict[str | Path, set[int]] = defaultdict(set)
        """By either hash, and by each copy's path and name. An id may be out of date."""
        self._suspects: set[FileState] = set()
        self.refresh(None)

    def refresh(self, clip_id: int | None) -> None:
        with self._library.reading():
            found = self._library.clips.known(clip_id)
            copies = self._library.clips.copies(found)
        self.known.pop(clip_id or 0, None)
        for id_, known in found.items():
            self.known[id_], self._copies[id_] = known, copies[id_]
            for key in (*known.fingerprint, *(key for path, _ in copies[id_] for key in (path, path.name))):
                self._index[key].add(id_)

    def has_met(self, key: str | Path) -> bool:
        """A path, or a hash."""
        return bool(self._under(key))

    def in_place(self, file: FileState) -> Known | None:
        """The clip whose file this is, unchanged."""
        return next((known for known in self._under(file.path) if self._change(known, file) is Change.NONE), None)

    def suspect(self, file: FileState) -> None:
        """Has `identify` read this file, whatever it resembles."""
        self._suspects.add(file)

    def identify(self, file: FileState) -> Identity:
        """Raises OSError. A file that resembles no clip is taken to be new without being read."""
        if placed := self.in_place(file):
            return Identity(placed.fingerprint, placed) if placed.fingerprint.essence else self._read(file, placed)
        sample = sample_hash(file.path)
        for known in self._under(sample):  # It may have been forgotten since the start.
            self.refresh(known.id)
        for known in self._under(sample):
            if self._is_surely_a_copy(known, file):
                return Identity(known.fingerprint, known)
        rewritable = (known for known in self._under(file.path.name) if self._may_be_rewritten(known, file))
        if file in self._suspects or self._under(sample) or any(rewritable):
            return self._read(file, None, sample)
        return Identity(Fingerprint(sample))

    def _under(self, key: str | Path) -> list[Known]:
        return [self.known[id_] for id_ in sorted(self._index.get(key, ())) if id_ in self.known]

    def _change(self, known: Known, file: FileState) -> Change | None:
        """None if the clip has never been at that path."""
        return next((stamp.change_to(file.stamp) for path, stamp in self._copies[known.id] if path == file.path), None)

    def _is_offline(self, known: Known) -> bool:
        return not any(copy.is_present() for copy in self._copies[known.id])

    def _is_surely_a_copy(self, known: Known, file: FileState) -> bool:
        """Given that their sampled bytes are the same."""
        changes = {stamp.change_to(file.stamp) for path, stamp in self._copies[known.id] if path.name == file.path.name}
        trusted = {Change.NONE, Change.TOUCHED} if file.stamp.size > ALWAYS_READ else {Change.NONE}
        return is_wholly_sampled(file.path, file.stamp.size) or not trusted.isdisjoint(changes)

    def _may_be_rewritten(self, known: Known, file: FileState) -> bool:
        size = file.stamp.size
        near = any(abs(stamp.size - size) <= _MOST_METADATA + size / 100 for _, stamp in self._copies[known.id])
        return near and (self._change(known, file) is not None or self._is_offline(known))

    def _read(self, file: FileState, placed: Known | None, sample: str = "") -> Identity:
        """What is wrong with a file that can't be read is for its analysis to say."""
        sample = placed.fingerprint.sample if placed else sample
        try:
            found = self._outline(file.path)
        except DamagedError, UnsupportedError:
            return Identity(Fingerprint(sample), placed)
        fingerprint = Fingerprint(sample, found.essence)
        sampled = (known for known in self._under(sample) if self._essence_of(known) in ("", found.essence))
        alike = [known for known in self._under(found.essence) if known.fingerprint.essence == found.essence]
        was_here = (known for known in alike if self._change(known, file) is not None)
        moved_here = (known for known in alike if self._is_offline(known) and self._has_facts(known, found))
        known = placed or next(sampled, None) or next(was_here, None) or next(moved_here, None)
        return Identity(fingerprint, known, known is not None and not self._has_facts(known, found))

    def _essence_of(self, known: Known) -> str:
        """A clip from before format 3 has none until one of its files is read."""
        for copy in () if known.fingerprint.essence else filter(FileState.is_present, self._copies[known.id]):
            with suppress(DamagedError, UnsupportedError):
                return self._outline(copy.path).essence
        return known.fingerprint.essence

    def _outline(self, path: Path) -> Outline:
        def alive() -> None:
            if monotonic() - self._reported > _REPORT_EVERY:
                self._reported = monotonic()
                self._report(Progress(f"Checking {printable(path.name)}"))

        return outline(path, alive)

    def _has_facts(self, known: Known, found: Outline) -> bool:
        if (old := self._library.clips.load([known.id]).get(known.id)) is None:
            return False
        index = found.packets.index if found.packets and not old.reason else old.index
        new = found.facts if isinstance(found.facts, Clip) else found.facts.clip(index, old.reason)
        return (
            all(getattr(old, name) == getattr(new, name) for name in _FACTS)
            and np.array_equal(old.index.stamps[:-1], new.index.stamps[:-1])
            and abs(old.index.end - new.index.end) <= LONGEST_TAIL
        )


def check_clips(library: Library, clip_ids: Iterable[int], report: Report = unreported) -> None:
    """Reads the files whose sizes or dates have changed. Afterwards a clip is online only if its file holds it."""
    check_files(library, (found for _, found in whereabouts(library, clip_ids)), report)


def check_files(library: Library, places: Iterable[Whereabouts], report: Report = unreported) -> bool:
    """The same, for clips that have been looked for already. True if there was anything to check."""
    paths = [] if library.read_only else sorted({Path(place.path) for place in places if place.unchecked})
    recogniser = Recogniser(library, report) if paths else None
    for path in paths:
        assert recogniser
        with suppress(OSError):
            file = FileState.of(path)
            if recogniser.in_place(file):  # Another card's.
                continue
            identity = recogniser.identify(file)
            with library.writing():
                library.clips.unlink_others(file, identity.known and identity.known.id)
                if (known := identity.known) and not identity.facts_changed and Stamp.of(path) == file.stamp:
                    library.clips.set_fingerprint(known.id, identity.fingerprint)
                    library.clips.link(known.id, file)
    return bool(paths)
