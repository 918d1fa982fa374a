"""Turns decoded frames into pictures as they are meant to be seen."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
from av.sidedata.sidedata import Type
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

from ave_desktop.media.lut import read_lut
from ave_desktop.media.tone import BT709, BT2020, HLG, LINEAR, LMS, PQ, encode_linear, narrow_gamut, tone_map

Frame = av.VideoFrame
Picture = NDArray[np.uint8]
"""RGB, (height, width, 3), upright, in square pixels."""

THUMBNAIL_BOX = (480, 270)
_SCALER_MATRICES = (0, 1, 2, 4, 5, 6, 7, 9)
"""Those that FFmpeg's scaler knows, by their numbers in H.273."""
_YCGCO, _ICTCP = 8, 14
_YCGCO_MIX = np.array([[1, 2, 1], [-1, 2, -1], [2, 0, -2]]) / 4
_PQ_ICTCP_MIX = np.array([[2048, 2048, 0], [6610, -13613, 7003], [17933, -17390, -543]]) / 4096
_HLG_ICTCP_MIX = np.array([[2048, 2048, 0], [3625, -7465, 3840], [9500, -9212, -288]]) / 4096


def orientation(frame: av.VideoFrame) -> tuple[int, bool]:
    """Quarter turns anticlockwise, and whether the picture is mirrored left to right before them."""
    data = frame.side_data.get(Type.DISPLAYMATRIX)
    if data is None:
        return 0, False
    a, b, _, c, d = np.frombuffer(bytes(data), np.int32)[:5].tolist()
    mirrored = a * d - b * c < 0
    sign = -1 if mirrored else 1
    return round(np.arctan2(-b * sign, a * sign) / (np.pi / 2)) % 4, mirrored


def displayed_size(frame: av.VideoFrame, pixel_aspect: Fraction, turns: int) -> tuple[int, int]:
    width, height = round(frame.width * pixel_aspect), frame.height
    return (height, width) if turns % 2 else (width, height)


def fit(width: int, height: int, box_width: int, box_height: int) -> tuple[int, int]:
    scale = min(box_width / width, box_height / height)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def on_black(picture: Picture | None, size: tuple[int, int]) -> Picture:
    """Centred in that width and height."""
    width, height = size
    if picture is not None and picture.shape[:2] == (height, width):
        return picture
    canvas = np.zeros((height, width, 3), np.uint8)
    if picture is not None:
        top, left = (height - picture.shape[0]) // 2, (width - picture.shape[1]) // 2
        canvas[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    return canvas


def thumbnail(picture: Picture) -> bytes:
    """As JPEG."""
    height, width = picture.shape[:2]
    small = cv2.resize(
        picture, fit(width, height, min(THUMBNAIL_BOX[0], width), THUMBNAIL_BOX[1]), interpolation=cv2.INTER_AREA
    )
    return cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()


def waveform(samples: NDArray[np.floating]) -> Picture:
    width, height = THUMBNAIL_BOX
    peaks = np.array([np.abs(part).max(initial=0) for part in np.array_split(samples, width)])
    inside = np.abs(np.linspace(-1.3, 1.3, height))[:, None] <= np.sqrt(peaks) + 0.01
    return np.where(inside[..., None], (98, 185, 124), (20, 21, 23)).astype(np.uint8)


class Developer:
    """For the frames of one file, as a Decoder gives them, in one thread. Transparent pictures are shown on black."""

    def __init__(self, lut: Path | None = None) -> None:
        self._lut = read_lut(lut) if lut else None
        self._scaler = VideoReformatter()
        self._orientation: tuple[int, bool] | None = None
        self._rotation = 0

    def picture(self, frame: av.VideoFrame, size: tuple[int, int], pixel_aspect: Fraction | None = None) -> Picture:
        """At exactly that width and height, through the LUT or tone mapping.

        Given its `pixel_aspect`, a frame of another shape is fitted on black instead of being stretched.
        """
        if pixel_aspect:
            fitted = fit(*displayed_size(frame, pixel_aspect, self._orient(frame)[0]), *size)
            if max(size[0] - fitted[0], size[1] - fitted[1]) > 2 + max(size) / 100:
                return on_black(self.picture(frame, fitted), size)
        if frame.interlaced_frame and size[1] > frame.height / 2 and frame.colorspace in _SCALER_MATRICES:
            # Shown large, the two fields would comb. Halving the height first blends them.
            frame = frame.reformat(height=frame.height // 4 * 2, interpolation="AREA")
        if self._lut:
            return self._lut.apply(self._scaled(frame, size, np.uint16))
        if frame.color_trc in (PQ, HLG):
            primaries = LMS if frame.colorspace == _ICTCP else frame.color_primaries
            return tone_map(self._scaled(frame, size, np.uint16), frame.color_trc, primaries)
        if frame.color_primaries == BT2020 and not _is_linear(frame):
            return narrow_gamut(self._scaled(frame, size, np.uint16))
        return self.rough(frame, size)

    def rough(self, frame: av.VideoFrame, size: tuple[int, int]) -> Picture:
        """Upright but ungraded, which is enough for comparing one frame with the next."""
        if _is_linear(frame):
            return encode_linear(self._scaled(frame, size, np.uint16))
        return self._scaled(frame, size, np.uint8)

    def _orient(self, frame: av.VideoFrame) -> tuple[int, bool]:
        """A stream may say it once, and again when it changes. Reading it from every frame would make garbage."""
        if self._orientation is None or frame.rotation not in (0, self._rotation):
            self._orientation, self._rotation = orientation(frame), frame.rotation
        return self._orientation

    def _scaled(self, frame: av.VideoFrame, size: tuple[int, int], depth: type[np.unsignedinteger]) -> NDArray:
        turns, mirrored = self._orient(frame)
        scaled = self._rgb(frame, *(size[::-1] if turns % 2 else size), depth)
        if turns or mirrored:
            scaled = np.rot90(scaled[:, ::-1] if mirrored else scaled, turns)
        return np.ascontiguousarray(scaled)

    def _rgb(self, frame: av.VideoFrame, width: int, height: int, depth: type[np.unsignedinteger]) -> NDArray:
        def convert(pixels: str, matrix: Colorspace | None = None) -> NDArray:
            converted = self._scaler.reformat(frame, width, height, pixels, matrix, matrix, "AREA", threads=1)
            return converted.to_ndarray(channel_last=True)

        white, matrix = np.iinfo(depth).max, None
        if frame.colorspace in (_YCGCO, _ICTCP):
            rgb = _unmixed(convert("yuv444p16le", Colorspace.ITU709), frame)
            return (rgb.clip(0, 1) * white + 0.5).astype(depth)
        if frame.colorspace not in _SCALER_MATRICES:  # These differ little from the usual matrix of their primaries.
            matrix = Colorspace.ITU709 if frame.color_primaries == BT709 else Colorspace.BT2020
        if not _has_straight_alpha(frame.format.name):
            return convert("rgb24" if white == 255 else "rgb48le", matrix)
        rgba = convert("rgba" if white == 255 else "rgba64le", matrix)
        return (rgba[..., :3] * (rgba[..., 3:] / np.float32(white)) + 0.5).astype(depth)


def _is_linear(frame: av.VideoFrame) -> bool:
    return frame.color_trc == LINEAR or _is_float(frame.format.name)


def _is_float(pixels: str) -> bool:
    return "f16" in pixels or "f32" in pixels


@cache
def _has_straight_alpha(pixels: str) -> bool:
    """Pictures in floats come multiplied by their alpha already."""
    layout = av.VideoFormat(pixels)
    return layout.has_palette or (len(layout.components) in (2, 4) and not _is_float(pixels))


def _unmixed(codes: NDArray[np.uint16], frame: av.VideoFrame) -> NDArray[np.float32]:
    """YCgCo as RGB, or ICtCp as LMS, from 0 to 1."""
    black, luma, chroma = (0, 65535, 65535) if frame.color_range == ColorRange.JPEG else (4096, 56064, 57344)
    signal = ((codes - np.array([black, 32768, 32768])) / [luma, chroma, chroma]).astype(np.float32)
    mixing = _YCGCO_MIX if frame.colorspace == _YCGCO else _HLG_ICTCP_MIX if frame.color_trc == HLG else _PQ_ICTCP_MIX
    return np.asarray(cv2.transform(signal, np.linalg.inv(mixing)), np.float32)
