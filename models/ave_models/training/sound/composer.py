"""Synthesises music in many styles, as there are too few real tracks to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from ave_models.arrays import Floats
from ave_models.sound.features import EXCERPT_SECONDS, SAMPLE_RATE
from ave_models.training.sound.studio import LENGTH, SECONDS, add_at, at_level, drift, in_room, log_uniform, noise

SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 2, 3, 5, 7, 9, 10), (0, 2, 3, 5, 7, 8, 11))
VOWELS = ((730, 1090, 2440), (530, 1840, 2480), (300, 2200, 3000), (570, 840, 2410), (330, 870, 2240))
"""Formants, in hertz."""


@dataclass(frozen=True)
class Instrument:
    partials: Floats
    """Multiples of the pitch."""
    strengths: Floats
    attack: float
    decay: float
    """Seconds to fall to a third; long for bowed and blown notes."""
    release: float
    vibrato: float
    players: int
    sings: bool

    @classmethod
    def random(cls, rng: Generator, sings: bool = False) -> Self:
        struck = not sings and rng.random() < 0.5
        partials = np.arange(1.0, 25 if sings else rng.integers(3, 20))
        strengths = partials ** -rng.uniform(0.4, 1.2 if sings else 2.2) * rng.lognormal(0, 0.5, len(partials))
        if not struck:
            vibrato = rng.uniform(0.003, 0.03) if sings else rng.choice([0, 0.003, 0.01])
            players = int(rng.choice([1, 1, 3]))
            return cls(
                partials, strengths, log_uniform(rng, 0.01, 0.2), 8, rng.uniform(0.03, 0.2), vibrato, players, sings
            )
        partials **= rng.uniform(1.2, 1.7) if rng.random() < 0.2 else 1.002
        return cls(partials, strengths, 0.003, log_uniform(rng, 0.08, 1.5), log_uniform(rng, 0.03, 0.5), 0, 1, False)

    def play(self, rng: Generator, key: int, held: float) -> Floats:
        """`key` is a MIDI note number."""
        seconds = SECONDS[: round(min(held + 3 * self.release, 5 * self.decay) * SAMPLE_RATE)]
        pitch = 440 * 2 ** ((key - 69) / 12)
        audible = self.partials * pitch < 0.48 * SAMPLE_RATE
        hertz, strengths = self.partials[audible] * pitch, self.strengths[audible]
        bend = self.vibrato * np.sin(rng.uniform(28, 42) * seconds)
        if self.sings:
            formants = np.array(VOWELS[rng.integers(len(VOWELS))]) * rng.uniform(0.9, 1.2)
            strengths = strengths * (0.03 + (1 / (1 + ((hertz[:, None] - formants) / 110) ** 2)).sum(axis=1))
            bend += 0.006 * drift(rng, 8, len(seconds)) + rng.normal(-0.03, 0.06) * np.exp(-seconds / 0.06)
        phases = np.outer((2 * np.pi * hertz).astype(np.float32), seconds + np.cumsum(bend) / SAMPLE_RATE)
        phases = phases.astype(np.float32, copy=False)
        detunings = [1 + rng.normal(0, 0.004 if self.players > 1 else 0.001) for _ in range(self.players)]
        waves = np.sum([np.sin(phases * detuning) for detuning in detunings], axis=0)
        fading = np.exp(-seconds / self.decay)
        tone = strengths[:3].astype(np.float32) @ waves[:3] + strengths[3:].astype(np.float32) @ waves[3:] * fading
        envelope = np.minimum(seconds / self.attack, 1) * np.exp(-np.maximum(seconds - held, 0) / self.release)
        return tone * fading * envelope * rng.uniform(0.6, 1)


@dataclass(frozen=True)
class Song:
    beat: float
    """Seconds."""
    keynote: int
    scale: Sequence[int]
    chords: Sequence[int]
    """The degree of the scale that each bar is built on."""

    def key(self, seconds: float, steps: int, octave: int) -> int:
        """The note some steps of the scale above the root of the chord at that time."""
        octaves, degree = divmod(self.chords[int(seconds / self.beat / 4) % len(self.chords)] + steps, 7)
        return self.keynote + 12 * (octave + octaves) + self.scale[degree]


def _line(rng: Generator, song: Song, octave: int, lengths: Sequence[float], sings: bool = False) -> Floats:
    """A melody or bass line, with note lengths in beats."""
    instrument, track = Instrument.random(rng, sings), np.zeros(LENGTH, np.float32)
    seconds, steps, legato = 0.0, 0, 0.95 if sings else rng.uniform(0.4, 1)
    while seconds < EXCERPT_SECONDS:
        held = song.beat * float(rng.choice(lengths))
        steps = int(np.clip(steps + rng.integers(-2, 3), -3, 4))
        if seconds == 0 or rng.random() < 0.9:
            add_at(track, instrument.play(rng, song.key(seconds, steps, octave), held * legato), seconds)
            if sings and rng.random() < 0.4:
                add_at(track, noise(rng, 3000, 7000, 1200) * np.hanning(1200) * 0.05, seconds - 0.06)
        seconds += held
    return track


def _chords(rng: Generator, song: Song) -> Floats:
    instrument, track = Instrument.random(rng), np.zeros(LENGTH, np.float32)
    held, octave = song.beat * float(rng.choice([1, 2, 4, 4])), int(rng.integers(0, 2))
    spread = float(rng.choice([0, 0, 0.02, held / 4]))
    for seconds in np.arange(0, EXCERPT_SECONDS, held).tolist():
        for i, steps in enumerate((0, 2, 4, int(rng.choice([6, 7])))):
            add_at(track, instrument.play(rng, song.key(seconds, steps, octave), held * 0.9), seconds + i * spread)
    return np.tanh(at_level(track, rng.uniform(0, 20))) if rng.random() < 0.15 else track


def _drums(rng: Generator, song: Song) -> Floats:
    seconds, track = SECONDS[:6400], np.zeros(LENGTH, np.float32)
    sweep = rng.uniform(40, 70) + rng.uniform(40, 200) * np.exp(-seconds / 0.025)
    kick = 3 * np.sin(np.cumsum(sweep) * 2 * np.pi / SAMPLE_RATE) * np.exp(-seconds / rng.uniform(0.04, 0.15))
    snare = (noise(rng, 400, 6000, 6400) + np.sin(rng.uniform(1000, 1600) * seconds)) * np.exp(-seconds / 0.06)
    hat = noise(rng, 6000, 9000, 6400) * np.exp(-seconds / log_uniform(rng, 0.01, 0.12)) * rng.uniform(0.1, 0.6)
    for drum, every, first in ((kick, rng.choice([4, 8]), 0), (snare, 8, 4), (hat, rng.choice([1, 2, 4]), 0)):
        bar = (np.arange(16) % every == first) ^ (rng.random(16) < 0.1)
        for step in np.flatnonzero(np.resize(bar, int(4 * EXCERPT_SECONDS / song.beat))):
            add_at(track, drum * rng.uniform(0.7, 1), step * song.beat / 4)
    return track


def compose(rng: Generator) -> Floats:
    """A stem: anything from one slow instrument to a band with a singer."""
    scale = SCALES[rng.integers(len(SCALES))]
    song = Song(60 / rng.uniform(60, 170), int(rng.integers(43, 55)), scale, rng.integers(0, 6, 4).tolist())
    band = rng.random() < 0.5
    parts = []
    if band:
        parts.append(_drums(rng, song))
    if rng.random() < (0.9 if band else 0.4):
        parts.append(_line(rng, song, -1, (0.5, 1, 1) if band else (1, 2, 4)))
    if rng.random() < 0.7:
        parts.append(_chords(rng, song))
    if parts and rng.random() < 0.25:
        parts.append(_line(rng, song, int(rng.integers(0, 2)), (0.5, 1, 1, 2, 3), sings=True))
    if len(parts) < 2 or rng.random() < 0.5:
        parts.append(_line(rng, song, int(rng.integers(1, 3)), (0.25, 0.5, 0.5, 1) if rng.random() < 0.5 else (1, 2)))
    mix = np.sum([at_level(part, rng.uniform(-9, 0)) for part in parts], axis=0)
    return in_room(rng, mix, rng.uniform(0.4, 2.5), rng.uniform(-6, 15))
