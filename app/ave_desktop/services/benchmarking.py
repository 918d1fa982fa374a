"""Runs the papers' benchmarks. Only running them loads torch."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from ave_desktop.core.errors import AveError, UsageError
from ave_desktop.core.progress import CurvePoint, Progress, Report, seconds_left
from ave_desktop.library.library import Library
from ave_desktop.services.installation import missing_module
from ave_desktop.services.loading import device_for
from ave_models.errors import ModelError
from ave_models.training.benchmarks.errors import SettingError
from ave_models.training.benchmarks.report.text import check_lines, report_lines
from ave_models.training.benchmarks.tasks import PAGE, RECIPES, TASKS, tasks_for
lazy from ave_models.training.benchmarks.run import Run
lazy from ave_models.training.benchmarks.runner import Request, run_tasks

__all__ = [
    "RECIPES",
    "TASKS",
    "benchmark",
    "read_setting",
    "report_path",
    "run_benchmarks",
    "speaks",
    "tasks_for",
    "work_folder",
]


@dataclass(frozen=True)
class Benchmarked:
    record: dict[str, Any]

    @property
    def unfinished(self) -> str | None:
        """Why some of all the variants didn't run."""
        failed = self.record["failed"]
        reasons = dict.fromkeys(failed.values())
        return f"These failed: {'; '.join(failed)}. {' '.join(reasons)}" if failed else None

    def lines(self) -> list[str]:
        return list(report_lines(self.record))

    def __str__(self) -> str:
        return "\n".join(self.lines())


def read_setting(typed: str) -> tuple[str, str]:
    """NAME=VALUE, with the name as the recipes spell it."""
    name, equals, value = typed.partition("=")
    if not equals:
        raise UsageError(f"“{typed}” is not NAME=VALUE.")
    return name.strip().lower().replace("_", "-"), value


def work_folder(library_folder: Path) -> Path:
    return library_folder / "benchmarks"


def report_path(library_folder: Path) -> Path:
    """The HTML page of the latest run."""
    return work_folder(library_folder) / PAGE


def speaks() -> bool:
    """Of the processes that torchrun starts, only the first does."""
    return "LOCAL_WORLD_SIZE" not in os.environ or os.environ.get("RANK") == "0"


def run_benchmarks(library: Library, report: Report, **options: Any) -> Benchmarked:
    """`benchmark` in the library's work folder."""
    return benchmark(work_folder(library.folder), report, **options)


def benchmark(
    work: Path,
    report: Report,
    *,
    data: Path,
    tasks: Sequence[str] = (),
    recipe: str = "default",
    device: str = "auto",
    settings: Mapping[str, str] | None = None,
    reduced: bool = False,
    all_variants: bool = False,
    check_only: bool = False,
    seed: int = 0,
    limit: int | None = None,
    weights: Path | None = None,
    full_precision: bool = False,
    tell_check: Callable[[str], None] = lambda line: None,
) -> Benchmarked:
    """The same call again resumes. `tell_check` is given the lines of the data check before any training."""

    def checked(described: Mapping[str, Any]) -> None:
        for line in () if check_only else check_lines(described, whole=False):
            tell_check(line)

    try:
        request = Request(data, tasks, recipe, settings or {}, reduced, all_variants, check_only)
        choices: dict[str, Any] = {"weights": weights, "limit": limit, "mixed_precision": not full_precision}
        run = Run(work, device_for(device), seed, tell=_Teller(report), **choices)
        return Benchmarked(run_tasks(request, run, checked))
    except ModuleNotFoundError as error:
        raise AveError(missing_module(error, "Training", "train")) from error
    except ModelError as error:
        raise (UsageError if isinstance(error, SettingError) else AveError)(str(error)) from error
    except OSError as error:
        raise AveError(f"{error.filename or work} can't be used: {error.strerror or error}.") from error


class _Teller:
    """Adds the time that is left of the stage in hand, which is named before the colon."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._stage, self._began, self._first_share = "", 0.0, 0.0

    def __call__(self, doing: str, share: float | None, point: tuple[str, float, float] | None) -> None:
        stage, now = doing.partition(":")[0], share or 0.0
        if stage != self._stage or now < self._first_share:
            self._stage, self._began, self._first_share = stage, monotonic(), now
        done = (now - self._first_share) / (1 - self._first_share or 1)
        left = seconds_left(monotonic() - self._began, done)
        self._report(Progress(doing, share, left, point=CurvePoint(*point) if point else None))
