"""One picture of a file that hasn't been analysed."""

from pathlib import Path

from ave_desktop.media.container import explained, open_footage
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.formats import STILL_ENDINGS
from ave_desktop.media.pictures import THUMBNAIL_BOX, Developer, displayed_size, fit, orientation, thumbnail


def poster(path: Path) -> bytes:
    """A JPEG of a key frame, from a third of the way in if the file can say where that is."""
    # Only probing tells a still's size, and so whether it is past the limit.
    with open_footage(path, probed=path.suffix.lower() not in STILL_ENDINGS) as container, explained():
        decoder = Decoder(container, rough=True)
        stream = decoder.stream
        if stream.duration and stream.duration > 1 and len(stream.index_entries) > 1:
            decoder.seek((stream.start_time or 0) + stream.duration // 3)
        frame = decoder.next_frame()
        size = fit(*displayed_size(frame, decoder.pixel_aspect(frame), orientation(frame)[0]), *THUMBNAIL_BOX)
        return thumbnail(Developer().picture(frame, size))
