"""Viewing LUTs for log footage. They colour the screen and what the models see, never the footage."""

import hashlib
import os
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path

from ave_desktop.core.luts import LutRules
from ave_desktop.library.library import Library
from ave_desktop.services.undo import Undoable, set_value
lazy from ave_desktop.media.lut import read_lut


def set_lut(library: Library, target: Path | str, cube: Path | None) -> Undoable:
    """For a folder or a camera's name; None takes it off. The next import analyses the affected clips again."""
    if cube:
        read_lut(cube)
    target = Path(os.path.normpath(target.absolute())) if isinstance(target, Path) else target
    settings, cube = library.settings, cube and Path(os.path.normpath(cube.absolute()))
    return set_value(library, lambda: settings.luts().cube(target), partial(settings.set_lut, target), cube)


def lut_hashes(rules: LutRules) -> dict[Path | None, str]:
    """Of each LUT that can be read just now."""
    hashes: dict[Path | None, str] = {}
    for cube in {*rules.folders.values(), *rules.cameras.values()}:
        with suppress(OSError), cube.open("rb") as file:
            hashes[cube] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes


def clips_with_edited_luts(library: Library) -> dict[int, str]:
    """Those that were analysed through a LUT which has been edited since, each with that LUT's hash now."""
    hashes = lut_hashes(rules := library.settings.luts())
    known = library.clips.known().values() if hashes else ()
    now = ((clip, hashes.get(rules.choose(clip.path, clip.camera))) for clip in known if clip.lut_hash)
    return {clip.id: lut_hash for clip, lut_hash in now if lut_hash and lut_hash != clip.lut_hash}


def carry_luts(library: Library, old: Path, new: Path) -> None:
    """Lets a clip that has moved keep its LUT, also if that has moved with it. A rule for the new place alone wins.

    The rule passes to the folder that the old one has become. If that is still there, it passes to this file alone.
    """
    rules = library.settings.luts()
    rule, there = rules.rule_for(old, None), rules.rule_for(new, None)
    if isinstance(rule, Path) and rule != there and not (isinstance(there, Path) and not old.is_relative_to(there)):
        folder = _moved(rule, old, new)
        library.settings.set_lut(folder if new.is_relative_to(folder) else new, rules.folders[rule])
        rules = library.settings.luts()
    for target, cube in list[tuple[Path | str, Path]]([*rules.folders.items(), *rules.cameras.items()]):
        if (found := _moved(cube, old, new)) != cube:
            library.settings.set_lut(target, found)


def _moved(path: Path, old: Path, new: Path) -> Path:
    """Where a file or folder is now, if it has gone along with a clip from `old` to `new`."""
    alike = takewhile(lambda names: names[0] == names[1], zip(old.parts[::-1], new.parts[::-1], strict=False))
    for before, after, _ in zip(old.parents, new.parents, alike, strict=False):
        if path.is_relative_to(before) and not path.exists() and (there := after / path.relative_to(before)).exists():
            return there
    return path
