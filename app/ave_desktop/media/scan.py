"""Finds the footage in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ave_desktop.core.clip import Status, Unreadable
from ave_desktop.media.formats import FOOTAGE_ENDINGS

_SYSTEM_FOLDERS = {"$recycle.bin", "system volume information", "__macosx", "@eadir", "lost+found"}


def find_footage(roots: Iterable[Path]) -> Iterator[tuple[Path, int] | Unreadable]:
    """Each footage file under those files and folders, once, with its size; and whatever could not be looked at.

    Links are followed, after the real folders, so that a clip is known by its real place where it has one.
    """
    pending = [Path(os.path.abspath(root)) for root in roots][::-1]  # noqa: PTH100 - resolving would rename links
    links: list[Path] = []
    seen: set[object] = set()
    while pending or links:
        path = (pending or links).pop()
        try:
            stat, is_folder = path.stat(), path.is_dir()
            identity = (stat.st_dev, stat.st_ino) if is_folder and stat.st_ino else path
            if identity in seen:
                continue
            seen.add(identity)
            if is_folder:
                for entry in sorted(filter(_is_wanted, os.scandir(path)), key=lambda e: e.name.casefold())[::-1]:
                    (links if entry.is_symlink() else pending).append(Path(entry.path))
            elif path.is_file() and path.suffix.lower() in FOOTAGE_ENDINGS:
                yield path, stat.st_size
            else:
                yield Unreadable(path, Status.UNSUPPORTED, "This is not a kind of video or picture that can be read.")
        except OSError as error:
            yield Unreadable(path, Status.OFFLINE, f"{error.strerror}.")


def _is_wanted(entry: os.DirEntry[str]) -> bool:
    name = entry.name.casefold()
    if name.startswith(".") or name in _SYSTEM_FOLDERS:
        return False
    return Path(name).suffix in FOOTAGE_ENDINGS or os.path.isdir(entry)  # noqa: PTH112 - never raises
