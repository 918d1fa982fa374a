"""A clip and its shots, packed so that a whole library is read, filtered and sorted without an object for each shot.

Listings are stored, so a change to this layout, to the vocabulary or to spelling needs a migration that unlists every
clip.
"""

import json
import os
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ave_desktop.core.clip import Clip, printable
from ave_desktop.core.files import FileState
from ave_desktop.core.shot import Group, GroupKind, Moment, Opening, Pick, Shot
from ave_desktop.core.spelling import fold, spell_written
from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_desktop.library.clips import clip_from, clip_values

VALUES = {name: (*attribute.values, None) for name, attribute in ATTRIBUTES.items()}
TAG_BITS = {tag: 1 << bit for bit, tag in enumerate((name, value) for name in VALUES for value in VALUES[name])}
PICKS = (None, *Pick)
_OPENINGS = ("start", "cut", "dissolve", "fade")
_PATHS = ("path", "proxy", "follows", "lut")
_ANY_BYTES = ("utf-8", "surrogateescape")

ROW = np.dtype(
    [
        ("id", "<i8"),
        ("held", "<u8"),  # The TAG_BITS of its tags and its moments.
        ("recorded", "<f8"),  # Of its clip, or NaN.
        *((seconds, "<f8") for seconds in ("start", "duration")),
        *((frame, "<i4") for frame in ("start_frame", "end_frame", "poster_frame", "mixed_start", "mixed_end")),
        *((kind.value, "<i4") for kind in GroupKind),  # 0 for none.
        ("writing", "<i4"),  # Which of its clip's writings, counted from 1; 0 for none.
        ("confidence", "<f4", len(VALUES)),  # NaN for none.
        ("tags", "u1", len(VALUES)),  # Indices into VALUES.
        ("corrected", "?", len(VALUES)),
        *((code, "u1") for code in ("opening", "rating", "pick")),
        *((flag, "?") for flag in ("black", "still", "has_picture")),
    ],
    align=True,
)


class Names(NamedTuple):
    """A file as searches compare it."""

    path: str
    name: str
    spelling: str

    @classmethod
    def of(cls, path: Path) -> Names:
        return cls(fold(printable(path)), fold(printable(path.name)), spell_written(printable(path.stem)))


class Writing(NamedTuple):
    """What the editor wrote on a shot."""

    note: str = ""
    keywords: tuple[str, ...] = ()
    spelling: str = ""


class Details(NamedTuple):
    """What few shots have, and no row has room for."""

    writings: Sequence[Writing] = ()
    groups: Sequence[Group] = ()
    """Those that have a name."""
    moments: dict[str, list[list[Any]]] = {}  # noqa: RUF012
    """By shot id."""


class Files(NamedTuple):
    """Where a clip may be found. Paths are text, which is many times quicker to make than a Path."""

    home: str
    copies: Sequence[tuple[str, int, int, int | None]]
    """Each with its Stamp. The home comes first, if it still holds the clip."""
    proxy: str | None
    damaged: bool

    @classmethod
    def of(cls, clip: Clip, copies: Sequence[FileState]) -> Files:
        stamped = [(str(copy.path), *copy.stamp) for copy in sorted(copies, key=lambda copy: copy.path != clip.path)]
        return cls(str(clip.path), stamped, str(clip.proxy) if clip.proxy else None, bool(clip.reason))


class Listing(NamedTuple):
    serial: int | None
    """Given by the library, anew whenever the listing changes."""
    clip_id: int
    position: bytes
    """Sorts by folder and name."""
    names: str
    has_copies: bool
    files: bytes
    facts: bytes
    details: str | None
    packed_index: bytes
    rows: bytes

    @classmethod
    def of(cls, clip: Clip, copies: Sequence[FileState], shots: Sequence[Shot]) -> Listing:
        written = dict.fromkeys((shot.note, shot.keywords) for shot in shots if shot.note or shot.keywords)
        numbers = {writing: number for number, writing in enumerate(written, 1)}
        details = Details(
            [Writing(note, words, " ".join(map(spell_written, (note, *words)))) for note, words in written],
            sorted({group for shot in shots for group in (shot.setup, shot.scene) if group and group.name}),
            {str(shot.id): [list(moment) for moment in shot.moments] for shot in shots if shot.moments},
        )
        rows = np.zeros(len(shots), ROW)
        rows[:] = [_row(shot, numbers.get((shot.note, shot.keywords), 0)) for shot in shots]
        facts, files = clip_values(clip), Files.of(clip, copies)
        index, names = facts.pop("packed_index"), "\0".join(Names.of(clip.path))
        has_copies = any(path != files.home for path, *_ in files.copies)
        rare = json.dumps(details) if any(details) else None
        packed = os.fsencode(json.dumps(files, ensure_ascii=False)), _pack_facts(facts)
        return cls(None, clip.id, _position(clip), names, has_copies, *packed, rare, index, rows.tobytes())

    def read_names(self) -> Names:
        return Names(*self.names.split("\0"))

    def read_files(self) -> Files:
        return Files(*json.loads(os.fsdecode(self.files)))

    def read_details(self) -> Details:
        if self.details is None:
            return Details()
        writings, groups, moments = json.loads(self.details)
        writings = [Writing(note, tuple(keywords), spelling) for note, keywords, spelling in writings]
        return Details(writings, [Group(GroupKind(kind), *rest) for kind, *rest in groups], moments)

    def read_clip(self) -> Clip:
        """At the path where it was last seen."""
        facts = json.loads(self.facts.decode(*_ANY_BYTES))
        facts |= {name: Path(os.fsdecode(facts[name].encode(*_ANY_BYTES))) for name in _PATHS if facts[name]}
        facts |= {name: Fraction(facts[name]) for name in ("rate", "pixel_aspect")}
        return clip_from(self.clip_id, facts | {"packed_index": self.packed_index})

    def read_shot(self, index: int, clip: Clip, details: Details) -> Shot:
        row: dict[str, Any] = dict(zip(ROW.names or (), np.frombuffer(self.rows, ROW)[index].item(), strict=True))
        tags, sure, corrected = (
            zip(VALUES, row[field].tolist(), strict=True) for field in ("tags", "confidence", "corrected")
        )
        names = {group[:2]: group.name for group in details.groups}
        setup, scene = (
            Group(kind, row[kind], names.get((kind, row[kind]))) if row[kind] else None for kind in GroupKind
        )
        writing = details.writings[row["writing"] - 1] if row["writing"] else Writing()
        return Shot(
            **{field: row[field] for field in ("id", "start_frame", "end_frame", "poster_frame", "rating")},
            clip=clip,
            opening=Opening(_OPENINGS[row["opening"]], row["mixed_start"], row["mixed_end"]),
            tags={name: VALUES[name][code] for name, code in tags},
            confidence={name: round(value, 6) if value >= 0 else None for name, value in sure},
            corrected=frozenset(name for name, is_corrected in corrected if is_corrected),
            moments=tuple(Moment(*moment) for moment in details.moments.get(str(row["id"]), ())),
            setup=setup,
            scene=scene,
            pick=PICKS[row["pick"]],
            note=writing.note,
            keywords=writing.keywords,
        )


def _row(shot: Shot, writing: int) -> tuple[object, ...]:
    clip, start = shot.clip, shot.start
    held = sum(TAG_BITS[tag] for tag in {*shot.tags.items(), *(moment[:2] for moment in shot.moments)})
    return (
        *(shot.id, held, clip.recorded, float(start), float(shot.end - start)),
        *(shot.start_frame, shot.end_frame, shot.poster_frame, *shot.opening[1:]),
        *(group.id if (group := shot.group(kind)) else 0 for kind in GroupKind),
        writing,
        [shot.confidence[name] for name in VALUES],
        [values.index(shot.tags[name]) for name, values in VALUES.items()],
        [name in shot.corrected for name in VALUES],
        *(_OPENINGS.index(shot.opening.kind), shot.rating, PICKS.index(shot.pick)),
        *(shot.is_black, clip.still, clip.has_picture),
    )


def _pack_facts(facts: dict[str, Any]) -> bytes:
    """JSON in which paths keep their bytes, since a file's name need not be valid text."""
    paths = {name: os.fsencode(facts[name]).decode(*_ANY_BYTES) for name in _PATHS if facts[name]}
    return json.dumps(facts | paths, ensure_ascii=False, default=str).encode(*_ANY_BYTES)


def _position(clip: Clip) -> bytes:
    """GoPro puts the chapter before the recording's number; chapters belong together."""
    name = clip.path.name.casefold()
    by_recording = re.sub(r"^g[hxp](\d\d)(\d{4})\.", r"gopr\2_\1.", name)
    parts = str(clip.path.parent).casefold(), by_recording, name, f"{clip.id:012}"
    return "\0".join(parts).encode(errors="surrogatepass")
