"""Synthesises the natural sound that cameras pick up and the recordings lack: wind, motors, knocks, birds, crowds."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ave_models.arrays import Floats
from ave_models.sound.features import EXCERPT_SECONDS, SAMPLE_RATE
from ave_models.training.sound.studio import (
    LENGTH,
    SECONDS,
    add_at,
    at_level,
    drift,
    in_room,
    log_uniform,
    noise,
    replayed,
)


def air(rng: Generator) -> Floats:
    """From steady room tone to gusts of wind and passing traffic."""
    gusts = np.exp(drift(rng, log_uniform(rng, 0.3, 10)) * float(rng.choice([0, 0.2, 0.8])))
    rumble = noise(rng, 20, log_uniform(rng, 50, 1500)) * gusts
    return rumble + at_level(noise(rng, log_uniform(rng, 50, 1000), log_uniform(rng, 1000, 8000)), rng.uniform(-35, 0))


def motor(rng: Generator) -> Floats:
    """From mains hum and line-up tone to a revving engine."""
    pitch = log_uniform(rng, 30, 1200)
    revs = np.exp(drift(rng, log_uniform(rng, 0.3, 4)) * float(rng.choice([0, 0, 0.02, 0.15])))
    phase = (np.cumsum(revs, dtype=np.float64) * pitch / SAMPLE_RATE % 1 * 2 * np.pi).astype(np.float32)
    harmonics = range(1, min(int(log_uniform(rng, 2, 25)), int(7000 / pitch)))
    tone = np.sum([np.sin(k * phase) * (rng.lognormal() / k) for k in harmonics], axis=0)
    return at_level(tone) + at_level(air(rng), rng.uniform(-40, 10))


def knocks(rng: Generator) -> Floats:
    """From footsteps and typing to cutlery and applause."""
    seconds, track = SECONDS[:4800], np.zeros(LENGTH, np.float32)
    sounds = []
    for _ in range(rng.integers(1, 5)):
        centre = log_uniform(rng, 100, 5000)
        ring = np.sin(np.outer(seconds, centre * rng.uniform(3, 9, 4))).sum(axis=1) * rng.choice([0, 0, 0.5])
        sounds.append(
            (noise(rng, centre / 2, centre * 2, 4800) + ring) * np.exp(-seconds / log_uniform(rng, 0.003, 0.06))
        )
    gap = log_uniform(rng, 0.01, 0.9)
    for start in np.arange(0, EXCERPT_SECONDS, gap):
        add_at(track, sounds[rng.integers(len(sounds))] * rng.lognormal(0, 0.5), start + gap * rng.normal(0, 0.25))
    return track


def birds(rng: Generator) -> Floats:
    track = np.zeros(LENGTH, np.float32)
    for _ in range(rng.integers(1, 4)):
        pitch, length = log_uniform(rng, 1200, 5000), round(log_uniform(rng, 0.04, 0.5) * SAMPLE_RATE)
        for start in rng.uniform(0, EXCERPT_SECONDS, rng.integers(4, 20)):
            hertz = pitch * np.exp(0.15 * drift(rng, log_uniform(rng, 5, 60), length))
            add_at(track, np.sin(np.cumsum(hertz) * 2 * np.pi / SAMPLE_RATE) * np.hanning(length), start)
    return at_level(track) + at_level(air(rng), rng.uniform(-25, 10))


def murmur(rng: Generator, speech: Sequence[Floats]) -> Floats:
    """Too many voices at once for any to be followed."""
    talkers = rng.integers(len(speech), size=rng.integers(7, 14))
    voices = [replayed(rng, speech[talker], rng.uniform(0.85, 1.4)) for talker in talkers]
    return in_room(rng, np.sum(voices, axis=0), rng.uniform(0.5, 1.5), rng.uniform(-12, 0))
