"""The models that a library uses.

Each generation of learned models is a numbered file that never changes. The database holds the number in use, so that
one transaction changes both the models and the predictions that they made.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ave_desktop.library.library import Library
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.outputs import whole_files
from ave_models.errors import ModelError
from ave_models.head import Heads
from ave_models.learning.generation import Generation


class Active(NamedTuple):
    number: int
    generation: Generation
    """Empty if the shipped models are in use."""
    set_aside: str | None = None
    """Why they are, though the library names others."""


def folder_of(library: Library) -> Path:
    return library.folder / "learned"


def file_of(library: Library, number: int) -> Path:
    return folder_of(library) / f"{number}.safetensors"


def kept_numbers(library: Library) -> list[int]:
    return sorted(int(path.stem) for path in folder_of(library).glob("*.safetensors") if path.stem.isdecimal())


@contextmanager
def writing(library: Library, path: Path) -> Iterator[Path]:
    """A draft of a file in the folder, which takes its place whole or not at all."""
    with suppress(OSError):  # Making the draft will say what is wrong.
        folder_of(library).mkdir(exist_ok=True)
    with whole_files(library, [path], overwrite=True) as (draft,):
        yield draft


def heads_of(library: Library) -> Heads:
    """Quick enough to ask before each use, and the same object for as long as the library keeps its models."""
    return in_use(library).generation.heads


def in_use(library: Library) -> Active:
    return numbered(library, library.learned.generation())


def numbered(library: Library, number: int) -> Active:
    if not number:
        return Active(0, Generation())
    path = file_of(library, number)
    try:
        generation = _read(path, path.stat().st_mtime_ns)
    except OSError, ModelError:
        return Active(number, Generation(), f"{path} is missing or damaged")
    if generation.features != analysis_version():
        return Active(number, Generation(), "they were learned on the features of another version")
    return Active(number, generation)


@lru_cache(maxsize=2)
def _read(path: Path, _modified: int) -> Generation:
    return Generation.read(path)
