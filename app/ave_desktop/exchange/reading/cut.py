"""A cut as another program's file describes it, before any of it is matched to footage. Times are seconds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple
from urllib.parse import unquote

from ave_desktop.core.errors import AveError
from ave_desktop.core.frame_index import STANDARD_RATES

MAX_NESTING = 16
MAX_PIECES = 200_000
"""Tracks and items. Those of a nested sequence count every time that it is used."""
MAX_RATE = 1000
_GENERATED = re.compile(
    r"(black( video)?|schwarzes video|vidéo noire|vídeo (en )?negro|slug|gap|filler|solid colou?r|colou?r matte"
    r"|transparent video|adjustment (layer|clip)|(hd )?bars (and|&) tone.*|universal counting leader)( \d+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Source:
    """All that a cut says about a piece of media."""

    names: tuple[str, ...] = ()
    path: str = ""
    reel: str = ""
    origin: Fraction | None = None
    """The timecode of its first frame. Where this is stated, a use's `at` counts from that frame."""
    duration: Fraction | None = None

    @property
    def title(self) -> str:
        return next(filter(None, (self.path.rpartition("/")[2], *self.names, self.reel)), "a clip without a name")

    @property
    def is_generated(self) -> bool:
        """Whether it is named as NLEs name their own black, mattes and bars, which no library holds."""
        return not self.path and bool(_GENERATED.fullmatch(self.title))


class Labels(NamedTuple):
    """Source timecodes as an EDL spells them. Which frames they mean depends on the clip."""

    first: str
    last: str
    drop: bool
    speed: float | None
    """In frames a second, where the list states one."""


@dataclass(frozen=True)
class Use:
    """Media on the timeline, from `start` to `end`."""

    start: Fraction
    end: Fraction
    source: Source
    at: Fraction | Labels
    """The source's in point."""
    retimed: bool = False
    layer: tuple[int, ...] = ()
    """The highest is seen."""
    skipped: Fraction = Fraction(0)
    """How far past `at` it now starts, having been cropped."""

    def cropped(self, start: Fraction, end: Fraction) -> Use:
        start = max(start, self.start)
        return replace(self, start=start, end=min(end, self.end), skipped=self.skipped + start - self.start)


class Cut(NamedTuple):
    title: str
    rate: Fraction
    uses: Sequence[Use]
    length: Fraction


def nested(uses: Iterable[Use], at: Fraction, start: Fraction, end: Fraction, *, retimed: bool) -> Iterator[Use]:
    """The uses of a sequence that lies from `start` to `end` in another, beginning at its own time `at`."""
    for use in uses:
        moved = replace(use, start=use.start + start - at, end=use.end + start - at, retimed=use.retimed or retimed)
        if moved.start < end and moved.end > start:
            yield moved.cropped(start, end)


class Budget:
    """Stops a small file from unfolding into a huge cut."""

    def __init__(self) -> None:
        self._spent = 0

    def spend(self, depth: int) -> None:
        self._spent += 1
        if depth > MAX_NESTING:
            raise AveError(f"Its sequences are nested more than {MAX_NESTING} deep, or one contains itself.")
        if self._spent > MAX_PIECES:
            raise AveError(f"It has more than {MAX_PIECES:,} items.")


def exact_rate(rate: float) -> Fraction:
    """23.976 and 23.98 both mean 24000/1001."""
    if not 1 <= rate <= MAX_RATE:
        raise AveError(f"{rate:g} is not a frame rate from 1 to {MAX_RATE}.")
    standard = min(STANDARD_RATES, key=lambda standard: abs(standard.numerator / standard.denominator - rate))
    return standard if abs(standard / rate - 1) < 0.0004 else Fraction(rate).limit_denominator(1001)


def plain_path(location: str) -> str:
    """A file's address or its path on any system, with forward slashes. It is only ever compared, never opened."""
    if location[:5].lower() == "file:":
        location = unquote(location[5:], errors="surrogateescape").removeprefix("//").removeprefix("localhost")
    on_windows = re.match(r"/?[A-Za-z]:|/*\\|[^/]*$", location)  # Elsewhere a backslash can be part of a name.
    return location.replace("\\", "/") if on_windows else location


def chosen[T](named: Sequence[tuple[str, T]], name: str | None) -> T:
    """The only timeline of a file, or the one with that name."""
    found = [one for title, one in named if len(named) == 1 or title.strip() == name]
    if len(found) == 1:
        return found[0]
    if not named:
        raise AveError("It holds no timeline.")
    titles = ", ".join(f"“{title}”" for title, _ in named[:20])
    raise AveError(f"It holds {len(named):,} timelines: {titles}. Choose one with --name, or export it by itself.")
