"""Hands a timeline, or a list of shots, to an NLE, a spreadsheet or a viewer."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ave_desktop.exchange.text import csv_lines
from ave_desktop.library.library import Library
from ave_desktop.services.outputs import whole_files, write_text


def write_table(
    library: Library, out: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, overwrite: bool = False
) -> None:
    """A CSV file, with the same care as any export."""
    with whole_files(library, [out], overwrite=overwrite) as [draft]:
        write_text(draft, csv_lines(header, rows))
