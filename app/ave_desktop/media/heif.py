"""HEIC and AVIF photographs. Phones store them in tiles, which FFmpeg's libraries leave apart."""

from functools import lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
lazy from PIL import Image, ImageOps
lazy from pillow_heif import register_heif_opener

from ave_desktop.core.errors import DamagedError
from ave_desktop.media.formats import STILL_ENDINGS, require_size
from ave_desktop.media.tone import HLG, PQ, tone_map

_BRANDS = (b"ftypheic", b"ftypheix", b"ftypheim", b"ftypheis", b"ftypmif1", b"ftypavif")
_MODEL, _EXIF_DIRECTORY, _TAKEN = 0x0110, 0x8769, 0x9003
"""EXIF tags."""


def is_heif(path: Path) -> bool:
    """By its content, since apps save HEIC as .jpg and the other way round. Animated ones are not meant."""
    if path.suffix.lower() not in STILL_ENDINGS:
        return False
    with path.open("rb") as file:
        return file.read(12)[4:] in _BRANDS


def as_tiff(path: Path) -> BytesIO:
    """Upright and uncompressed, with its camera and date."""
    return BytesIO(_converted(path, path.stat().st_ctime_ns))


@lru_cache(maxsize=1)  # Analysis opens a file several times.
def _converted(path: Path, _changed: int) -> bytes:
    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    Image.MAX_IMAGE_PIXELS, tiff = None, BytesIO()
    try:
        with Image.open(path, formats=("AVIF", "HEIF")) as stored:
            require_size(*stored.size)
            colour, upright = stored.info.get("nclx_profile", {}), ImageOps.exif_transpose(stored)
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:
        raise DamagedError(f"The picture is incomplete or corrupt: {str(error).strip().rstrip('.')}.") from error
    exif, picture = upright.getexif(), upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    if (transfer := colour.get("transfer_characteristics")) in (PQ, HLG):
        picture = Image.fromarray(tone_map(np.asarray(picture)[..., :3] * np.uint16(257), transfer))
    kept = Image.Exif()
    kept[_MODEL], kept[_EXIF_DIRECTORY] = (
        str(exif.get(_MODEL, "")),
        {_TAKEN: str(exif.get_ifd(_EXIF_DIRECTORY).get(_TAKEN, ""))},
    )
    picture.save(tiff, "TIFF", exif=kept.tobytes())
    return tiff.getvalue()
