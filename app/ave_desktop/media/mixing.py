"""Mixes any number of channels to mono or stereo so that each is heard, none cancels another, and nothing clips."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""(time, channel), from -1 to 1."""

_LEFT = frozenset("FL BL SL FLC TFL TBL TSL WL DL SDL SSL TTL BFL BIL".split())  # noqa: SIM905
_RIGHT = frozenset(name.replace("L", "R", 1) if name == "FLC" else f"{name[:-1]}R" for name in _LEFT)
"""FFmpeg's names. Every other channel, named or not, goes to the middle."""
_HALF_POWER = 0.5**0.5
_INVERTED, _COPY = -0.6, 0.99
"""Correlations between two channels."""
_CEILING = 0.99
_STEPS_A_SECOND, _HOLD = 200, 10
"""The limiter's gain is worked out in such steps. It holds for so many on each side of a peak, and fades as long."""


def mix(channels: Samples, names: Sequence[str], outputs: int) -> Samples:
    """One microphone that was recorded on several tracks counts once."""
    channels = np.nan_to_num(channels, copy=False, posinf=0, neginf=0)
    sides = np.array([-1 if name in _LEFT else int(name in _RIGHT) for name in names])
    pan = np.where(sides[:, None] == 0, _HALF_POWER, sides[:, None] == [-1, 1])
    gains: np.ndarray = pan * _HALF_POWER @ [[1], [1]] if outputs == 1 else pan
    if len(names) > 1:
        products = (channels.T @ channels).astype(np.float64)
        alike = products / (np.sqrt(np.outer(products.diagonal(), products.diagonal())) + 1e-20)
        copies = (np.abs(alike) > _COPY) & (sides[:, None] == sides)
        gains = gains * (_polarities(alike) / np.maximum(copies.sum(axis=1), 1))[:, None]
    return channels @ gains.astype(np.float32)


def _polarities(alike: NDArray[np.float64]) -> NDArray[np.float64]:
    """-1 for each channel that opposes the earlier one that it is most like, as through a miswired cable."""
    signs = np.ones(len(alike))
    for channel in range(1, len(alike)):
        nearest = np.abs(alike[channel, :channel]).argmax()
        if alike[channel, nearest] * signs[nearest] < _INVERTED:
            signs[channel] = -1
    return signs


def limiter_reach(rate: int) -> int:
    """The samples on each side that `limit` looks at. With those, pieces that are limited apart join smoothly."""
    return (2 * _HOLD + 2) * rate // _STEPS_A_SECOND


def limit(sound: Samples, rate: int) -> Samples:
    """Turns it down around whatever would clip, and leaves the rest as it is."""
    if max(sound.max(), -sound.min()) <= 1:
        return sound
    step = rate // _STEPS_A_SECOND
    starts = np.arange(0, len(sound), step)
    gain: np.ndarray = _CEILING / np.maximum.reduceat(np.abs(sound).max(axis=1), starts).clip(_CEILING)
    for gather, reach in ((np.min, _HOLD + 1), (np.mean, _HOLD)):
        gain = gather(sliding_window_view(np.pad(gain, reach, "edge"), 2 * reach + 1), axis=1)
    return sound * np.interp(np.arange(len(sound)), starts + step / 2, gain).astype(np.float32)[:, None]
