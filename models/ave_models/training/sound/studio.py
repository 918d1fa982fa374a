"""The sound processing that stems are made and varied with. A stem is a few seconds of one kind of sound."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

from ave_models.arrays import Floats
from ave_models.sound.features import EXCERPT_SECONDS, SAMPLE_RATE

LENGTH = round(EXCERPT_SECONDS * SAMPLE_RATE)
SECONDS = np.arange(LENGTH, dtype=np.float32) / SAMPLE_RATE


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def at_level(samples: Floats, decibels: float = 0.0) -> Floats:
    """Scaled so that the RMS is `decibels` above 1."""
    power = float(samples @ samples) / len(samples)
    return (samples * (10 ** (decibels / 20) / (power**0.5 + 1e-9))).astype(np.float32, copy=False)


def drift(rng: Generator, per_second: float, length: int = LENGTH) -> Floats:
    """A random curve of about unit spread that turns `per_second` times a second."""
    points = rng.standard_normal(int(per_second * length / SAMPLE_RATE) + 2)
    return np.interp(np.linspace(0, len(points) - 1, length), np.arange(len(points)), points).astype(np.float32)


def add_at(track: Floats, sound: Floats, seconds: float) -> None:
    """Adds in place. What runs off the end comes round to the start, as stems are played in a loop."""
    start = round(seconds * SAMPLE_RATE) % len(track)
    fits = min(len(sound), len(track) - start)
    track[start : start + fits] += sound[:fits]
    track[: len(sound) - fits] += sound[fits:]


def band_passed(samples: Floats, low: float, high: float, order: float = 2) -> Floats:
    size = fft.next_fast_len(len(samples), real=True)
    hertz = fft.rfftfreq(size, 1 / SAMPLE_RATE).astype(np.float32) + 1
    gain = 1 / ((1 + (low / hertz) ** order) * (1 + (hertz / high) ** order))
    return fft.irfft(fft.rfft(samples, size) * gain, size)[: len(samples)]


def noise(rng: Generator, low: float, high: float, length: int = LENGTH) -> Floats:
    return at_level(band_passed(rng.standard_normal(length, np.float32), low, high, rng.uniform(0.7, 3)))


def replayed(rng: Generator, recording: Floats, speed: float, wobble: float = 0.0) -> Floats:
    """A stem from a random place in a looped recording. Speed shifts pitch and tempo; wobble bends them."""
    places = rng.integers(len(recording)) + np.cumsum(speed * np.exp(wobble * drift(rng, 3)), dtype=np.float64)
    whole = places.astype(np.int64)
    before, after = recording[whole % len(recording)], recording[(whole + 1) % len(recording)]
    return at_level(before + (after - before) * (places - whole).astype(np.float32))


def in_room(rng: Generator, stem: Floats, decay_seconds: float, direct_decibels: float) -> Floats:
    """Adds reverberation that falls 60 dB in `decay_seconds`, with the direct sound `direct_decibels` above it."""
    seconds = SECONDS[: round(decay_seconds * SAMPLE_RATE)]
    fall = np.exp(-6.9 * seconds / decay_seconds)
    tail = noise(rng, 80, 1500, len(seconds)) * fall
    tail += noise(rng, 1500, 7000, len(seconds)) * fall ** rng.uniform(1, 2) * rng.uniform(0.5, 1.8)
    reflections = rng.integers(50, 700, 8)
    tail[reflections] += rng.normal(0, 6, 8)
    tail[: rng.integers(30, 200)] = 0
    response = tail / np.linalg.norm(tail)
    response[0] = 10 ** (direct_decibels / 20)
    return at_level(fft.irfft(fft.rfft(stem) * fft.rfft(response, len(stem)), len(stem)))


def buzz(hertz: Floats) -> Floats:
    """A tone with equally strong harmonics up to 7 kHz, whose pitch follows `hertz`."""
    phase = (np.cumsum(hertz, dtype=np.float64) / SAMPLE_RATE % 1 * np.pi).clip(1e-4, np.pi - 1e-4)
    terms = 2 * (7000 // hertz) + 1
    return at_level(np.sin(terms * phase) / np.sin(phase) - 1)


def vocoded(rng: Generator, speech: Floats, tone: Floats, tempo: float) -> Floats:
    """The words of `speech`, slowed to `tempo`, at the pitch of `tone`, to make a reading a shout or a song."""

    def spectra(samples: Floats) -> NDArray[np.complexfloating]:
        return signal.stft(samples, nperseg=512)[2]

    words = ndimage.gaussian_filter1d(np.abs(spectra(speech)) ** 2, 3.5, axis=0)
    words = words[:, (np.arange(words.shape[1]) * tempo).astype(int)]
    voiced = words[:64].sum(axis=0) / (words.sum(axis=0) + 1e-12)
    source = spectra(at_level(tone)) * voiced + spectra(rng.standard_normal(LENGTH, np.float32)) * (1.1 - voiced)
    return at_level(signal.istft(source * words ** rng.uniform(0.35, 0.5))[1][:LENGTH])
