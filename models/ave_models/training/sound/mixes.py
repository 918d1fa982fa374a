"""Soundtracks whose contents are known by construction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from ave_models.arrays import Floats
from ave_models.sound.features import SAMPLE_RATE
from ave_models.sound.network import HEARD
from ave_models.training.sound import foley
from ave_models.training.sound.composer import compose
from ave_models.training.sound.recordings import Recordings
from ave_models.training.sound.studio import (
    LENGTH,
    at_level,
    band_passed,
    buzz,
    drift,
    in_room,
    log_uniform,
    replayed,
    vocoded,
)

VOICES = ("dry", "room")

Recipe = str
"""The layers of a mix with spaces between: at most one of VOICES, then `music` and `natural`."""


def is_heard(recipe: Recipe) -> list[bool]:
    """The truth of each of HEARD."""
    layers = recipe.split()
    return [layers[0] in VOICES if name == "speech" else name in layers for name in HEARD]


def _pick(rng: Generator, sounds: Sequence[Floats]) -> Floats:
    return sounds[int(rng.integers(len(sounds)))]


def _voice(rng: Generator, recordings: Recordings) -> Floats:
    """Audiobooks are calm and even, so the pitch is raised and bent towards that of acted and excited speech."""
    voice = replayed(rng, _pick(rng, recordings.speech), log_uniform(rng, 0.8, 1.35), rng.uniform(0, 0.15))
    if rng.random() < 0.2:
        shout = log_uniform(rng, 150, 420) * np.exp(rng.uniform(0.1, 0.25) * drift(rng, 5) + 0.02 * drift(rng, 60))
        return vocoded(rng, voice, buzz(shout), rng.uniform(0.55, 1))
    return voice


def _dry(rng: Generator, recordings: Recordings) -> Floats:
    voice = _voice(rng, recordings)
    return in_room(rng, voice, rng.uniform(0.1, 0.25), rng.uniform(18, 30)) if rng.random() < 0.3 else voice


def _room(rng: Generator, recordings: Recordings) -> Floats:
    """A voice that is somewhere in the scene: across a room, or on a radio."""
    voice = _voice(rng, recordings)
    if rng.random() < 0.12:
        radio = band_passed(voice, rng.uniform(400, 700), rng.uniform(2200, 3200), order=6)
        return in_room(rng, np.tanh(at_level(radio, rng.uniform(-10, 5))), 0.3, rng.uniform(5, 20))
    return in_room(rng, voice, log_uniform(rng, 0.25, 1.3), rng.uniform(-6, 10))


def _music(rng: Generator, recordings: Recordings) -> Floats:
    return replayed(rng, _pick(rng, recordings.music), log_uniform(rng, 0.6, 1.6))


def _composed(rng: Generator, recordings: Recordings) -> Floats:
    return compose(rng, replayed(rng, _pick(rng, recordings.speech), rng.uniform(0.9, 1.15)))


def _natural(rng: Generator, recordings: Recordings) -> Floats:
    return replayed(rng, _pick(rng, recordings.natural), log_uniform(rng, 0.6, 1.5))


def _foley(rng: Generator, recordings: Recordings) -> Floats:
    if rng.random() < 0.15:
        return foley.murmur(rng, recordings.speech)
    sound = (foley.air, foley.motor, foley.knocks, foley.birds)[rng.choice(4, p=[0.3, 0.25, 0.3, 0.15])](rng)
    return in_room(rng, sound, rng.uniform(0.2, 1.2), rng.uniform(0, 25))


@dataclass(frozen=True)
class Mixer:
    stems: dict[str, list[Floats]]
    """For each layer."""

    @classmethod
    def for_training(cls, rng: Generator, recordings: Recordings, count: int) -> Self:
        """About `count` varied stems for each layer, synthetic ones among them."""

        def several(make: Callable[[Generator, Recordings], Floats], share: float) -> list[Floats]:
            return [make(rng, recordings) for _ in range(round(count * share))]

        music = several(_music, 0.3) + several(_composed, 1)
        natural = several(_natural, 0.6) + several(_foley, 0.6)
        return cls({"dry": several(_dry, 1), "room": several(_room, 1), "music": music, "natural": natural})

    @classmethod
    def for_testing(cls, rng: Generator, recordings: Recordings, count: int) -> Self:
        """The recordings at their own speed. Only the rooms are synthetic."""
        dry, music, natural = ([replayed(rng, _pick(rng, kind), 1) for _ in range(count)] for kind in recordings)
        room = [in_room(rng, voice, log_uniform(rng, 0.25, 1.3), rng.uniform(-6, 10)) for voice in dry]
        return cls({"dry": dry, "room": room, "music": music, "natural": natural})

    def _stretch(self, rng: Generator, layer: str, length: int) -> Floats:
        """A part of a stem that isn't a pause."""
        while True:
            start = rng.integers(LENGTH - length + 1)
            stretch = _pick(rng, self.stems[layer])[start : start + length]
            if stretch @ stretch > 0.1 * length:
                return stretch

    def mix(self, rng: Generator, recipe: Recipe, length: int) -> Floats:
        """The first layer leads. Natural sound that the recipe doesn't name may still be there, faintly."""
        lead, *beds = recipe.split()
        spoken = lead in VOICES
        mix = at_level(self._stretch(rng, lead, length))
        if spoken and rng.random() < 0.12:
            mix += at_level(self._stretch(rng, lead, length), rng.uniform(-10, 0))
        if spoken and rng.random() < 0.4:
            mix *= _one_line(rng, mix)
        for bed in beds:
            mix += at_level(self._stretch(rng, bed, length), rng.uniform(-22, 5) if spoken else rng.uniform(-14, 0))
        if "natural" not in recipe and rng.random() < 0.6:
            mix += at_level(self._stretch(rng, "natural", length), rng.uniform(-50, -30 if spoken else -9))
        if lead == "natural" and rng.random() < 0.4:
            mix += at_level(self._stretch(rng, "natural", length), rng.uniform(-20, 0))
        return mix


def _one_line(rng: Generator, voice: Floats) -> Floats:
    """A fader that leaves only a few words, round the loudest, as in dialogue."""
    half = rng.uniform(0.3, 1.2) * SAMPLE_RATE
    distance = np.abs(np.arange(len(voice), dtype=np.float32) - int(voice.argmax()))
    return np.clip((half - distance) / 1600 + 1, 0, 1)
