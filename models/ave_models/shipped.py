"""Reads and writes the weights that ship inside the package."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from ave_models.arrays import Floats

FOLDER = Path(__file__).parent / "weights"


class Weights(NamedTuple):
    arrays: dict[str, Floats]
    about: dict[str, Any]
    """Whatever the arrays need in order to be used: labels, thresholds, sizes."""


@cache
def load_weights(name: str) -> Weights:
    with safe_open(FOLDER / f"{name}.safetensors", "np") as file:
        arrays = {key: file.get_tensor(key).astype(np.float32) for key in file.keys()}  # noqa: SIM118
        return Weights(arrays, json.loads(file.metadata()["about"]))


def save_weights(name: str, arrays: Mapping[str, Floats], about: Mapping[str, Any]) -> None:
    contiguous = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
    save_file(contiguous, FOLDER / f"{name}.safetensors", {"about": json.dumps(about)})
    load_weights.cache_clear()


@cache
def version(*areas: str) -> str:
    """Names the weights of those areas, so that a stored prediction can say which models made it."""
    digest = hashlib.sha256()
    for path in sorted(path for area in areas for path in FOLDER.glob(f"{area}*.safetensors")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
