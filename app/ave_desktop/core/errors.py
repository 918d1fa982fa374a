"""Failures that the user can act on. Their messages are shown as they are."""

from pathlib import Path
from typing import Self
lazy from traceback import extract_tb


class AveError(Exception):
    """Something that was asked for could not be done."""


class UsageError(AveError):
    """The request itself is wrong: an unknown tag, a query that doesn't parse."""


class DamagedError(AveError):
    """A file should be readable and isn't."""


class UnsupportedError(AveError):
    """A file is of a kind that can't be decoded here."""


class InternalError(AveError):
    """A bug in this program, or an installation that doesn't fit it. It says nothing about the user's files."""

    @classmethod
    def of(cls, error: BaseException) -> Self:
        where = "".join(
            f" in {Path(step.filename).name}:{step.lineno}" for step in extract_tb(error.__traceback__)[-1:]
        )
        return cls(
            f"ave-desktop failed, through no fault of your files ({type(error).__name__}: {error}{where}). "
            "Run `ave-desktop doctor`, and report this if it finds nothing."
        )


class HaltError(AveError):
    """Analysis can't go on, whatever the file."""


class CancelledError(AveError):
    """The user stopped the work."""


class CancelledAgainError(CancelledError):
    """The user won't wait for the work to be wound up either."""


class RateNeededError(AveError):
    """A file doesn't say at which frame rate it counts, so the user has to."""
