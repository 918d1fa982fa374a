"""Whether a clip can really be imported. It makes a tiny one with one cut, and analyses it as an import would."""

import os
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from ave_desktop.core.diagnosis import Finding, Health
from ave_desktop.library.library import Library
from ave_desktop.media.render import CHANNELS, SAMPLE_RATE, render
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.importing import import_footage
from ave_desktop.services.installation import mend

_SIZE, _RATE, _CUT = (160, 90), 25, 30

_finding = partial(Finding, "analysis")


def check() -> Iterator[Finding]:
    """On the CPU, since the device has a check of its own."""
    os.environ["HF_HUB_OFFLINE"] = "1"  # A model that is yet to be downloaded is done without.
    with TemporaryDirectory() as folder, Library(Path(folder, "library")) as library:
        _make_clip(clip := Path(folder, "trial.mp4"))
        summary = import_footage(library, [clip], device="cpu")
        starts = [shot.start_frame for shot in Catalogue().refreshed(library).shots]
    if summary.failures:
        yield _finding(Health.FAULT, f"A test clip can't be imported: {summary.failures[0].reason}", mend())
    elif starts != [0, _CUT]:
        yield _finding(Health.FAULT, f"A test clip cuts at frame {_CUT}, but its shots start at {starts}.", mend())
    else:
        tagged = ", without the picture model" if summary.unfinished else " and tagged"
        yield _finding(Health.OK, f"A test clip was decoded, split at its cut{tagged}.")


def _make_clip(path: Path) -> None:
    random = np.random.default_rng(0)
    patterns = (random.integers(256, size=(5, 8, 3), dtype=np.uint8) for _ in range(2))
    pictures = [np.asarray(cv2.resize(pattern, _SIZE), np.uint8) for pattern in patterns]
    noise = random.normal(0, 0.05, (2 * _CUT, SAMPLE_RATE // _RATE, CHANNELS)).astype(np.float32)
    render(path, _SIZE, Fraction(_RATE), ((pictures[frame // _CUT], sound) for frame, sound in enumerate(noise)))
