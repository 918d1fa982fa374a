"""Reads labels for shots from a spreadsheet that was saved as text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from ave_desktop.core.errors import AveError
from ave_desktop.core.spelling import fold, letters, spell
from ave_desktop.core.vocabulary import ATTRIBUTES, PEOPLE, Attribute, find_attribute

MAX_ROWS, MAX_COLUMNS, MAX_TITLE_ROWS = 200_000, 1000, 50
_SEPARATORS = ",;\t|"
_LOCATORS = {
    "id": ("shotid", "id", "shot"),
    "file": ("path", "filepath", "file", "filename", "sourcefile", "clip", "clipname", "name"),
    "frame": ("frame", "startframe"),
    "timecode": ("timecode", "tc", "sourcein", "starttc", "starttimecode", "in"),
}
"""The headings of the columns that name a shot. Of several, the first that has a cell in the row counts."""
_OF_AN_EXPORT = {"startframe", "endframe", "sourcein", "sourceout", "fps"}
_WHOLE = re.compile(r"(\d{1,15})(?:[.,]0{1,2})?|([1-9]\d{0,2}(?:[,.'’\s]\d{3}){1,4})", re.ASCII)
_END = "\0"
"""Put after the text. An open quotation mark swallows it, along with all the rows that follow."""
_BLANK = ("", "-", "–", "—")

Lines = Iterator[tuple[int, list[str]]]


class Row(NamedTuple):
    line: int
    id: int | None
    file: str
    frame: int | None
    timecode: str
    tags: dict[str, str | None]


class Sheet(NamedTuple):
    rows: Sequence[Row]
    """Those that have a label."""
    is_export: bool
    """Whether it began as this program's own shot log."""
    unread: Sequence[str]
    """The headings of its other columns."""


def read_sheet(text: str) -> Sheet:
    """The separator is the one that makes a heading row of a line."""
    if "\0" in text:
        raise AveError("It holds NUL bytes, as a workbook does. Save it as CSV.")
    for separator in _SEPARATORS:
        lines = _lines(text, separator)
        if found := _header(lines):
            line, header, headings = found
            if len(header) > MAX_COLUMNS:
                raise AveError(f"It has more than {MAX_COLUMNS:,} columns.")
            if not (rows := list(_rows(lines, header, headings, line))):
                raise AveError(f"It has no labels under the headings in line {line}.")
            used = {heading for known in _LOCATORS.values() for heading in known}
            unread = [
                cell
                for cell, name in zip(header, headings, strict=True)
                if name and name not in used and not find_attribute(name)
            ]
            return Sheet(rows, len(_OF_AN_EXPORT.intersection(headings)) >= 3, unread)
    shorts = ", ".join(attribute.title for attribute in ATTRIBUTES.values())
    raise AveError(f"None of its first {MAX_TITLE_ROWS} rows has the heading Shot or File, and one of {shorts}.")


def _header(lines: Lines) -> tuple[int, list[str], list[str]] | None:
    """Its line, its cells, and those without case and punctuation."""
    with suppress(AveError):  # Another separator may make sense of the quotes.
        for line, cells in islice(lines, MAX_TITLE_ROWS):
            headings = [letters(spell(cell[:100])) for cell in cells[:MAX_COLUMNS]]
            names_shots = any(heading in headings for heading in (*_LOCATORS["id"], *_LOCATORS["file"]))
            if names_shots and any(map(find_attribute, headings)):
                return line, cells, headings
    return None


def _misspelt(headings: list[str]) -> Iterator[tuple[int, Attribute]]:
    """The columns whose headings are nearly a tag's. Their cells tell a slip from, say, a column of tapes."""
    meant = {letters(spell(name)): each for each in ATTRIBUTES.values() for name in (each.name, each.short)}
    for place, heading in enumerate(headings):
        if not find_attribute(heading) and not any(heading in known for known in _LOCATORS.values()):
            yield from ((place, meant[near]) for near in get_close_matches(heading, meant, 1, cutoff=0.7))


def _is_value(attribute: Attribute, cell: str) -> bool:
    with suppress(AveError):
        return attribute.value(fold(cell)) is not None
    return False


def _lines(text: str, separator: str) -> Lines:
    """The rows that aren't empty, each with the line on which it begins."""
    reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    raise AveError(f"Line {line}: a quotation mark is never closed, or a cell is far too long.")


def _rows(lines: Lines, header: list[str], headings: list[str], top: int) -> Iterator[Row]:
    columns = [(place, attribute) for place, heading in enumerate(headings) if (attribute := find_attribute(heading))]
    if twice := next((a for n, (_, a) in enumerate(columns) if a in (other for _, other in columns[:n])), None):
        raise AveError(f"Line {top}: two columns are headed {twice.title}. Keep one.")
    places = {kind: [headings.index(h) for h in known if h in headings] for kind, known in _LOCATORS.items()}
    misspelt = list(_misspelt(headings))
    for count, (line, cells) in enumerate(lines):
        if count == MAX_ROWS:
            raise AveError(f"It has more than {MAX_ROWS:,} rows.")
        if any(cells[len(header) :]):
            raise AveError(f"Line {line} has more cells than there are headings. Put text with separators in quotes.")
        cells += [""] * (len(header) - len(cells))
        for place, meant in misspelt:
            if _is_value(meant, cells[place]):
                raise AveError(
                    f"Line {top}: “{header[place][:40]}” is not a tag. Head it {meant.title}, or leave it out."
                )
        typed = {attribute: fold(cells[place]) for place, attribute in columns if cells[place] not in _BLANK}
        if not typed or cells[: len(header)] == header:
            continue
        named = {kind: next(filter(None, (cells[place] for place in own)), "") for kind, own in places.items()}
        try:
            tags = {a.name: a.value(_people(cell) if a is PEOPLE else cell) for a, cell in typed.items()}
            if named["frame"] and _whole(named["frame"]) is None:
                raise AveError(f"“{named['frame']}” is not the number of a frame.")
        except AveError as error:
            raise AveError(f"Line {line}: {error}") from error
        file = re.sub(r"^'(?=\s*[=+\-@])", "", named["file"])  # An export's guard against formulas.
        yield Row(line, _whole(named["id"]), file, _whole(named["frame"]), named["timecode"], tags)


def _whole(cell: str) -> int | None:
    """Spreadsheets add decimals, and group thousands."""
    match = _WHOLE.fullmatch(" ".join(fold(cell).split()))
    return int(match[1] or re.sub(r"\D", "", match[2])) if match else None


def _people(cell: str) -> str:
    count = _whole(re.sub(r"(?<=^5)\s*(\+|or more)$", "", cell))
    if any(map(str.isdigit, cell)) and (count is None or count >= 1000):  # 1.000 is no thousand.
        raise AveError(f"“{cell}” is not a number of people.")
    return cell if count is None else str(min(count, 5))
