"""Frames, sound and features on disk, a file for each scene or film, named by all that went into it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ave_models.training.benchmarks.errors import BenchmarkError
from ave_models.training.benchmarks.files import digest, sweep_drafts, whole_file
from ave_models.training.benchmarks.run import Run


class Stamped(Protocol):
    @property
    def stamp(self) -> str:
        """A digest that changes whenever the pictures, the sound or the shots' times do. A shot has its scene's."""


@dataclass(frozen=True)
class Store:
    """Holds nothing in memory."""

    folder: Path

    @property
    def key(self) -> str:
        """For the keys of what is computed from it."""
        return self.folder.name

    def file(self, source: Stamped) -> Path:
        return self.folder / f"{source.stamp}.safetensors"

    def read(self, source: Stamped, name: str, rows: int | slice | None = None) -> NDArray:
        """One array, or only some rows of it."""
        try:
            with safe_open(self.file(source), "np") as file:
                return file.get_tensor(name) if rows is None else file.get_slice(name)[rows]
        except SafetensorError as error:
            raise BenchmarkError(f"The cached file {self.file(source)} is damaged. Delete it.") from error


def cached[S: Stamped](
    run: Run, name: str, key: object, sources: Sequence[S], compute: Callable[[S], Mapping[str, NDArray]]
) -> Store:
    """Computes what isn't there yet. `key` is everything but the source that the values depend on.

    The processes divide the sources, so `compute` must not wait for the others, as `predict` does.
    """
    store = Store(run.work / "cache" / f"{name}-{digest(key)}")
    sweep_drafts(store.folder)

    def fill(share: Sequence[S]) -> None:
        wanted = [source for source in share if not store.file(source).exists()]
        for done, source in enumerate(wanted):
            run.tell(f"Caching {name}: {done + 1:,} of {len(wanted):,}", done / len(wanted), None)
            arrays = {key: np.ascontiguousarray(array) for key, array in compute(source).items()}
            with whole_file(store.file(source)) as draft:
                draft.write_bytes(save(arrays))

    run.team.divide(sources, fill)
    return store
