"""Files that the program writes for the editor: whole or not at all, and never in the place of footage."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from ave_desktop.core.errors import AveError
from ave_desktop.exchange.text import csv_lines
from ave_desktop.library.database import FILE_NAME
from ave_desktop.library.library import Library
from ave_desktop.media.formats import FOOTAGE_ENDINGS
lazy from ave_desktop.media.render import is_render

_HEAD_BYTES = 65536


@contextmanager
def whole_files(library: Library, paths: Sequence[Path], *, overwrite: bool) -> Iterator[list[Path]]:
    """Gives a hidden draft for each path to write to. The drafts take their places once all are complete."""
    drafts: list[Path] = []
    try:
        places = [_place(library, path, overwrite) for path in paths]
        for place in places:
            draft = place.with_name(f".ave-export-{token_hex(6)}.part")
            draft.touch(exist_ok=False)
            drafts.append(draft)
        yield drafts
        for draft in drafts:
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        places = [_place(library, path, overwrite) for path in paths]  # A render takes long enough for this to change.
        for draft, place in zip(drafts, places, strict=True):
            draft.replace(place)
    except OSError as error:
        raise AveError(f"{paths[0]} can't be written: {error.strerror}.") from error
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def write_text(draft: Path, pieces: Iterable[str]) -> None:
    with draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


def write_table(
    library: Library, out: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, overwrite: bool = False
) -> None:
    """A CSV file, with the same care as any export."""
    with whole_files(library, [out], overwrite=overwrite) as [draft]:
        write_text(draft, csv_lines(header, rows))


def _place(library: Library, path: Path, overwrite: bool) -> Path:
    """Where the path leads, if an export may go there."""
    place = Path(os.path.realpath(path))
    if os.path.lexists(place) and not place.is_file():
        raise AveError(f"{path} is a folder or a device. Give the name of a file.")
    if _same(place.parent, library.folder) and place.name.casefold().startswith(FILE_NAME):
        raise AveError(f"{path} is the library's own file. Choose another name.")
    footage_name = not FOOTAGE_ENDINGS.isdisjoint((path.suffix.lower(), place.suffix.lower()))
    if any(_same(place, used) for used in _files_in_use(library, footage=footage_name)):
        raise AveError(f"The library uses {path}, and an export never replaces footage or a LUT. Choose another name.")
    if place.exists():
        if not _is_replaceable(place, footage_name):
            raise AveError(f"{path} may be footage or other work, which an export never replaces. Choose another name.")
        if not overwrite:
            raise AveError(f"{path} exists already. Choose another name, or replace it with --force.")
    return place


def _same(place: Path, other: Path) -> bool:
    try:
        return place.samefile(other)
    except OSError:  # An offline clip still owns its place.
        return place.name.casefold() == other.name.casefold() and place == Path(os.path.realpath(other))


def _files_in_use(library: Library, *, footage: bool) -> Iterator[Path]:
    luts = library.settings.luts()
    yield from (*luts.folders.values(), *luts.cameras.values())
    if footage:
        clips = library.clips.load(library.clips.ids())
        yield from (path for clip in clips.values() for path in (clip.path, clip.proxy) if path)
        yield from (copy.path for copies in library.clips.copies(clips).values() for copy in copies)
        yield from (failure.path for failure in library.clips.unreadable())


def _is_replaceable(place: Path, footage_name: bool) -> bool:
    """Text is, and so is a render of ours. Pictures, sound, databases and projects are not, whatever their names."""
    with place.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not head or not (footage_name or b"\0" in head):
        return True
    return is_render(place)
