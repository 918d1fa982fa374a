"""Decodes a file's picture into frames that are cropped, and whose colour tags can be relied on."""

import struct
from collections.abc import Iterator
from fractions import Fraction
from typing import cast

import av
import av.filter
from av.container import InputContainer

from ave_desktop.core.errors import DamagedError
from ave_desktop.media.container import exact, is_quicktime, packets_of, picture_stream
from ave_desktop.media.tone import BT709, LINEAR, UNSPECIFIED

NO_FRAME = "No frame of the file can be decoded."
_BLOCKS_VANISH = 800
"""From this width on, the edges of a codec's blocks are lost in shrinking, so smoothing them is wasted time."""
_EDGE_ALLOWANCES = ((1080, 9), (720, 9))
"""Heights, and the rows at each edge that HD's standard clean aperture leaves out. NLEs show the whole picture."""
_WITH_ALPHA = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
"""FFmpeg's own decoders for WebM drop its transparency."""
_RGB, _RESERVED, _BT601 = 0, 3, 6
"""As matrix coefficients."""
_ASPECT_STEPS = 3000


class Decoder:
    """`rough` is for frames that are only looked at very small. A packet that won't decode is added to `errors`."""

    def __init__(self, container: InputContainer, threads: int = 1, *, rough: bool = False) -> None:
        self.container, self.stream = container, picture_stream(container)
        self.errors: list[av.FFmpegError] = []
        self.codec = self.stream.cctx
        top, bottom, *sides = struct.unpack("=4I", self.codec.coded_side_data.get("frame_cropping", bytes(16)))
        self._crop = (top, bottom, *sides) if (self.codec.height, top) not in _EDGE_ALLOWANCES else ()
        has_alpha = any(key.lower() == "alpha_mode" and text == "1" for key, text in self.stream.metadata.items())
        if has_alpha and self.codec.name in _WITH_ALPHA:
            self.codec = cast(av.VideoCodecContext, av.CodecContext.create(_WITH_ALPHA[self.codec.name], "r"))
        self.codec.thread_type, self.codec.thread_count = "AUTO", threads
        if rough and self.stream.cctx.width >= _BLOCKS_VANISH:
            self.codec.options = {"skip_loop_filter": "all"}

    def packets(self) -> Iterator[av.Packet]:
        return packets_of(self.container, [self.stream], self.errors)

    def decode(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            frames = self.codec.decode(packet)
        except av.FFmpegError as error:
            self.errors.append(error)
            return []
        for frame in frames:
            self._correct(frame)
        return frames

    def seek(self, stamp: int) -> None:
        self.container.seek(stamp, stream=self.stream)
        self.codec.flush_buffers()

    def next_frame(self) -> av.VideoFrame:
        """The first that decodes. The decoder is of no more use afterwards."""
        for packet in self.packets():
            frames = self.decode(packet)
            # A decoder holds a frame back until it has seen the next few. Only in QuickTime is a packet a whole frame.
            if not frames and packet.is_keyframe and not packet.is_discard and is_quicktime(self.container):
                frames = self.decode(None)
                self.codec.flush_buffers()
            if frames:
                return frames[0]
        raise DamagedError(NO_FRAME)

    def pixel_aspect(self, frame: av.VideoFrame) -> Fraction:
        """In broadcast and tape formats it may change with any frame. Elsewhere the file's header has the last word."""
        if self.container.format.name in ("dv", "mpeg", "mpegts", "mpegvideo") or self.codec.name == "dvvideo":
            usual, own = exact(self.stream.sample_aspect_ratio, 1), _own_aspect(frame)
            return usual if abs(own / usual - 1) < 0.01 else own
        return exact(self.stream.sample_aspect_ratio or self.codec.sample_aspect_ratio, 1)

    def _correct(self, frame: av.VideoFrame) -> None:
        if any(self._crop) and sum(self._crop[:2]) < frame.height and sum(self._crop[2:]) < frame.width:
            frame.crop_top, frame.crop_bottom, frame.crop_left, frame.crop_right = self._crop
            frame.apply_cropping(unaligned=True)
        if frame.colorspace in (_RGB, UNSPECIFIED, _RESERVED) and not frame.format.is_rgb:
            frame.colorspace = BT709 if frame.width >= 1280 or frame.height > 576 else _BT601
        if frame.color_trc == LINEAR and self.codec.name == "dpx":  # There it means that the codes are video's.
            frame.color_trc = UNSPECIFIED


def _own_aspect(frame: av.VideoFrame) -> Fraction:
    """PyAV doesn't give a frame's pixel aspect, so a filter is asked to make it the width of a picture."""
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1))
    measure = graph.add("scale", f"w=sar*{_ASPECT_STEPS}:h=2:eval=frame:flags=neighbor")
    graph.link_nodes(source, measure, graph.add("buffersink")).configure()
    graph.push(frame)
    return Fraction(cast(av.VideoFrame, graph.pull()).width, _ASPECT_STEPS).limit_denominator(100)
