"""What the viewer plays. Positions count frames from 0."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor

from ave_desktop.core.clip import Clip
from ave_desktop.core.timeline import Excerpt, Timeline


@dataclass(frozen=True)
class SourceReel:
    """Part of a clip, at the clip's own frames and times."""

    excerpt: Excerpt

    @property
    def length(self) -> int:
        return self.excerpt.end_frame - self.excerpt.start_frame

    def source_at(self, position: int) -> tuple[Clip, int] | None:
        return self.excerpt.clip, min(self.excerpt.start_frame + position, self.excerpt.clip.frames - 1)

    def seconds(self, position: int) -> Fraction:
        return self.excerpt.clip.seconds(self.excerpt.start_frame + position) - self.excerpt.start

    def position_at(self, seconds: Fraction) -> int:
        clip, time = self.excerpt.clip, self.excerpt.start + seconds
        return (clip.frame_at(time) if clip.variable_rate else floor(time * clip.rate)) - self.excerpt.start_frame

    def sound_from(self, position: int) -> tuple[Timeline, int]:
        clip = self.excerpt.clip
        return Timeline("", clip.rate, (Excerpt(clip, self.excerpt.start_frame + position, self.excerpt.end_frame),)), 0


@dataclass(frozen=True)
class TimelineReel:
    timeline: Timeline

    @property
    def length(self) -> int:
        """One more than the timeline's: the playhead can rest after the last frame, where the next shot goes."""
        return self.timeline.length + 1

    def source_at(self, position: int) -> tuple[Clip, int] | None:
        return self.timeline.source_at(min(position, self.timeline.length - 1))

    def seconds(self, position: int) -> Fraction:
        return position / self.timeline.rate

    def position_at(self, seconds: Fraction) -> int:
        return floor(seconds * self.timeline.rate)

    def sound_from(self, position: int) -> tuple[Timeline, int]:
        return self.timeline, position


Reel = SourceReel | TimelineReel
