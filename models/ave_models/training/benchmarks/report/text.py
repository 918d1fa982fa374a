"""The report as lines for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

COLUMNS = ("figure", "published", "paper's recipe", "ours", "examples")
_MOST_NAMES = 10


def cells(row: Mapping[str, Any]) -> list[str]:
    """Figures are in percent."""
    values = (row[column] for column in ("published", "paper", "ours"))
    return [row["figure"], *("-" if v is None else f"{100 * v:.1f}" for v in values), f"{row['examples']:,}"]


def counted(names: Mapping[str, int]) -> list[str]:
    return [name if count == 1 else f"{name} ({count:,} times)" for name, count in names.items()]


def check_lines(data: Mapping[str, Any], *, whole: bool) -> Iterator[str]:
    """Unless `whole`, long lists are cut short."""
    yield f"Data: {data['folder']} ({data['title']}, fingerprint {data['fingerprint']})"
    yield "  " + ", ".join(f"{count:,} {what}" for what, count in data["counts"].items())
    for heading, names in data["problems"].items():
        shown = counted(names)[: None if whole else _MOST_NAMES]
        rest = f", and {len(names) - len(shown):,} more that --check-data lists" if len(shown) < len(names) else ""
        yield f"  {heading}: {', '.join(shown)}{rest}"
    yield from (f"  {note}" for note in data["notes"])


def report_lines(report: Mapping[str, Any]) -> Iterator[str]:
    for task in report["tasks"]:
        for table in task["tables"]:
            yield ": ".join(filter(None, (task["title"], table["variant"])))
            yield from _aligned([COLUMNS, *map(cells, table["rows"])])
            yield from (f"  {note}" for note in table["notes"])
            yield ""
    for data in report["data"]:
        yield from check_lines(data, whole=not report["page"])
    yield from (f"Not possible on this data: {task}. {reason}" for task, reason in report["skipped"].items())
    if report["page"]:
        yield f"Figures are in percent. Seed {report['seed']}. Curves, confusions and versions: {report['page']}"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *values in rows:
        yield "  ".join(["", name.ljust(first), *map(str.rjust, values, others, strict=True)])
