"""Whether a library is sound, has its footage, and has room to grow."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ave_desktop.core.clip import printable
from ave_desktop.core.diagnosis import Finding, Health
from ave_desktop.core.errors import AveError, DamagedError
from ave_desktop.core.words import counted
from ave_desktop.library.database import FILE_NAME, is_writable
from ave_desktop.library.health import Contents, look_over
from ave_desktop.library.schema import FORMAT_VERSION

FULL, NEARLY_FULL = 50e6, 2e9
"""In free bytes."""

_finding = partial(Finding, "library")


def check(name: str) -> Iterator[Finding]:
    folder = Path(name).absolute()
    try:
        contents = look_over(folder)
    except DamagedError as error:
        remedy = (
            f"Close ave-desktop and copy the folder. Then restore it from a backup, or salvage {FILE_NAME} with "
            "`sqlite3`'s .recover command. Your footage is not affected."
        )
        yield _finding(Health.FAULT, f"The library in {folder} is corrupt: {error}.", remedy)
    except (AveError, OSError) as error:
        remedy = "Check the folder's permissions, upgrade ave-desktop if it is older, or choose another with --library."
        yield _finding(Health.FAULT, f"The library in {folder} can't be opened: {error}.", remedy)
    else:
        yield from _describe(folder, contents)
    yield _check_room(folder)


def _describe(folder: Path, contents: Contents | None) -> Iterator[Finding]:
    if contents is None:
        yield _finding(Health.NOTE, f"There is no library in {folder} yet.", "The first import makes it.")
        return
    tally = f"{counted(contents.shots, 'shot')} in {counted(contents.clips, 'clip')}"
    yield _finding(Health.OK, f"{folder} passes SQLite's integrity check; {tally}.")
    if contents.format != FORMAT_VERSION:
        remedy = "It is backed up and upgraded when it is next opened."
        yield _finding(
            Health.NOTE, f"It has format {contents.format}, and this version writes {FORMAT_VERSION}.", remedy
        )
    for paths, state, remedy in (
        (contents.offline, "offline", "Plug the drive in, or import the folder where it is now."),
        (contents.damaged, "damaged or unsupported", "The Problems tab and `ave-desktop clips` say what to do."),
        (contents.unfinished, "not fully analysed", "Import the folder again."),
    ):
        if paths:
            some = f"{', such as' if len(paths) > 1 else ':'} {printable(paths[0])}"
            yield _finding(Health.NOTE, f"{counted(len(paths), 'clip')} {state}{some}", remedy)


def _check_room(folder: Path) -> Finding:
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110 - never raises
    if not nearest.is_dir() or not is_writable(nearest):
        remedy = "Change its permissions, or choose another folder with --library."
        if os.path.exists(folder / FILE_NAME):  # noqa: PTH110
            return _finding(Health.NOTE, "It is read-only, so it can be browsed and exported but not changed.", remedy)
        return _finding(Health.FAULT, f"The library can't be written in {nearest}.", remedy)
    free = shutil.disk_usage(nearest).free
    detail = f"{free / 1e9:,.1f} GB are free on its disk."
    if free >= NEARLY_FULL:
        return _finding(Health.OK, detail)
    remedy = "Make room, or move the library's folder to a larger disk and name it with --library."
    return _finding(Health.FAULT if free < FULL else Health.NOTE, detail, remedy)
