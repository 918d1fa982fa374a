"""A small convolutional network that says what can be heard, run in NumPy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ave_models.arrays import Floats
from ave_models.shipped import load_weights

WEIGHTS = "sound-network"

HEARD = ("speech", "music", "natural", "room")
"""Natural sound is ambience and effects. Room is whether the speech is distant or reverberant, if there is any."""

STRIDES = ((2, 2), (2, 2), (1, 2), (2, 2), (1, 1), (1, 1))
"""Of each convolution, along time and frequency."""

SPECTRAL_LAYERS = 4
"""After these the bands are folded into the channels, and the rest run along time alone."""


def _convolve(maps: Floats, kernel: Floats, stride: tuple[int, int]) -> Floats:
    """`maps` is (time, frequency, inputs) and `kernel` is (time, frequency, inputs, outputs)."""
    long, high, _, outputs = kernel.shape
    padded = np.pad(maps, ((long // 2, long // 2), (high // 2, high // 2), (0, 0)))
    patches = sliding_window_view(padded, kernel.shape[:3])[:: stride[0], :: stride[1], 0]
    rows = patches.reshape(-1, kernel.size // outputs)
    return (rows @ kernel.reshape(-1, outputs)).reshape(*patches.shape[:2], outputs)


def listen(spectrum: Floats) -> Floats:
    """A logit for each of HEARD, from `network_input` of any length."""
    weights = load_weights(WEIGHTS).arrays
    maps = spectrum
    for i, stride in enumerate(STRIDES):
        if i == SPECTRAL_LAYERS:
            maps = maps.reshape(len(maps), 1, -1)
        maps = np.maximum(_convolve(maps, weights[f"kernel.{i}"], stride) + weights[f"bias.{i}"], 0)
    pooled = np.concatenate([maps.mean(axis=(0, 1)), maps.max(axis=(0, 1))])
    return pooled @ weights["verdict.matrix"] + weights["verdict.bias"]
