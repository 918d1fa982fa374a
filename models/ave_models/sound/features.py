"""What the library stores about the sound of a shot."""

import numpy as np

from ave_models.arrays import Floats
from ave_models.sound.network import listen
from ave_models.sound.spectrum import SAMPLE_RATE, WINDOW, mel_power, network_input

__all__ = ["EXCERPT_SECONDS", "SAMPLE_RATE", "sound_features"]

EXCERPT_SECONDS = 6.0

SILENCE = 10 ** (-60 / 20)
"""The RMS level, -60 dBFS, that some 40 ms of an excerpt must pass."""

FROZEN_CHANGE = 1.5
"""Compression alone changes a held picture by less than this; see `ActivityMeter.between`."""


def sound_features(samples: Floats, activity: float | None) -> Floats | None:
    """The logits of `network.HEARD`, then 1 if the picture is frozen and 0 if not; None for silence.

    `samples` is mono at SAMPLE_RATE, and `activity` is `ActivityMeter.between` of the same range.
    """
    if len(samples) < WINDOW:
        return None
    # Damaged float audio can hold anything. Real overs stay well inside this range.
    samples = np.where(np.abs(samples) < 100, samples, 0).astype(np.float32)
    if samples[: len(samples) // WINDOW * WINDOW].reshape(-1, WINDOW).std(axis=1).max() < SILENCE:
        return None
    heard = listen(network_input(mel_power(samples - samples.mean())))
    return np.append(heard, activity is not None and activity < FROZEN_CHANGE).astype(np.float32)
