"""Keeps names and notes text, whatever a format would make of them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from ave_desktop.core.clip import printable

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def legible(text: str | Path) -> str:
    """Without the characters that XML forbids. Tabs and line breaks stay."""
    return _UNPRINTABLE.sub(" ", printable(text))


def one_line(text: str | Path) -> str:
    """For formats in which a tab or a line break would start another field."""
    return re.sub(r"[\t\n\r\u2028\u2029]+", " ", legible(text)).strip()


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]], *, for_people: bool = True) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if for_people:
        yield "\N{BYTE ORDER MARK}"  # Without it, Excel doesn't take the file for UTF-8.
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line).writerow(map(_cell, row))
        yield line.getvalue()


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = legible(str(value))
    return f"'{text}" if _FORMULA.match(text) else text
