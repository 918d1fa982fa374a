"""Makes CTranslate2's form of Whisper from the published weights, once, on this machine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from ave_models.errors import WeightsUnavailableError

_POLL = 0.1
"""Seconds."""


def converted(weights: Path, beat: Callable[[], None]) -> Path:
    """The folder that holds it. `beat` is called all the while, and stops the work by raising."""
    home = user_cache_path("ave-desktop", appauthor=False) / "speech"
    folder = home / f"{weights.parent.name}-{version('ctranslate2')}"
    try:
        while not (folder / "model.bin").exists():
            beat()
            with suppress(Timeout), FileLock(home.with_suffix(".lock"), _POLL):
                if not (folder / "model.bin").exists():
                    shutil.rmtree(home, ignore_errors=True)  # Earlier versions, and what a killed run has left.
                    _convert(weights.parent, home / "draft", beat)
                    (home / "draft").rename(folder)
    except OSError as error:
        raise WeightsUnavailableError(f"The speech model can't be prepared in {home}: {error.strerror}.") from error
    return folder


def _convert(source: Path, target: Path, beat: Callable[[], None]) -> None:
    """In a process of its own, since it needs PyTorch and several times the memory that transcribing does."""
    command = [sys.executable, "-P", "-m", "ctranslate2.converters.transformers", "--quantization", "int8"]
    command += ["--model", str(source), "--output_dir", str(target)]
    offline, errors = os.environ | {"HF_HUB_OFFLINE": "1"}, None
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=offline, errors="replace"
    ) as run:
        try:
            while errors is None:
                beat()
                with suppress(subprocess.TimeoutExpired):
                    errors = run.communicate(timeout=_POLL)[1]
        finally:
            run.kill()
    if run.returncode:
        beat()  # Ctrl+C reaches that process too.
        cause = errors.strip().rpartition("\n")[2] or "it ran out of memory"
        raise WeightsUnavailableError(f"The speech model could not be prepared ({cause}).")
