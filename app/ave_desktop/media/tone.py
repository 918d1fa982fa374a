"""Brings HDR, linear and wide-gamut pictures into the range of an ordinary screen, following BT.2100 and BT.2408."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

BT709, UNSPECIFIED = 1, 2
"""Their numbers in H.273, whether as transfer characteristics, primaries or matrices."""
LINEAR, PQ, HLG = 8, 16, 18
"""As transfer characteristics."""
BT2020, DISPLAY_P3 = 9, 12
"""As primaries."""
LMS = -1
"""In place of primaries, for the cone responses that ICtCp codes."""

_REFERENCE_WHITE = 203
_KNEE = 0.6
_LUMINANCE = np.array([[0.2627, 0.6780, 0.0593]], np.float32)
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
_BT2020_TO_LMS = np.array([[1688, 2146, 262], [683, 2951, 462], [99, 309, 3688]]) / 4096
_TO_BT709 = {
    BT709: np.eye(3),
    DISPLAY_P3: np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]]),
    LMS: _BT2020_TO_BT709 @ np.linalg.inv(_BT2020_TO_LMS),
}


@cache
def _linear(transfer: int) -> NDArray[np.float32]:
    """For each 16-bit code: scene light from 0 to 1 for HLG, display light in thousands of nits for PQ."""
    signal = np.linspace(0, 1, 65536)
    if transfer == HLG:
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    else:
        root = signal ** (1 / 78.84375)
        light = 10 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    return light.astype(np.float32)


@cache
def _encoded() -> NDArray[np.uint8]:
    """For light up to 16 times reference white, in 4096ths: its 8-bit code, with highlights rolled off."""
    light = np.arange(65536) / 4096
    rolled = np.where(light < _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE) / 1.5))
    return np.round(255 * rolled ** (1 / 2.4)).astype(np.uint8)


def tone_map(codes: NDArray[np.uint16], transfer: int, primaries: int = BT2020) -> NDArray[np.uint8]:
    """16-bit PQ or HLG to 8-bit BT.709 RGB."""
    light = _linear(transfer)[codes]
    if transfer == HLG:
        light *= cv2.transform(light, _LUMINANCE)[..., None] ** 0.2
    steps = cv2.transform(light, _TO_BT709.get(primaries, _BT2020_TO_BT709) * (1000 / _REFERENCE_WHITE * 4096))
    return _encoded()[steps.clip(0, 65535).astype(np.uint16)]


@cache
def _srgb() -> NDArray[np.uint8]:
    light = np.linspace(0, 1, 65536)
    return np.round(255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)).astype("u1")


def encode_linear(codes: NDArray[np.uint16]) -> NDArray[np.uint8]:
    """Light from black to white, as 8-bit sRGB."""
    return _srgb()[codes]


def narrow_gamut(codes: NDArray[np.uint16]) -> NDArray[np.uint8]:
    """16-bit BT.2020 RGB of ordinary range to 8-bit BT.709 RGB."""
    light = cv2.transform(cv2.pow(codes / np.float32(65535), 2.4), _BT2020_TO_BT709)
    return (cv2.pow(light.clip(0, 1), 1 / 2.4) * 255 + 0.5).astype(np.uint8)
