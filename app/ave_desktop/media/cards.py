"""What cameras put on their cards beside the clips: proxies, thumbnails and chapters."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ave_desktop.media.formats import STILL_ENDINGS, VIDEO_ENDINGS

_THUMBNAIL_FOLDER = re.compile(r"/(thmbnl|avchdtn|contents/icon|misc/thm(/\w+)?)$")
_PROXY_ENDINGS = {".lrv", ".lrf"}
_SPLIT_SIZES = (range(1_900_000_000, 2**31), range(3_700_000_000, 2**32))
"""Cameras close a file and carry on in the next just short of what their file system can hold."""


class Source(NamedTuple):
    path: Path
    proxy: Path | None = None
    follows: Path | None = None
    original: Path | None = None
    """The file that this is a proxy of, by its name. Only its picture can confirm that."""


def sort_out(sizes: Mapping[Path, int]) -> list[Source]:
    """The originals among these files, each with its proxy and the chapter before it; and then the proxies."""
    videos = {
        _key(path.parent, path.stem): path for path in sizes if path.suffix.lower() in VIDEO_ENDINGS - _PROXY_ENDINGS
    }
    proxies: dict[Path, Path] = {}
    for path in sizes:
        original = next((videos[key] for key in _possible_originals(path) if key in videos), None)
        if original and path.suffix.lower() in VIDEO_ENDINGS:
            proxies[path] = original
    proxy_of = {original: proxy for proxy, original in proxies.items()}
    originals = [Source(p, proxy_of.get(p), _chapter_before(p, videos, sizes)) for p in sizes if p not in proxies]
    return [*originals, *(Source(proxy, original=original) for proxy, original in proxies.items())]


def _key(folder: Path, stem: str) -> str:
    return f"{folder.as_posix()}/{stem}".casefold()


def is_thumbnail(path: Path) -> bool:
    return path.suffix.lower() in STILL_ENDINGS and bool(_THUMBNAIL_FOLDER.search(path.parent.as_posix().casefold()))


def _possible_originals(path: Path) -> Iterator[str]:
    folder, stem, folder_name = path.parent, path.stem, path.parent.name.casefold()
    if path.suffix.lower() in _PROXY_ENDINGS:  # GoPro and DJI
        yield from (_key(folder, name) for name in (stem, f"GX{stem[2:]}", f"GH{stem[2:]}"))
    if folder_name == "sub":  # XAVC and XDCAM
        yield _key(folder.parent / "clip", re.sub(r"(?i)S\d\d$", "", stem))
    bare = re.sub(r"(?i)[_ -]proxy$", "", stem)
    if bare != stem:
        yield _key(folder, bare)
    if folder_name in ("proxy", "proxies"):  # NLEs, Blackmagic cameras and P2
        yield from (_key(home, bare) for home in (folder.parent, folder.parent / "video"))


def _chapter_before(path: Path, videos: Mapping[str, Path], sizes: Mapping[Path, int]) -> Path | None:
    stem, by_size = path.stem.upper(), False
    if gopro := re.fullmatch(r"(G[HXP])(\d\d)(\d{4})", stem):
        earlier = f"GOPR{gopro[3]}" if stem[:4] == "GP01" else f"{gopro[1]}{int(gopro[2]) - 1:02}{gopro[3]}"
    elif numbered := re.fullmatch(r"(DJI_\d{4}_|DJI_|)(\d{3,5})", stem):  # DJI and AVCHD
        earlier, by_size = f"{numbered[1]}{int(numbered[2]) - 1:0{len(numbered[2])}}", len(numbered[1]) < 5
    else:
        return None
    before = videos.get(_key(path.parent, earlier))
    if before is None or (by_size and not any(sizes[before] in near_limit for near_limit in _SPLIT_SIZES)):
        return None
    return before
