"""Reads the picture events of a CMX 3600 EDL.

OpenTimelineIO's adapter ignores FCM lines and needs the rate beforehand, which is why it isn't used.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from ave_desktop.core.errors import AveError, RateNeededError
from ave_desktop.core.timecode import Timecode
from ave_desktop.exchange.edl import GENERATED_REELS, NO_REEL
from ave_desktop.exchange.reading.cut import Budget, Cut, Labels, Source, Use, plain_path
from ave_desktop.exchange.text import one_line

MAX_LINE = 100_000
_LABEL = re.compile(r"\d{1,2}([:;.]\d\d){2}[:;.,]\d{2,3}")
_TRANSITION = re.compile(r"C|D|W\d*|K[BO]?")
_CHANNELS = re.compile(r"NONE|(B|V\d*|AA|A\d*)(/?(V|A\d*))*")
_STATEMENT = re.compile(r"\*?\s*(TITLE|FCM|(?:FROM|TO)\s+(?:CLIP\s+NAME|CLIP|FILE)|SOURCE\s+FILE)\s*:(.*)", re.I)


@dataclass
class _Line:
    """An event line, and what the remarks below it add."""

    number: int
    event: str
    reel: str
    seen: bool
    """Not if it is sound, or a key over the picture."""
    times: list[str]
    drop: bool
    names: list[str] = field(default_factory=list)
    path: str = ""
    speed: float | None = None


def count_label(label: str, rate: Fraction, drop: bool) -> int:
    """The frame that a timecode names, whichever separators it has."""
    return Timecode.parse(re.sub(r"\D(?=\d+$)", ";" if drop else ":", label), rate).frame


def _is_event(words: list[str]) -> bool:
    """Or meant as one. A note may begin with a number too, and even quote a timecode."""
    if not words or not re.fullmatch(r"\d+[A-Za-z]?", words[0]):
        return False
    has_track = any(_CHANNELS.fullmatch(track) and _TRANSITION.fullmatch(kind) for track, kind in pairwise(words[2:]))
    return has_track or sum(bool(_LABEL.fullmatch(word)) for word in words) > 2


class EditList:
    """It states no rate, so its times stay labels until one is known."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.title = ""
        self._lines: list[_Line] = []
        self._drop = False
        self._record_drop: bool | None = None
        budget = Budget()
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE:
                raise AveError(f"Line {number} is longer than {MAX_LINE:,} characters.")
            words = line.split()
            if _is_event(words):
                budget.spend(0)
                self._lines.append(self._event(number, words))
            else:
                self._remark(number, line.strip(), words)
        if not self._lines:
            raise AveError("It has no events.")
        self._spelt = any(";" in time for line in self._lines for time in line.times)

    def _event(self, number: int, words: list[str]) -> _Line:
        """From the right, since a reel may have spaces."""
        head, times = [word.upper() for word in words[1:-4]], words[-4:]
        if head and head[-1].isdecimal():
            head.pop()
        if head[-2:] in (["K", "B"], ["K", "O"]):  # A key's background, and a key that fades out.
            head[-2:] = ["".join(head[-2:])]
        if not (
            len(head) >= 3
            and _CHANNELS.fullmatch(head[-2])
            and _TRANSITION.fullmatch(head[-1])
            and all(map(_LABEL.fullmatch, times))
        ):
            raise AveError(f"Line {number} is not an event with a reel, a track, a transition and four timecodes.")
        seen = ("V" in head[-2] or head[-2] == "B") and head[-1] not in ("K", "KO")
        return _Line(number, words[0], " ".join(words[1 : len(head) - 1]), seen, times, self._drop)

    def _remark(self, number: int, line: str, words: list[str]) -> None:
        last = self._lines[-2:]
        own = [one for one in last if one.event == last[-1].event]  # A dissolve has two lines: from, and to.
        if len(words) >= 4 and words[0].upper() == "M2":
            if not re.fullmatch(r"[-+]?\d{1,6}([.,]\d*)?", words[-2]):
                raise AveError(f"Line {number} is a speed change without a speed.")
            for one in [one for one in own if one.times[0] == words[-1]] or own:
                one.speed = float(words[-2].replace(",", "."))
        elif match := _STATEMENT.match(line):
            key, value = " ".join(match[1].upper().split()), one_line(match[2])
            if key == "TITLE" and not self._lines:
                self.title = value
            elif key == "FCM":
                self._drop = value.upper().startswith("DROP")
                if self._record_drop is None and not self._lines:
                    self._record_drop = self._drop
            elif own and key != "TITLE":
                self._describe(own, key, value)

    @staticmethod
    def _describe(own: list[_Line], key: str, value: str) -> None:
        if key.startswith("TO") or (key == "SOURCE FILE" and own[-1].names):
            own = own[-1:]
        elif own[0].reel.upper() in GENERATED_REELS:  # A fade up names only the clip that it goes to.
            own = own[1:]
        elif own[0].times != own[-1].times:
            own = own[:1]
        for line in own:
            if key.endswith("NAME") or not re.search(r"[/\\]", value):
                line.names.append(value)
            else:
                line.path = plain_path(value)

    def _is_drop(self, label: str, stated: bool | None) -> bool:
        """A list that spells drop-frame with semicolons says it for each timecode. Others say it with FCM alone."""
        return ";" in label if self._spelt else bool(stated)

    def _pictures(self) -> list[_Line]:
        shown = (line for line in self._lines if line.seen and line.times[2] != line.times[3])
        return [line for line in shown if line.reel.upper() not in GENERATED_REELS]

    def _source(self, line: _Line) -> tuple[Source, Labels]:
        source = Source(tuple(line.names), line.path, "" if line.reel.upper() == NO_REEL else line.reel)
        return source, Labels(line.times[0], line.times[1], self._is_drop(line.times[0], line.drop), line.speed)

    def sources(self) -> list[tuple[Source, Labels]]:
        return [self._source(line) for line in self._pictures()]

    def cut(self, rate: Fraction) -> Cut:
        """It begins where the first event of any track does."""
        records = {line.number: self._record(line, rate) for line in self._lines}
        zero = min(start for start, _ in records.values())
        times = {number: [(frame - zero) / rate for frame in record] for number, record in records.items()}
        uses = [Use(times[line.number][0], times[line.number][1], *self._source(line)) for line in self._pictures()]
        length = max((times[line.number][1] for line in self._lines if line.seen), default=Fraction(0))
        return Cut(self.title, rate, uses, length)

    def _record(self, line: _Line, rate: Fraction) -> tuple[int, int]:
        try:
            start, end = (count_label(time, rate, self._is_drop(time, self._record_drop)) for time in line.times[2:])
        except ValueError as error:
            raise RateNeededError(f"Line {line.number}: {error}. Give the list's rate with --rate.") from error
        if end < start:
            raise AveError(f"Line {line.number} has its record out before its record in.")
        return start, end
