"""Saves a sheet of the editor's own labels as corrections: all of them, or none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ave_desktop.core.analysis import AnalysedShot
from ave_desktop.core.clip import printable
from ave_desktop.core.errors import AveError
from ave_desktop.core.shot import Shot
from ave_desktop.core.text import read_text
from ave_desktop.exchange.reading.sheet import Sheet, read_sheet
from ave_desktop.library.library import Library
from ave_desktop.services.analysis.tagging import tag_shots
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.generations import kept_numbers, numbered
from ave_desktop.services.inputs import taking_in
from ave_desktop.services.learning.corrections import AT_ONCE
from ave_desktop.services.learning.finding import ShotFinder

MAX_BYTES = 64 * 2**20
MAX_LINES = 2_000_000
"""Empty ones included, of which a spreadsheet may save a million."""


class Label(NamedTuple):
    shot: Shot
    attribute: str
    value: str | None
    line: int


class Saved(NamedTuple):
    new: int
    stale: int
    """Cells of an export that were passed over, because they differ from the library only by being out of date."""
    unread: tuple[str, ...] = ()
    """Headings that name neither a shot nor a tag, unless the sheet is an export."""


def save_labels(library: Library, path: Path) -> Saved:
    with taking_in(path, MAX_BYTES, f"No label of {printable(path.name)} was saved."):
        sheet = read_sheet(read_text(path, MAX_LINES))
        labels, stale = list(_labels(sheet, ShotFinder(Catalogue().refreshed(library)))), 0
        if sheet.is_export:  # It comes filled with predictions, which are nobody's labels.
            differing = [each for each in labels if each.value != each.shot.tags[each.attribute]]
            labels = _never_predicted(library, differing)
            stale = len(differing) - len(labels)
        new = _new(labels)
    with library.writing():
        for (name, value), ids in new.items():
            library.edits.correct(ids, {name: value})
    return Saved(sum(map(len, new.values())), stale, () if sheet.is_export else tuple(sheet.unread))


def _labels(sheet: Sheet, finder: ShotFinder) -> Iterator[Label]:
    for row in sheet.rows:
        try:
            shot = finder.shot(row)
        except AveError as error:
            raise AveError(f"Line {row.line}: {error}") from error
        yield from (Label(shot, name, value, row.line) for name, value in row.tags.items())


def _never_predicted(library: Library, labels: list[Label]) -> list[Label]:
    """Since the export, learning or a correction may have changed a tag that the sheet still shows as it was."""
    generations, left = [numbered(library, n).generation.heads for n in (0, *kept_numbers(library))], []
    for first in range(0, len(labels), AT_ONCE):
        own = labels[first : first + AT_ONCE]
        shots = library.learned.analysed(each.shot.id for each in own)
        said = _predictions(shots)
        for heads in generations:
            tag_shots(list(shots.values()), heads)
            said |= _predictions(shots)
        left += [each for each in own if (each.shot.id, each.attribute, each.value) not in said]
    return left


def _predictions(shots: Mapping[int, AnalysedShot]) -> set[tuple[int, str, str | None]]:
    return {(id_, name, each.value) for id_, shot in shots.items() for name, each in shot.predictions.items()}


def _new(labels: Iterable[Label]) -> dict[tuple[str, str | None], list[int]]:
    """For each tag, the shots that haven't been given it yet."""
    firsts: dict[tuple[int, str], Label] = {}
    new = defaultdict(list)
    for label in labels:
        shot, name, value, line = label
        first = firsts.setdefault((shot.id, name), label)
        if first.value != value:
            raise AveError(f"Lines {first.line} and {line} give shot {shot.id} different values of {name}.")
        if first is label and not (name in shot.corrected and shot.tags[name] == value):
            new[name, value].append(shot.id)
    return new
