"""Where the grid's cells go. Small groups share a row, so that a hundred single takes don't make a hundred rows."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect

GAP, HEADING, CAPTION = 8, 24, 36


class Heading(NamedTuple):
    section: int
    first: int
    rect: QRect


class GridLayout:
    def __init__(self, count: int, sections: Sequence[int], width: int, least_cell: int) -> None:
        self.count = count
        self.columns = max((width - GAP) // (least_cell + GAP), 1)
        self.cell_width = max((width - GAP) // self.columns - GAP, 16)
        self.cell_height = self.cell_width * 9 // 16 + CAPTION
        self._firsts: list[int] = []
        """The first cell of each line."""
        self._tops: list[int] = []
        self._headings: dict[int, list[tuple[int, int, int]]] = {}
        self.height, first, free = GAP, 0, 0
        for section, size in enumerate(sections or [count]):
            line = len(self._firsts) - (size <= free)
            if size <= free:
                free -= size
            else:
                self.height += HEADING if sections else 0
                for start in range(first, first + size, self.columns):
                    self._firsts.append(start)
                    self._tops.append(self.height)
                    self.height += self.cell_height + GAP
                free = max(self.columns - size, 0)
            if sections:
                self._headings.setdefault(line, []).append((section, first, min(size, self.columns)))
            first += size

    def cell(self, item: int) -> QRect:
        line = self._line_of(item)
        left = GAP + (item - self._firsts[line]) * (self.cell_width + GAP)
        return QRect(left, self._tops[line], self.cell_width, self.cell_height)

    def item_at(self, point: QPoint) -> int | None:
        return next((item for item in self.items(point.y(), point.y()) if self.cell(item).contains(point)), None)

    def items(self, top: int, bottom: int) -> range:
        lines = self._lines(top, bottom)
        return range(self._firsts[lines.start], self._end(lines.stop - 1)) if lines else range(0)

    def headings(self, top: int, bottom: int) -> Iterator[Heading]:
        for line in self._lines(top, bottom + HEADING):
            for section, first, span in self._headings.get(line, ()):
                cell = self.cell(first)
                yield Heading(
                    section, first, QRect(cell.x(), cell.y() - HEADING, span * (cell.width() + GAP) - GAP, HEADING)
                )

    def lines_away(self, item: int, lines: int) -> int:
        """The cell that many lines below, in the same column or the nearest."""
        line = self._line_of(item)
        target = min(max(line + lines, 0), len(self._firsts) - 1)
        return min(self._firsts[target] + item - self._firsts[line], self._end(target) - 1)

    def _line_of(self, item: int) -> int:
        return bisect_right(self._firsts, item) - 1

    def _end(self, line: int) -> int:
        return self._firsts[line + 1] if line + 1 < len(self._firsts) else self.count

    def _lines(self, top: int, bottom: int) -> range:
        return range(max(bisect_right(self._tops, top) - 1, 0), bisect_right(self._tops, bottom))
