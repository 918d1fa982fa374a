"""Synthesises music in many styles, as there are too few real tracks to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy import signal
from scipy.ndimage import uniform_filter1d

from ave_models.arrays import Floats
from ave_models.sound.features import EXCERPT_SECONDS, SAMPLE_RATE
from ave_models.training.sound.studio import (
    LENGTH,
    SECONDS,
    add_at,
    at_level,
    buzz,
    drift,
    in_room,
    log_uniform,
    noise,
    vocoded,
)

SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 2, 3, 5, 7, 9, 10), (0, 2, 3, 5, 7, 8, 11))


def _hertz(keys: Floats) -> Floats:
    """Keys are MIDI note numbers."""
    return 440 * 2 ** ((keys - 69) / 12)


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

    @classmethod
    def random(cls, rng: Generator) -> Self:
        partials = np.arange(1.0, rng.integers(3, 28))
        strengths = partials ** -rng.uniform(0.2, 2.5) * rng.lognormal(0, 0.5, len(partials))
        if rng.random() < 0.5:
            vibrato, players = rng.choice([0, 0.003, 0.01]), int(rng.choice([1, 1, 3]))
            return cls(partials, strengths, log_uniform(rng, 0.005, 0.2), 8, rng.uniform(0.02, 0.2), vibrato, players)
        partials **= rng.uniform(1.2, 1.7) if rng.random() < 0.2 else 1.002
        return cls(partials, strengths, 0.003, log_uniform(rng, 0.06, 1.5), log_uniform(rng, 0.02, 0.5), 0, 1)

    def play(self, rng: Generator, key: int, held: float) -> Floats:
        seconds = SECONDS[: round(min(held + 3 * self.release, 5 * self.decay) * SAMPLE_RATE)]
        pitch = _hertz(np.array(key, np.float64))
        audible = self.partials * pitch < 0.48 * SAMPLE_RATE
        hertz, strengths = self.partials[audible] * pitch, self.strengths[audible]
        bend = self.vibrato * np.sin(rng.uniform(28, 42) * seconds)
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


def _line(rng: Generator, song: Song, octave: int, lengths: Sequence[float]) -> Floats:
    """A melody or bass line, with note lengths in beats."""
    instrument, track = Instrument.random(rng), np.zeros(LENGTH, np.float32)
    seconds, steps, legato = 0.0, 0, min(rng.uniform(0.4, 1.2), 1)
    while seconds < EXCERPT_SECONDS:
        held = song.beat * float(rng.choice(lengths))
        steps = int(np.clip(steps + rng.integers(-2, 3), -3, 4))
        if seconds == 0 or rng.random() < 0.9:
            add_at(track, instrument.play(rng, song.key(seconds, steps, octave), held * legato), seconds)
        seconds += held
    return track


def _chords(rng: Generator, song: Song) -> Floats:
    instrument, track = Instrument.random(rng), np.zeros(LENGTH, np.float32)
    held, octave = song.beat * float(rng.choice([1, 2, 4, 4])), int(rng.integers(0, 2))
    spread = float(rng.choice([0, 0, 0.02, held / 4]))
    for seconds in np.arange(0, EXCERPT_SECONDS, held).tolist():
        for i, steps in enumerate((0, 2, 4, int(rng.choice([6, 7])))):
            add_at(track, instrument.play(rng, song.key(seconds, steps, octave), held * 0.9), seconds + i * spread)
    return np.tanh(at_level(track, rng.uniform(0, 20))) if rng.random() < 0.25 else track


def _singer(rng: Generator, song: Song, speech: Floats) -> Floats:
    starts = np.cumsum([0, *rng.choice([0.5, 1, 1, 2, 3], 40)]) * song.beat
    octave = int(rng.integers(0, 2))
    keys = np.array([song.key(start, int(rng.integers(0, 5)), octave) for start in starts.tolist()], np.float32)
    tune = uniform_filter1d(keys[np.searchsorted(starts, SECONDS, "right") - 1], int(rng.integers(300, 1500)))
    tune += rng.uniform(0, 0.5) * np.sin(rng.uniform(28, 42) * SECONDS) + 0.1 * drift(rng, 8)
    return vocoded(rng, speech, buzz(_hertz(tune)), rng.uniform(0.2, 0.6))


def _synthesiser(rng: Generator, song: Song) -> Floats:
    """A riff with slides and a sweeping filter, which is the music most easily taken for speech."""
    steps = SECONDS / (song.beat * float(rng.choice([0.25, 0.25, 0.5])))
    step, within = steps.astype(int) % rng.choice([4, 8, 16]), steps % 1
    octave = int(rng.integers(-1, 2))
    keys = np.array([song.key(0, int(degree), octave) for degree in rng.choice([0, 0, 0, 2, 3, 4, 7], 16)], np.float32)
    tune = uniform_filter1d(keys[step], int(log_uniform(rng, 10, 800)))
    tone = np.sum([buzz(_hertz(tune + interval)) for interval in (0, rng.choice([0.1, 7, 12]))], axis=0)
    tone *= (rng.random(16) < 0.8)[step] * np.exp(-within * rng.uniform(0, 4)) + 0.01
    octaves = rng.uniform(-1, 2) * np.exp(-3 * within) + rng.uniform(0, 1) * drift(rng, log_uniform(rng, 0.3, 5))
    cutoff, resonance = log_uniform(rng, 400, 2500) * 2**octaves, log_uniform(rng, 1, 6)
    hertz, seconds, spectra = signal.stft(tone, SAMPLE_RATE)
    ratio = hertz[:, None] / np.interp(seconds, SECONDS, cutoff)
    return signal.istft(spectra / np.hypot(1 - ratio**2, ratio / resonance))[1][:LENGTH]


def _drums(rng: Generator, song: Song) -> Floats:
    seconds, track = SECONDS[:9600], np.zeros(LENGTH, np.float32)

    def hit(low: float, high: float, longest: float) -> Floats:
        return noise(rng, low, high, len(seconds)) * np.exp(-seconds / log_uniform(rng, longest / 10, longest))

    def thump(pitch: float) -> Floats:
        sweep = pitch + rng.uniform(20, 300) * np.exp(-seconds / 0.025)
        return np.sin(np.cumsum(sweep) * 2 * np.pi / SAMPLE_RATE) * np.exp(-seconds / rng.uniform(0.04, 0.15))

    kick = 3 * thump(rng.uniform(40, 70)) + hit(500, 4000, 0.02)
    snare = hit(log_uniform(rng, 200, 1500), 6000, 0.2) + thump(rng.uniform(150, 250))
    cymbal = hit(rng.uniform(2500, 6000), 9000, 0.25) * rng.uniform(0.1, 1)
    hand_drum = (thump(rng.uniform(90, 500)) + hit(300, 3000, 0.05)) * rng.choice([0, 1.5])
    kit = ((kick, rng.choice([4, 8]), 0), (snare, 8, 4), (cymbal, rng.choice([1, 2, 4]), 0), (hand_drum, 3, 0))
    for drum, every, first in kit:
        bar = (np.arange(16) % every == first) ^ (rng.random(16) < 0.12)
        for step in np.flatnonzero(np.resize(bar, int(4 * EXCERPT_SECONDS / song.beat))):
            add_at(track, drum * rng.uniform(0.7, 1), step * song.beat / 4)
    return track


def compose(rng: Generator, speech: Floats) -> Floats:
    """A stem: anything from one slow instrument to a loud band, with a singer who takes the words of `speech`."""
    scale = SCALES[rng.integers(len(SCALES))]
    song = Song(60 / rng.uniform(60, 170), int(rng.integers(43, 55)), scale, rng.integers(0, 6, 4).tolist())
    band = rng.random() < 0.6
    parts = []
    if band:
        parts.append(at_level(_drums(rng, song), rng.uniform(-6, 8)))
    if rng.random() < (0.9 if band else 0.4):
        parts.append(at_level(_line(rng, song, -1, (0.25, 0.5, 0.5, 1) if band else (1, 2, 4)), rng.uniform(-3, 6)))
    if rng.random() < 0.7:
        parts.append(at_level(_chords(rng, song), rng.uniform(-9, 0)))
    if parts and rng.random() < 0.25:
        parts.append(at_level(_singer(rng, song, speech), rng.uniform(-4, 4)))
    if band and rng.random() < 0.45:
        parts.append(at_level(_synthesiser(rng, song), rng.uniform(-4, 6)))
    if len(parts) < 2 or rng.random() < 0.5:
        lengths = (0.25, 0.5, 0.5, 1) if rng.random() < 0.5 else (1, 2)
        parts.append(at_level(_line(rng, song, int(rng.integers(0, 3)), lengths), rng.uniform(-9, 0)))
    mix = parts[-1] if rng.random() < 0.15 else np.sum(parts, axis=0)
    if rng.random() < 0.65:  # The rest stays dry, or the network learns that whatever is dry and pitched is speech.
        mix = in_room(rng, mix, rng.uniform(0.4, 2.5), rng.uniform(-6, 15))
    return at_level(np.tanh(at_level(mix, rng.uniform(-20, 0 if band else -10))))
