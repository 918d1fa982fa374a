"""Hashes a file's picture and sound and nothing else, so that rewriting its metadata leaves the hash as it was."""

from collections.abc import Sequence
from pathlib import Path

import av
from av.container import InputContainer
from xxhash import xxh3_128

from ave_desktop.core.errors import DamagedError
from ave_desktop.core.sequence import PictureSequence
from ave_desktop.media.container import is_picture_file, open_file, packets_of
from ave_desktop.media.heif import is_heif

_JPEG_METADATA = (*range(0xE0, 0xF0), 0xFE)
"""The markers of the segments that hold EXIF, XMP, IPTC and comments."""


class Essence:
    """Each stream is hashed apart, since a rewrite may interleave them anew."""

    def __init__(self, path: Path, container: InputContainer, streams: Sequence[av.stream.Stream]) -> None:
        self._hashes = {stream.index: xxh3_128((stream.cctx and stream.cctx.extradata) or b"") for stream in streams}
        self._is_still = is_picture_file(container) and not PictureSequence.named(path)
        self._path = path

    def add(self, packet: av.Packet) -> None:
        own = self._hashes[packet.stream_index]
        if self._is_still:
            for piece in self._picture_in(packet):
                own.update(piece)
        else:
            own.update(packet)
            if packet.is_discard:  # An edit list hides it.
                own.update(b"hidden")

    def digest(self) -> str:
        return xxh3_128(b"".join(own.digest() for own in self._hashes.values())).hexdigest()

    def _picture_in(self, packet: av.Packet) -> list[av.Packet | memoryview]:
        """A still's one packet holds its metadata too. Lossy ones aren't decoded, since decoders may round apart."""
        if is_heif(self._path):
            return list(_tiles(self._path))
        if packet.stream and packet.stream.name == "mjpeg":
            data, place = memoryview(packet), 2
            while place + 4 < len(data) and data[place] == 0xFF and data[place + 1] in _JPEG_METADATA:
                place += 2 + int.from_bytes(data[place + 2 : place + 4])
            return [data[place:]]
        return [raw for frame in packet.decode() if isinstance(frame, av.VideoFrame) for raw in _unpadded(frame)]


def _tiles(path: Path) -> list[av.Packet]:
    with open_file(path, {}) as file:
        tiles = [tile for tile in packets_of(file, list(file.streams), []) if tile.size and not tile.is_corrupt]
        if len(tiles) < len(file.streams):  # libheif would paint the missing ones green.
            raise DamagedError("The picture is cut short. Copy it from the phone or the card again.")
        return tiles


def _unpadded(frame: av.VideoFrame) -> list[av.Packet]:
    coder = av.CodecContext.create("rawvideo", "w")
    coder.width, coder.height, coder.pix_fmt = frame.width, frame.height, frame.format.name
    return coder.encode(frame)
