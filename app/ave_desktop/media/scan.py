"""Finds the footage in folders."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ave_desktop.core.clip import Status, Unreadable
from ave_desktop.core.files import Stamp
from ave_desktop.core.sequence import PictureSequence
from ave_desktop.media.cards import Source, is_thumbnail, sort_out
from ave_desktop.media.formats import FOOTAGE_ENDINGS
from ave_desktop.media.sequences import find_sequences

_SYSTEM_FOLDERS = {"$recycle.bin", "system volume information", "__macosx", "@eadir", "lost+found"}
NOT_FOOTAGE, THUMBNAIL = "not video or a picture", "a card's thumbnail"


class PassedOver(NamedTuple):
    """A file that is rightly no clip."""

    path: Path
    reason: str


@dataclass
class Scan:
    sources: dict[Source, int] = field(default_factory=dict)
    """With their sizes."""
    failures: list[Unreadable] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)


def scan(roots: Iterable[Path], known: Container[Path] = (), alive: Callable[[], None] = lambda: None) -> Scan:
    """Accounts for every visible file. Pictures that are `known` as stills, or are named one by one, stay stills."""
    roots = [Path(os.path.abspath(root)) for root in roots]  # noqa: PTH100 - resolving would rename links
    found, sizes, named = Scan(), dict[Path, int](), set(roots)
    for count, each in enumerate(_walk(roots)):
        if isinstance(each, Unreadable):
            found.failures.append(each)
        elif isinstance(each, PassedOver):
            found.passed_over.append(each)
        else:
            sizes[each[0]] = each[1]
        if not count % 200:
            alive()
    for sequence in find_sequences([path for path in sizes if path not in named and path not in known], known):
        sizes[sequence.path] = sum(map(sizes.pop, sequence.files()))
        alive()
    found.sources = {source: sizes[source.path] for source in sort_out(sizes)}
    return found


def _walk(roots: list[Path]) -> Iterator[tuple[Path, int] | Unreadable | PassedOver]:
    """Each file once. Links are followed after the real folders, so that a clip is known by its real place."""
    pending, links, seen, named = roots[::-1], list[Path](), set[object](), set(roots)
    while pending or links:
        path = (pending or links).pop()
        try:
            if path in named and PictureSequence.named(path):
                yield path, Stamp.of(path).size
                continue
            if path not in named and path.suffix.lower() not in FOOTAGE_ENDINGS and not os.path.isdir(path):  # noqa: PTH112
                yield PassedOver(path, NOT_FOOTAGE)
                continue
            stat, is_folder = path.stat(), path.is_dir()
            identity = (stat.st_dev, stat.st_ino) if is_folder and stat.st_ino else path
            if identity in seen:
                continue
            seen.add(identity)
            if is_folder:
                for entry in sorted(filter(_is_visible, os.scandir(path)), key=lambda e: e.name.casefold())[::-1]:
                    (links if entry.is_symlink() else pending).append(Path(entry.path))
            elif is_thumbnail(path):
                yield PassedOver(path, THUMBNAIL)
            elif path.is_file() and path.suffix.lower() in FOOTAGE_ENDINGS:
                yield path, stat.st_size
            else:
                yield Unreadable(path, Status.UNSUPPORTED, "This is not a kind of video or picture that can be read.")
        except OSError as error:
            yield Unreadable(path, Status.OFFLINE, f"{error.strerror}.")


def _is_visible(entry: os.DirEntry[str]) -> bool:
    return not entry.name.startswith(".") and entry.name.casefold() not in _SYSTEM_FOLDERS
