"""Runs each check in a process of its own, since what it looks at may crash or hang as it loads."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple

from ave_desktop.core.diagnosis import Finding, Health
from ave_desktop.core.progress import Progress, Report, unreported
from ave_desktop.services.installation import mend


class Check(NamedTuple):
    area: str
    function: str
    """As `module:function`. It takes `arguments`, and yields Findings."""
    what: str
    remedy: str
    """For when it gives no answer."""
    arguments: tuple[str, ...] = ()
    patience: float = 180
    """In seconds."""
    litters: tuple[str, ...] = ()
    """The variables that name folders in which it would leave files. It gets a temporary one instead."""


def checks(library: Path, device: str = "auto") -> list[Check]:
    """Those of the window are named rather than imported, as only the window's layer may load Qt."""
    here, window = "ave_desktop.services.doctor", "ave_desktop.gui.diagnosis"
    cuda, desktop = ("CUDA_CACHE_PATH",), ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR")
    qt, ffmpeg = mend("PySide6-Essentials", "PySide6-Addons"), mend("av", "opencv-python-headless")
    display, vlc = (
        f"Check the display and the system libraries. {qt}",
        f"If you have VLC, reinstall it. Otherwise: {qt}",
    )
    return [
        Check("program", f"{here}.program:check", "The program", mend()),
        Check("device", f"{here}.device:check", "PyTorch", mend("torch"), (device,), litters=cuda),
        Check("decoders", f"{here}.decoders:check", "FFmpeg or OpenCV", ffmpeg, litters=cuda),
        Check("analysis", f"{here}.analysis:check", "Importing a test clip", mend(), litters=(*cuda, "TMPDIR")),
        Check("window", f"{window}:check_window", "Qt", display, litters=desktop),
        Check("player", f"{window}:check_player", "The sound player", vlc, litters=desktop),
        Check("models", f"{here}.models:check", "The check of the models", mend("huggingface-hub"), patience=inf),
        Check("library", f"{here}.library:check", "The check of the library", mend(), (str(library),), inf),
    ]


def examine(to_do: list[Check], report: Report = unreported) -> Iterator[Finding]:
    for place, check in enumerate(to_do):
        progress = Progress(f"Checking the {check.area}", place / len(to_do))
        with TemporaryDirectory() as scratch:
            yield from _run(check, os.environ | dict.fromkeys(check.litters, scratch), progress, report)


def _run(check: Check, variables: dict[str, str], progress: Progress, report: Report) -> list[Finding]:
    # -P keeps the current folder, which may hold anything, out of the search for modules.
    command = [sys.executable, "-P", "-m", "ave_desktop.services.doctor.answer", check.function, *check.arguments]
    pipe, end, output = subprocess.PIPE, monotonic() + check.patience, None
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=variables, errors="replace"
    ) as process:
        try:
            while output is None and monotonic() < end:
                report(progress)
                with suppress(subprocess.TimeoutExpired):
                    output = process.communicate(timeout=0.1)
        finally:
            process.kill()
    report(progress)  # Ctrl+C reaches the check too, and that is no fault.
    if output is None:
        return [Finding(check.area, Health.FAULT, f"{check.what} gave no answer in {check.patience} s.", check.remedy)]
    findings = [Finding(a, Health(health), *rest) for a, health, *rest in map(json.loads, output[0].splitlines())]
    if process.returncode:
        findings.append(Finding(check.area, Health.FAULT, f"{check.what} failed: {_why(output[1])}.", check.remedy))
    return findings


def _why(errors: str) -> str:
    """Python names the cause in its last line. Qt names it in its first ones, and then aborts."""
    lines = [line.strip() for line in errors.splitlines() if line.strip()]
    return (
        " ".join(lines[-1:] if "Traceback" in errors else lines[:3])[:500].rstrip(".") or "it crashed without a message"
    )
