"""The editor's changes to shots. Each is saved at once, and returns what it takes to undo it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ave_desktop.core.errors import AveError, UsageError
from ave_desktop.core.shot import GroupKind, Shot
from ave_desktop.core.words import clean_name
from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import load_shots
from ave_desktop.services.undo import Undoable, set_value

MAX_NOTE = 20_000


def correct(library: Library, shot_ids: Sequence[int], tags: Mapping[str, str | None]) -> Undoable:
    return library.edits.correct(shot_ids, tags)


def uncorrect(library: Library, shot_ids: Sequence[int], attributes: Sequence[str]) -> Undoable:
    return library.edits.uncorrect(shot_ids, attributes)


def mark(
    library: Library, shot_ids: Sequence[int], *, add: Iterable[str] = (), remove: Iterable[str] = (), **marks: Any
) -> Undoable:
    """Sets `rating`, `pick` or `note`, and adds and removes keywords. Commas separate those, as they do in NLEs."""
    _check_note(marks.get("note", ""))
    added = [clean_name(word) for listed in add for word in listed.split(",") if word.strip()]
    removed = {word.strip().casefold() for listed in remove for word in listed.split(",")}

    def keywords(shot: Shot) -> tuple[str, ...]:
        spellings: dict[str, str] = {}
        for word in (*(word for word in shot.keywords if word.casefold() not in removed), *added):
            spellings.setdefault(word.casefold(), word)
        return tuple(spellings.values())

    with library.writing():
        shots = load_shots(library, list(dict.fromkeys(shot_ids)))
        return library.edits.mark([replace(shot, keywords=keywords(shot), **marks) for shot in shots])


def add_to_notes(library: Library, shot_ids: Sequence[int], text: str) -> Undoable:
    """Puts it after whatever each shot's note says already."""
    with library.writing():
        shots = load_shots(library, list(dict.fromkeys(shot_ids)))
        noted = [replace(shot, note="; ".join(filter(None, (shot.note, text.strip())))) for shot in shots]
        _check_note(max((shot.note for shot in noted), key=len, default=""))
        return library.edits.mark(noted)


def _check_note(note: str) -> None:
    if len(note) > MAX_NOTE:
        raise UsageError(f"A note takes {MAX_NOTE:,} characters at most.")


def regroup(library: Library, kind: GroupKind, shot_ids: Sequence[int], into: int | None = None) -> Undoable:
    """Moves shots into a setup or scene, or splits them off as a new one."""
    return library.edits.regroup(kind, shot_ids, into)


def merge_groups(library: Library, kind: GroupKind, group_ids: Sequence[int]) -> Undoable:
    """Into the first that has a name, else the first."""
    with library.writing():
        named = [group_id for group_id in group_ids if library.edits.name_of(kind, group_id)]
        members = library.edits.members(kind, group_ids)
        if not members:
            raise AveError(f"Those {kind}s hold no shots.")
        return library.edits.regroup(kind, members, (named or group_ids)[0])


def name_group(library: Library, kind: GroupKind, group_id: int, name: str) -> Undoable:
    """An empty name gives it back its number."""
    get, put = partial(library.edits.name_of, kind, group_id), partial(library.edits.rename, kind, group_id)
    return set_value(library, get, put, clean_name(name) if name.strip() else None)
