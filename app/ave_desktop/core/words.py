"""Numbers and names as they read in a sentence."""

from fractions import Fraction

from ave_desktop.core.errors import UsageError

MAX_NAME = 200


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def running_time(seconds: Fraction | float) -> str:
    if seconds < 59.95:
        return f"{float(seconds):.1f}s"
    minutes, whole = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{whole:02}" if minutes >= 60 else f"{minutes}:{whole:02}"


def rate_title(rate: Fraction) -> str:
    return f"{round(float(rate), 3):g}"


def clean_name(typed: str) -> str:
    """The name of a timeline, bin, group or keyword."""
    name = typed.strip()
    if not 0 < len(name) <= MAX_NAME:
        raise UsageError(f"A name takes 1 to {MAX_NAME} characters.")
    return name
