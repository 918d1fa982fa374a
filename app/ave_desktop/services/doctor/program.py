"""Whether the program and the packages that it needs are all there."""

import csv
import platform
import sys
from collections.abc import Iterator
from functools import partial
from importlib.metadata import distribution, distributions
from pathlib import Path

from ave_desktop.core.diagnosis import Finding, Health
from ave_desktop.core.words import counted
from ave_desktop.services.installation import OTIO, add_extra, add_otio, mend, requirements

_finding = partial(Finding, "program")


def check() -> Iterator[Finding]:
    ours, system = distribution("ave-desktop"), f"{platform.system()} {platform.machine()}"
    yield _finding(
        Health.OK, f"ave-desktop {ours.version} in {sys.prefix}; Python {platform.python_version()}; {system}"
    )
    names = [row[0] for row in csv.reader((ours.read_text("RECORD") or "").splitlines()) if row]
    if lost := [name for name in names if not name.endswith(".pyc") and not Path(str(ours.locate_file(name))).exists()]:
        yield _finding(Health.FAULT, f"It lacks {counted(len(lost), 'file')}, such as {lost[0]}.", mend())
    if OTIO in (absent := _absent()):
        absent.remove(OTIO)
        yield Finding("otio", Health.NOTE, "OpenTimelineIO is not installed, so .otio files can't be used.", add_otio())
    if absent:
        yield _finding(Health.FAULT, f"Not installed: {', '.join(absent)}.", mend(*absent))
    if absent := _absent("train"):
        yield _finding(Health.NOTE, f"Training needs {', '.join(absent)}.", add_extra("train"))


def _absent(extra: str = "") -> list[str]:
    return [name for name in requirements(extra) if not any(distributions(name=name))]
