"""The sound at each end of a shot. Music, voices and room tone run on across a cut, which gives time a direction."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ave_models.arrays import Floats
from ave_models.sound.spectrum import HOP, SAMPLE_RATE, mel_power

END_SECONDS = 1.5
BANDS, PITCHES = 20, 120
MEMORIES = (0.05, 0.35)
"""Seconds over which the sound is averaged, fading away from the edge."""
PITCH_WINDOW, PITCH_HOP = 2048, 512
SHORTFALL, RAMP = SAMPLE_RATE // 10, SAMPLE_RATE // 40
"""A file's sound may stop a few frames short of its picture, and codecs ramp it. Neither is a fade."""
FLOOR = 1e-7
SPECTRA = len(MEMORIES) + 2
END_SIZE = SPECTRA * BANDS + len(MEMORIES) * PITCHES


def _pitch_filters() -> Floats:
    """Quarter tones from 98 Hz up, none narrower than the transform resolves."""
    hertz = np.fft.rfftfreq(PITCH_WINDOW, 1 / SAMPLE_RATE)[:, None]
    centres = 98 * 2 ** (np.arange(PITCHES) / 24)
    filters = np.maximum(1 - abs(hertz - centres) / np.maximum(centres * 0.03, hertz[1]), 0)
    return (filters / filters.sum(axis=0)).astype(np.float32)


_PITCH_FILTERS = _pitch_filters()
_TAPER = np.hanning(PITCH_WINDOW).astype(np.float32)


def describe_ends(head: Floats, tail: Floats) -> Floats:
    """END_SIZE values for each end in turn, from the first and the last END_SECONDS of a shot, mono at SAMPLE_RATE."""
    return np.concatenate([_describe(head), _describe(tail[::-1])]).astype(np.float16)


def _describe(samples: Floats) -> Floats:
    """The edge comes first."""
    sounding = np.flatnonzero(samples[:SHORTFALL])
    samples = samples[(sounding[0] if len(sounding) else 0) + RAMP :]
    samples = np.pad(np.nan_to_num(samples).clip(-1, 1), (0, max(PITCH_WINDOW - len(samples), 0)))
    levels = np.log10(mel_power(samples).reshape(-1, BANDS, 4).mean(axis=2) + FLOOR)
    quietest, flutter = np.percentile(levels, 10, axis=0), 3 * np.log10(abs(np.diff(levels, axis=0)).mean(0) + 0.02)
    power = abs(np.fft.rfft(sliding_window_view(samples, PITCH_WINDOW)[::PITCH_HOP] * _TAPER)) ** 2 @ _PITCH_FILTERS
    pitches = np.log10(_fading(len(power), PITCH_HOP) @ power + FLOOR)
    around = sliding_window_view(np.pad(pitches, ((0, 0), (6, 6)), "reflect"), 13, axis=1).mean(axis=2)
    notes = np.maximum(pitches - around, -0.3)
    notes /= np.linalg.norm(notes, axis=1, keepdims=True) + 1e-3
    return np.concatenate([*(_fading(len(levels), HOP) @ levels), quietest, flutter, *notes])


def _fading(count: int, hop: int) -> Floats:
    weights = np.exp(-np.arange(count) * hop / SAMPLE_RATE / np.array(MEMORIES)[:, None])
    return weights / weights.sum(axis=1, keepdims=True)


def agreement(first: Floats, second: Floats) -> Floats:
    """(first, second, measures), for rows of END_SIZE: in loudness, in timbre, and in the notes that sound."""
    measures = []
    for start in range(0, SPECTRA * BANDS, BANDS):
        apart = first[:, None, start : start + BANDS] - second[:, start : start + BANDS]
        louder = apart.mean(axis=2)
        measures += [-np.log(abs(louder) + 0.2), -np.log(abs(apart - louder[..., None]).mean(axis=2) + 0.1)]
    for start in range(SPECTRA * BANDS, END_SIZE, PITCHES):
        measures.append(3 * first[:, start : start + PITCHES] @ second[:, start : start + PITCHES].T)
    return np.stack(measures, axis=2)
