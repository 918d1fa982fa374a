"""Which files are footage, by their endings, and how large they may be."""

from ave_desktop.core.errors import UnsupportedError

MAX_PIXELS = 200_000_000
MAX_FRAMES = 5_000_000

_VIDEO = "3gp asf avi dv flv gif insv lrf lrv m2t m2ts m2v m4v mkv mod mov mp4 mpeg mpg mts mxf ogv tod ts vob webm wmv"
_STILL = "avif bmp dpx exr heic heif hif jpeg jpg png tga tif tiff webp"
VIDEO_ENDINGS = frozenset(f".{ending}" for ending in _VIDEO.split())
STILL_ENDINGS = frozenset(f".{ending}" for ending in _STILL.split())

_RAW_MAKERS = {
    ".braw": ("Blackmagic RAW", "DaVinci Resolve"),
    ".r3d": ("RED RAW", "REDCINE-X or DaVinci Resolve"),
    ".ari": ("ARRIRAW", "the ARRI Reference Tool or DaVinci Resolve"),
    ".arx": ("ARRIRAW", "the ARRI Reference Tool or DaVinci Resolve"),
    ".crm": ("Canon Cinema RAW Light", "Cinema RAW Development or DaVinci Resolve"),
    ".nev": ("Nikon N-RAW", "DaVinci Resolve"),
}
RAW_REASONS = {
    ending: f"{name} can only be decoded by its maker's software. Make ProRes or H.264 copies with {tool}, "
    "and import those."
    for ending, (name, tool) in _RAW_MAKERS.items()
} | dict.fromkeys(
    (".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".raf", ".rw2"),
    "Camera RAW pictures have to be developed first. Export them as JPEG, TIFF or a video, and import that.",
)

FOOTAGE_ENDINGS = VIDEO_ENDINGS | STILL_ENDINGS | RAW_REASONS.keys()

DEMUXERS = (
    "asf,avi,dv,flv,gif,matroska,webm,mov,mp4,mpeg,mpegts,mpegvideo,mxf,ogg,apng,image2,"
    "bmp_pipe,dpx_pipe,exr_pipe,jpeg_pipe,png_pipe,tiff_pipe,webp_pipe"
)
"""FFmpeg also reads playlists, which name other files and addresses. A file is only ever read as one of these."""


def require_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnsupportedError(f"The picture is larger than {MAX_PIXELS // 10**6} megapixels.")


def require_length(frames: float) -> None:
    if frames > MAX_FRAMES:
        raise UnsupportedError(f"The file is longer than {MAX_FRAMES:,} frames.")
