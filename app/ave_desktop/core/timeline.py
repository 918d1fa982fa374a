"""A cut: ranges of clips, and gaps, one after another. Every edit returns a new timeline."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import floor

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError, UsageError
from ave_desktop.core.shot import Shot

STILL_SECONDS = 4
MAX_ITEMS = 20_000
TOO_LONG = f"A timeline holds {MAX_ITEMS:,} shots at most."


@dataclass(frozen=True)
class Excerpt:
    """Frames of a clip, half-open. A still counts its one picture for as many frames as it is held."""

    clip: Clip
    start_frame: int
    end_frame: int
    suggested: bool = field(default=False, compare=False)
    """Whether the program chose it for its place in a timeline. Learning leaves it out, or would teach itself."""

    @classmethod
    def of(cls, shot: Shot) -> Excerpt:
        end = round(STILL_SECONDS * shot.clip.rate) if shot.clip.still else shot.end_frame
        return cls(shot.clip, shot.start_frame, end)

    @property
    def start(self) -> Fraction:
        return self.clip.seconds(self.start_frame)

    @property
    def end(self) -> Fraction:
        return self.clip.seconds(self.end_frame)

    @property
    def middle_frame(self) -> int:
        return min((self.start_frame + self.end_frame) // 2, self.clip.frames - 1)

    def length(self, rate: Fraction) -> int:
        """In frames of a timeline. Rounded down, so that it never runs past the last frame."""
        return max(floor((self.end - self.start) * rate), 1)

    def converted(self, rate: Fraction, new_rate: Fraction) -> Excerpt:
        """For a timeline that changes its rate. A still is held as long as before, to the nearest frame that it can."""
        if not self.clip.still:
            return self
        wanted = self.length(rate) / rate * new_rate
        options = (self, replace(self, end_frame=self.end_frame + 1))
        return min(options, key=lambda option: abs(option.length(new_rate) - wanted))

    def frame_at(self, offset: int, rate: Fraction) -> int:
        """The clip's frame that is shown `offset` timeline frames after the excerpt begins."""
        return self.clip.frame_at(self.start + offset / rate)


@dataclass(frozen=True)
class Gap:
    """Black and silence where a shot is still to come."""

    frames: int

    def length(self, _rate: Fraction) -> int:
        return self.frames

    def converted(self, rate: Fraction, new_rate: Fraction) -> Gap:
        """For a timeline that changes its rate: as long as before, to the nearest frame."""
        return Gap(max(round(self.frames / rate * new_rate), 1))


Item = Excerpt | Gap


def _first_rate(items: Iterable[Item]) -> Fraction | None:
    return next((item.clip.rate for item in items if isinstance(item, Excerpt) and not item.clip.still), None)


@dataclass(frozen=True)
class Timeline:
    name: str
    rate: Fraction
    items: tuple[Item, ...] = ()

    def __post_init__(self) -> None:
        if len(self.items) > MAX_ITEMS:
            raise UsageError(TOO_LONG)

    @cached_property
    def edges(self) -> tuple[int, ...]:
        """The frame at which each item starts, and last the timeline's length."""
        return tuple(accumulate((item.length(self.rate) for item in self.items), initial=0))

    @property
    def length(self) -> int:
        return self.edges[-1]

    @property
    def excerpts(self) -> list[Excerpt]:
        return [item for item in self.items if isinstance(item, Excerpt)]

    def index_at(self, frame: int) -> int:
        """The item under that frame; the number of items if the frame is past the end."""
        return bisect_right(self.edges, max(frame, 0)) - 1

    def nearest_cut(self, frame: int) -> int:
        """The place between items that is closest to that frame, as an index for inserting."""
        index = self.index_at(frame)
        return index + (index < len(self.items) and 2 * frame >= self.edges[index] + self.edges[index + 1])

    def place_for(self, frame: int) -> tuple[int, int]:
        """Where a shot that is put at that frame goes, and how many items it replaces: a gap, or none."""
        index = self.index_at(frame)
        if index < len(self.items) and isinstance(self.items[index], Gap):
            return index, 1
        return self.nearest_cut(frame), 0

    def source_at(self, frame: int) -> tuple[Clip, int] | None:
        index = self.index_at(frame)
        item = self.items[index] if index < len(self.items) else None
        return (item.clip, item.frame_at(frame - self.edges[index], self.rate)) if isinstance(item, Excerpt) else None

    def spliced(self, index: int, added: Iterable[Item], removed: int = 0) -> Timeline:
        """Insert, replace or ripple-delete. Until it has a moving clip, a timeline takes the first one's rate."""
        items = (*self.items[:index], *added, *self.items[index + removed :])
        if unseen := next((i.clip for i in items if isinstance(i, Excerpt) and not i.clip.has_picture), None):
            raise AveError(f"{unseen.name} has only sound, and a timeline holds pictures.")
        rate = _first_rate(items) if _first_rate(self.items) is None else None
        if rate is None or rate == self.rate:
            return replace(self, items=items)
        return replace(self, items=tuple(item.converted(self.rate, rate) for item in items), rate=rate)

    def without(self, indices: Sequence[int]) -> Timeline:
        gone = set(indices)
        return replace(self, items=tuple(item for index, item in enumerate(self.items) if index not in gone))

    def moved(self, indices: Sequence[int], before: int) -> Timeline:
        """Those items, in the order given, put where the item `before` begins."""
        rest, place = self.without(indices).items, before - sum(index < before for index in indices)
        return replace(self, items=(*rest[:place], *(self.items[index] for index in indices), *rest[place:]))

    def trimmed(self, index: int, head: int = 0, tail: int = 0) -> Timeline:
        """Move an item's in and out later by so many timeline frames, as far as its clip allows. Later items ripple."""
        item = self.items[index]
        if isinstance(item, Gap):
            return self.spliced(index, [Gap(max(item.frames + tail - head, 1))], 1)
        clip = item.clip
        if clip.still:
            held = item.end_frame - item.start_frame + round((tail - head) / self.rate * clip.rate)
            return self.spliced(index, [replace(item, start_frame=0, end_frame=max(held, 1))], 1)
        start = min(clip.frame_at(item.start + head / self.rate), item.end_frame - 1)
        out = item.end + tail / self.rate
        end = clip.frames if out >= clip.seconds(clip.frames) else clip.frame_at(out)
        return self.spliced(index, [replace(item, start_frame=start, end_frame=max(end, start + 1))], 1)
