"""Edits staged shots into reels whose boundaries are known by construction."""

from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats, Picture
from ave_models.cuts.network import Signs
from ave_models.training.cuts.blemishes import deliver, disturb, each, grade
from ave_models.training.cuts.dice import Dice, ease
from ave_models.training.cuts.material import Material
from ave_models.training.cuts.staging import X, Y, stage_still, stage_take, stage_title

CUT, MIXED, FADE, BLANK = range(len(Signs._fields))
RATES = {24: 3, 25: 3, 30: 3, 60: 1.2, 15: 0.4, 8: 0.2, 3: 0.6}


class Reel(NamedTuple):
    frames: Picture
    rate: float
    signs: Floats
    """A column for each of Signs; NaN where either answer would do."""


def make_reel(dice: Dice, material: Material, length: int, edited: bool) -> Reel:
    """It starts and ends anywhere, even within a transition, as a run of frames out of a file does."""
    rate = dice.pick(RATES)
    repeats = dice.pick({1.0: 16, 1.25: 2, 1.2: 1, 2.0: 1, 2.5: 0.3}) if rate > 20 else 1.0
    lead = dice.between(0, 12)
    shown = ((np.arange(length) + dice.random()) / repeats).astype(int) + lead
    editor = _Editor(dice, material, rate / repeats)
    frames, signs = (editor.edit if edited else editor.long_take)(shown[-1] + 1)
    signs = signs[shown]
    signs[np.diff(shown, prepend=shown[0]) == 0, CUT] = 0
    return Reel(deliver(dice, frames[shown]), rate, signs)


def _label_change(before: Floats, after: Floats) -> float:
    """A boundary between pictures that can hardly be told apart teaches nothing but false alarms."""
    return 1 if np.abs(after - before).mean() > 2 + 0.15 * max(before.std(), after.std()) else np.nan


class _Editor:
    def __init__(self, dice: Dice, material: Material, rate: float) -> None:
        self.dice, self.material, self.rate = dice, material, rate
        self.look = dice.pick({"as shot": 6, "grey": 1.5, "dark": 1.3, "flat": 0.7, "matched": 1.5})
        self.real = dice.pick({0.15: 2, 0.5: 2, 0.9: 1})
        self.longest = dice.pick({2.0: 2, 4.0: 2, 12.0: 1})
        self.still, self.take = dice.between(0, len(material.stills) - 1), dice.between(0, len(material.takes) - 1)

    def edit(self, length: int) -> tuple[Floats, Floats]:
        dice = self.dice
        frames = np.zeros((length + 650, *X.shape, 3), np.float32)
        signs = np.tile([0, 0, np.nan, 0], (len(frames), 1))
        start, head, join, role = 0, 0, "cut", dice.pick({"shot": 25, "plain": 1})
        faded = False
        while start < length:
            next_role = dice.pick({"shot": 40, "plain": 6, "logo": 0.8}) if role == "shot" else "shot"
            next_join, tail = self._transition({role, next_role}, join, head)
            body = self._duration(role, join != "cut" or next_join != "cut")
            count = head + body + tail
            if count:
                shot, marks = self._plain(count) if role == "plain" else self._shot(count)
                span = slice(start, start + count)
                if head:
                    under = frames[start : start + head]
                    marks[:head] = [0, _label_change(under[0], shot[0]), faded, np.nan if faded else 0]
                    shot[:head] = under + self._shares(join, head) * (shot[:head] - under)
                    if head == 1 and self.rate > 10:  # A change of frame rate smeared this cut.
                        marks[0], marks[1, CUT] = [1, 0, np.nan, 0], np.nan
                elif start and marks[0, CUT] == 0 and not (join != "cut" and role == "plain"):
                    marks[0, CUT] = _label_change(frames[start - 1], shot[0])
                if role == "plain" and (head or tail):
                    marks[head:, MIXED:BLANK] = [1 if body < 4 else np.nan, 1]
                frames[span], signs[span] = shot, marks
            faded = "plain" in (role, next_role)
            start, head, join, role = start + head + body, tail, next_join, next_role
        return frames[:length], signs[:length]

    def long_take(self, length: int) -> tuple[Floats, Floats]:
        """One shot in restless light: the commonest false alarm is a camera hunting for its exposure."""
        dice, times = self.dice, np.arange(length) / self.rate
        self.real = 0.6
        frames, signs = self._shot(length)
        for _ in range(dice.between(0, 2)):
            disturb(dice, frames, times)
        hunting = sum(dice.ramp(times, dice.scale(0.2, 2)) * dice.normal(0, 0.15) for _ in range(dice.between(0, 6)))
        frames *= each(np.exp(np.zeros(length) + hunting))
        return frames.clip(0, 255), signs

    def _frames_in(self, shortest: float, longest: float) -> int:
        return round(self.dice.scale(shortest, longest) * self.rate)

    def _transition(self, roles: set[str], last_join: str, last_overlap: int) -> tuple[str, int]:
        """How the next shot comes in, and over how many frames."""
        dice = self.dice
        if "logo" in roles:
            join, overlap = "wipe", self._frames_in(0.1, 0.4)
        elif "plain" in roles:
            join = dice.pick({"mix": 5, "cut": 1})
            overlap = last_overlap if last_join == "mix" and dice.chance(0.3) else self._frames_in(0.1, 1.8)
        else:
            join = dice.pick({"cut": 60, "mix": 24, "wipe": 4, "smear": 1.5})
            overlap = self._frames_in(*dice.pick({(0.08, 0.4): 3, (0.3, 1.2): 6, (1.2, 3.2): 1.3 * (join == "mix")}))
        if join == "smear":
            return join, 1
        if join == "cut" or overlap < (2 if self.rate > 10 else 1):
            return "cut", 0
        return join, overlap

    def _duration(self, role: str, gradual: bool) -> int:
        """Frames of the shot that are mixed with no other."""
        if role == "plain":
            return self.dice.pick({0: 1, 1: 4, self._frames_in(0.05, 1.2): 4}) if gradual else self._frames_in(0.3, 1.5)
        if role == "logo":
            return max(1, self._frames_in(0.05, 0.35))
        if self.rate > 10 and self.dice.chance(0.08 if gradual else 0.25):
            return self.dice.between(5, 12) if gradual else self.dice.between(2, 10)
        return max(1, min(self._frames_in(0.5 if self.rate > 10 else 0.3, self.longest), 200))

    def _plain(self, count: int) -> tuple[Floats, Floats]:
        shade = self.dice.pick({0: 8, 255: 2, self.dice.between(0, 255): 0.5})
        return np.full((count, *X.shape, 3), shade, np.float32), np.tile([0, 0, np.nan, 1], (count, 1))

    def _shot(self, count: int) -> tuple[Floats, Floats]:
        dice, material = self.dice, self.material
        steps = np.ones(count)
        jumps = dice.integers(2, count - 1, 1 + count // 30) if count > 8 and dice.chance(0.2) else np.array([], int)
        if dice.chance(0.1):
            steps[dice.integers(0, count, 1 + count // 15)] = dice.between(2, 3)  # Dropped frames.
        steps[jumps] = np.ceil(dice.uniform(1, 8, len(jumps)) * self.rate)
        pace = self.rate if self.rate > 10 else self.rate * dice.scale(1, 4)  # Else the liveliest shots are all cuts.
        times = steps.cumsum() / pace
        if dice.chance(0.03):
            frames = stage_title(dice, times)
        elif dice.chance(self.real):
            self.take = self._next_take()
            frames = stage_take(dice, material, self.take, times, pace)
        else:
            self.still = self._next_still()
            frames = stage_still(dice, material, self.still, times)
        grade(dice, frames, self.look)
        marks = np.tile([0, 0, np.nan, 0], (count, 1))
        marks[jumps, CUT] = [self._jump_shows(frames, int(jump)) for jump in jumps]
        disturb(dice, frames, times)
        marks[frames[:, ::3, ::3, 1].std(axis=(1, 2)) < 1.5, BLANK] = np.nan
        return frames, marks

    def _next_still(self) -> int:
        """Often a neighbour of the last, from the same film; sometimes the same picture, framed anew."""
        count = len(self.material.stills)
        return (self.still + self.dice.pick({0: 0.06, 1: 0.3, self.dice.between(2, count - 1): 0.64})) % count

    def _next_take(self) -> int:
        """Long takes come up more often, as they show more kinds of movement."""
        weights = {i: len(take) ** 0.5 for i, take in enumerate(self.material.takes) if i != self.take}
        return (self.take + 1) % len(self.material.takes) if self.dice.chance(0.15) else self.dice.pick(weights)

    def _jump_shows(self, frames: Floats, jump: int) -> float:
        """A jump is a cut if it stands out. A slight one is taught as nothing, so that a hiccup never splits a take."""
        before, across, after = np.abs(np.diff(frames[jump - 2 : jump + 2], axis=0)).mean(axis=(1, 2, 3))
        if across > max(5, 2.2 * before, 2.2 * after):
            return 1
        return 0 if across < 2 else np.nan

    def _shares(self, join: str, count: int) -> Floats:
        """How much of each pixel of each frame belongs to the new shot."""
        dice = self.dice
        if join == "smear":
            return each(dice.uniform(0.5, 0.9, 1))
        progress = np.arange(1, count + 1) / (count + 1)
        if join == "mix":
            curves = [progress, ease(progress) * 0.8 + progress * 0.2, progress ** dice.scale(0.6, 1.7)]
            return each(curves[dice.pick({0: 6, 1: 2, 2: 2})])
        angle = dice.between(0, 7) * np.pi / 4
        line = X * np.cos(angle) + Y * np.sin(angle)
        shapes = [line, np.abs(line), np.hypot(X, Y), np.arctan2(X, Y), line + 0.15 * dice.field(6)]
        order = shapes[dice.pick({0: 5, 1: 1, 2: 1, 3: 1, 4: 2})] * dice.pick({1: 1, -1: 1})
        order = ((order - order.min()) / np.ptp(order)).astype(np.float32)
        return ((each(progress) - order[..., None]) / np.float32(dice.scale(0.015, 0.2)) + 0.5).clip(0, 1)
