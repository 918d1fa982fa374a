"""Finds the clip that an event means, or says why there isn't exactly one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ave_desktop.core.clip import Clip, Status
from ave_desktop.exchange.edl import reel_of
from ave_desktop.exchange.reading.cut import Labels, Source, Use
from ave_desktop.exchange.reading.edl import count_label

MISSING = "not in the library"
RETIMED = "its speed is changed"
_CAMERA_NAME = re.compile(r"([A-Z]\d{3})_?C\d{3}")
"""How cinema cameras begin a file's name: the card, then the clip."""
_SLACK = Fraction(1, 2)
"""Seconds by which two programs may disagree on where one file starts and ends."""


class Match(NamedTuple):
    clip: Clip
    offset: Fraction
    """Of the event's first frame from the clip's, in seconds."""


def _key(text: str) -> str:
    """macOS and Windows ignore case and how accents are composed, and a file address puts a slash before a drive."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").casefold().strip().lstrip("/")


class Matcher:
    def __init__(self, clips: Iterable[tuple[Clip, Iterable[Path]]], still_endings: Mapping[str, bool]) -> None:
        """Each clip comes with all of its paths. `still_endings` has every ending of footage, true for pictures."""
        self._still_endings = still_endings
        self._index: dict[tuple[str, str], dict[int, Clip]] = defaultdict(dict)
        self._paths: dict[int, list[list[str]]] = defaultdict(list)
        for clip, paths in clips:
            for path in paths:
                self._paths[clip.id].append(_key(path.as_posix()).split("/"))
                keys = [("path", path.as_posix()), ("name", path.name), ("stem", path.stem)]
                if clip.timecode_at(0).frame:  # A reel holds many clips, and only timecode tells them apart.
                    camera = _CAMERA_NAME.match(path.stem)
                    reels = [*(folder.name for folder in path.parents), *(camera.group(0, 1) if camera else ())]
                    keys += [("shortened", reel_of(path.stem)), *(("reel", reel) for reel in reels)]
                for kind, text in keys:
                    self._index[kind, _key(text)][clip.id] = clip

    def match(self, use: Use) -> Match | str:
        """The clip, or the reason why none can be taken."""
        reason = MISSING
        for by_path, clips in self._candidates(use.source):
            fits = [_fit(use, clip, by_path) for clip in clips]
            if found := self._narrowed(use.source, [fit for fit in fits if isinstance(fit, Match)]):
                return found[0] if len(found) == 1 else f"{len(found)} clips fit it equally well"
            reason = RETIMED if RETIMED in fits else str(fits[0]) if reason == MISSING else reason
        return reason

    def rates(self, sources: Iterable[tuple[Source, Labels]]) -> set[Fraction]:
        """Of the moving clips that an EDL's events could mean."""
        return {
            clip.rate
            for source, labels in sources
            for _, clips in self._candidates(source)
            for clip in clips
            if not clip.still and _offset(labels, source, clip) is not None
        }

    def _candidates(self, source: Source) -> Iterator[tuple[bool, Sequence[Clip]]]:
        """Surest first, each with whether it was found by its whole path."""

        def find(kind: str, text: str) -> list[Clip]:
            return list(self._index.get((kind, _key(text)), {}).values()) if _key(text) else []

        if clips := find("path", source.path):
            yield True, clips
        names = [source.path.rpartition("/")[2]] if source.path else source.names
        names_file = False
        for name in (re.sub(r"(\.(new|sub)\.\d{1,3}){1,9}$", "", name) for name in names):  # Avid adds these.
            file = PurePosixPath(name)
            still = self._still_endings.get(file.suffix.lower())
            names_file |= still is not None
            transcodes = [clip for clip in find("stem", file.stem) if clip.still == still]
            if clips := find("name", name) or find("stem", name) or transcodes:
                yield False, clips
        if not names_file:
            reel = source.reel
            shortened = [] if any(names) else find("shortened", reel)  # Many names begin with the same eight letters.
            if clips := find("name", reel) or find("stem", reel) or find("reel", reel) or shortened:
                yield False, clips

    def _narrowed(self, source: Source, found: list[Match]) -> list[Match]:
        """Of clips that all fit, those which agree best with whatever else the cut says."""
        stated = _key(source.path).split("/")[::-1]

        def shared_folders(clip: Clip) -> int:
            pairs = (zip(stated[1:], parts[-2::-1], strict=False) for parts in self._paths[clip.id])
            return max(next((n for n, (a, b) in enumerate([*pair, (0, 1)]) if a != b)) for pair in pairs)

        clues: list[Callable[[Clip], int]] = [
            lambda clip: bool(source.origin) and abs(_origin(clip) - (source.origin or 0)) < 1 / clip.rate,
            shared_folders,
            lambda clip: any(_key(source.reel) in parts[:-1] for parts in self._paths[clip.id]),
        ]
        for clue in clues if len(found) > 1 else ():
            scores = [clue(match.clip) for match in found]
            best = max(scores)
            found = [match for match, score in zip(found, scores, strict=True) if score == best]
        return found


def _origin(clip: Clip) -> Fraction:
    return clip.timecode_at(0).frame / clip.rate


def _fit(use: Use, clip: Clip, by_path: bool) -> Match | str:
    if clip.still:
        return Match(clip, Fraction(0))
    source, duration = use.source, clip.seconds(clip.frames)
    if source.origin and _origin(clip) and abs(source.origin - _origin(clip)) > _SLACK:
        return "the clip of that name has another timecode"
    if source.duration and not (by_path or clip.status is Status.DAMAGED) and abs(source.duration - duration) > _SLACK:
        return "the clip of that name has another length"
    if use.retimed:
        return RETIMED
    offset = _offset(use.at, source, clip)
    if offset is not None and isinstance(use.at, Labels) and _is_retimed(use.at, use.end - use.start, clip):
        return RETIMED
    if offset is None or offset + use.skipped + use.end - use.start > duration + _SLACK:
        return "the clip of that name doesn't hold those frames"
    return Match(clip, offset + use.skipped)


def _offset(at: Fraction | Labels, source: Source, clip: Clip) -> Fraction | None:
    """Of an in point from the clip's first frame, if it is inside the clip."""
    if isinstance(at, Labels):
        try:
            frame = _frames(at.first, at, clip)
        except ValueError:
            return None
        # Some NLEs don't read Sony's timecode, and count such a clip from zero.
        frames = [_after(clip.timecode_at(0).frame, frame, at, clip), *([frame] if clip.timecode_in_rtmd else [])]
        offsets = [frame / clip.rate for frame in frames]
    else:
        offsets = [at - _origin(clip), at] if source.origin is None else [at]
    return next((offset for offset in offsets if 0 <= offset < clip.seconds(clip.frames)), None)


def _frames(label: str, labels: Labels, clip: Clip) -> int:
    """A clip's own timecode decides whether its labels drop frames."""
    return count_label(label, clip.rate, clip.timecode_at(0).drop if clip.timecode else labels.drop)


def _after(first: int, last: int, labels: Labels, clip: Clip) -> int:
    """Frames from one timecode to the next, past midnight if need be."""
    return (last - first) % _frames("24:00:00:00", labels, clip)


def _is_retimed(labels: Labels, length: Fraction, clip: Clip) -> bool:
    if labels.speed is not None:
        return abs(labels.speed - clip.rate) > 0.1
    try:
        span = _after(_frames(labels.first, labels, clip), _frames(labels.last, labels, clip), labels, clip)
    except ValueError:
        return True
    return abs(span - length * clip.rate) > 2 + span / 1000
