"""The log-mel picture of a sound that the network reads."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ave_models.arrays import Floats

SAMPLE_RATE = 16000
WINDOW = 640
HOP = 320
BANDS = 80
HERTZ = (50, 7000)
"""The top stays clear of the roll-off of resamplers, which differs from file to file."""

FLOOR = 1e-5
"""Relative to the mean power. It hides the difference between digital silence and a quiet room."""


def _mel_filters() -> Floats:
    low, high = np.log1p(np.array(HERTZ) / 700)
    edges = 700 * np.expm1(np.linspace(low, high, BANDS + 2))
    hertz = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)
    return np.stack([np.interp(hertz, edges[i : i + 3], [0, 1, 0]) for i in range(BANDS)], axis=1, dtype=np.float32)


_FILTERS = _mel_filters()
_TAPER = np.hanning(WINDOW).astype(np.float32)


def mel_power(samples: Floats) -> Floats:
    """(..., samples) to (..., frames, bands). Needs at least WINDOW samples."""
    spectra = np.fft.rfft(sliding_window_view(samples, WINDOW, axis=-1)[..., ::HOP, :] * _TAPER)
    return np.abs(spectra) ** 2 @ _FILTERS


def network_input(power: Floats) -> Floats:
    """(..., frames, bands, 2): the spectrum without its level, and the same without the microphone's colour."""
    shape = np.log(power / (power.mean(axis=(-2, -1), keepdims=True) + 1e-20) + FLOOR)
    return np.stack([(shape + 4) / 4, (shape - shape.mean(axis=-2, keepdims=True)) / 2], axis=-1)
