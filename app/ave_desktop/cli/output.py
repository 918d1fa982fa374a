"""Results on standard output; progress and problems on standard error."""

import json
import re
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from operator import itemgetter
from time import monotonic
from typing import Any

lazy from rich import progress as bars
lazy from rich.cells import cell_len
lazy from rich.console import Console

from ave_desktop.core.clip import printable
from ave_desktop.core.errors import CancelledError
from ave_desktop.core.progress import Progress, Report, describe_wait

Record = dict[str, Any]
Columns = Mapping[str, Callable[[Any], object]]
"""A table's headings, and how to get each cell from an item."""


def safe(text: object) -> str:
    """A name can't move the cursor or recolour the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", printable("" if text is None else str(text)))


def complain(message: str) -> None:
    with suppress(OSError):  # A log on a full disk is no reason to stop the work.
        print(safe(message), file=sys.stderr)


def show_one(options: Namespace, record: Record, sentence: str) -> None:
    print(json.dumps(record) if options.json else safe(sentence))


def show(
    options: Namespace, items: Sequence[Any], record: Callable[[Any], Record], columns: Columns, empty: str = "None."
) -> None:
    """A table leaves out the columns that hold nothing. In place of one without rows, `empty` is said."""
    if options.json:
        print(json.dumps([record(item) for item in items]))
        return
    if not items:
        complain(empty)
        return
    rows = [list(columns), *([safe(cell(item)) for cell in columns.values()] for item in items)]
    filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in filled]
    for row in zip(*filled, strict=True):
        print(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


@contextmanager
def reporting() -> Iterator[Report]:
    """A bar in a terminal, a line now and then in a log. Ctrl+C stops the work at its next report."""
    console = Console(stderr=True)
    columns = (bars.BarColumn(), bars.TaskProgressColumn(), bars.TextColumn("{task.description}", markup=False))
    interrupted, last_line = False, monotonic()

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, usual)

    def report(progress: Progress) -> None:
        nonlocal last_line
        if interrupted:
            raise CancelledError
        wait = f" ({describe_wait(progress.seconds_left)})" if progress.seconds_left is not None else ""
        bar.update(task, completed=progress.share or 0, description=safe(progress.doing + wait))
        if not console.is_terminal and monotonic() - last_line > 5:
            last_line = monotonic()
            complain(progress.doing + wait)

    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("", total=1)
            yield report
    finally:
        signal.signal(signal.SIGINT, usual)


def show_rows(options: Namespace, rows: Sequence[Record], columns: Sequence[str], empty: str = "None.") -> None:
    """For records that read well as they are."""
    show(options, rows, dict, {name: itemgetter(name) for name in columns}, empty)
