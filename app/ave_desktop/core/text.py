"""Reads the text files that editors bring."""

from pathlib import Path

lazy from charset_normalizer import from_path

from ave_desktop.core.errors import AveError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "mac_roman"]
"""What NLEs and spreadsheets write. Offered more, the library mistakes a few accents for another script."""


def read_text(path: Path, most_lines: int | None = None) -> str:
    """Empty if it is text in none of those encodings."""
    text = str(from_path(path, cp_isolation=_ENCODINGS, threshold=1.0).best() or "")
    if most_lines and max(text.count("\n"), text.count("\r")) > most_lines:
        raise AveError(f"It has more than {most_lines:,} lines.")
    return text
