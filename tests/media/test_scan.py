import os
from pathlib import Path

import pytest
from PIL import Image

from ave_desktop.media.cards import is_thumbnail, sort_out
from ave_desktop.media.fingerprint import sample_hash
from ave_desktop.media.scan import scan
from made import take


def test_footage_is_found_once_among_clutter_links_and_loops(tmp_path):
    wanted = ["A/C0001.MP4", "b/C0001.mp4", "b/第二天 é.MoV", os.fsdecode(b"latin-\xe9.jpg")]
    for name in [*wanted, "A/._C0001.MP4", "notes.txt", ".Trashes/old.mp4", "$RECYCLE.BIN/old.mp4"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"x")
    (tmp_path / "A" / "loop").symlink_to(tmp_path)
    (tmp_path / "0 shortcut").symlink_to(tmp_path / "b")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    found = scan([tmp_path, tmp_path / "b" / ".." / "A"])
    assert [(source.path, size) for source, size in found.sources.items()] == [(tmp_path / name, 1) for name in wanted]
    assert [path.name for path, _ in found.passed_over] == ["notes.txt", "self"] and not found.failures


def test_what_cannot_be_looked_at_is_reported(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    assert [f.status for f in scan([tmp_path / "gone", tmp_path / "pipe.mp4"]).failures] == ["offline", "unsupported"]


def test_proxies_thumbnails_and_chapters_are_told_from_originals():
    proxies = {
        "DCIM/100GOPRO/GX010007.MP4": "DCIM/100GOPRO/GL010007.LRV",
        "DCIM/100MEDIA/DJI_0001.MP4": "DCIM/100MEDIA/DJI_0001.LRF",
        "PRIVATE/M4ROOT/CLIP/C0002.MP4": "PRIVATE/M4ROOT/SUB/C0002S03.MP4",
        "XDROOT/Clip/A001.MXF": "XDROOT/Sub/A001S02.MP4",
        "day 1/take.mov": "day 1/Proxies/take_Proxy.mp4",
    }
    chapters = {
        "DCIM/100GOPRO/GX020007.MP4": "DCIM/100GOPRO/GX010007.MP4",
        "BDMV/STREAM/00001.MTS": "BDMV/STREAM/00000.MTS",
    }
    alone = ["BDMV/STREAM/00000.MTS", "BDMV/STREAM/00002.MTS", "DCIM/100MEDIA/DJI_0002.MP4", "GL010009.LRV"]
    names = [*proxies, *proxies.values(), *chapters, *alone]
    sources = sort_out({Path("/", name): 2_040_000_000 if "00000" in name else 1000 for name in names})

    def named(path):
        return path.as_posix()[1:]

    assert {named(source.path) for source in sources if not source.original} == {*proxies, *chapters, *alone}
    assert {named(s.path): named(s.proxy) for s in sources if s.proxy} == proxies
    assert {named(s.original): named(s.path) for s in sources if s.original} == proxies
    assert is_thumbnail(Path("/PRIVATE/M4ROOT/THMBNL/C0002T01.JPG")) and not is_thumbnail(Path("/DCIM/C0002T01.JPG"))
    assert {named(s.path): named(s.follows) for s in sources if s.follows} == chapters


def test_a_fingerprint_follows_content_not_names(tmp_path):
    content = bytes(range(256)) * 20_000
    versions = [content, content, content[:-1] + b"x", b"x" + content[1:], content + b"\0"]
    for number, version in enumerate(versions):
        (tmp_path / str(number)).write_bytes(version)
    prints = [sample_hash(tmp_path / str(number)) for number in range(5)]
    assert prints[0] == prints[1] and len(set(prints)) == 4


def write_pictures(folder, pattern, numbers, frames):
    for number, frame in zip(numbers, frames, strict=True):
        Image.fromarray(frame).save(folder / (pattern % number))


def names(*roots, known=()):
    return sorted(source.path.name for source in scan(roots, known).sources)


@pytest.mark.parametrize(
    ("pattern", "numbers", "expected"),
    [
        ("sh010.%04d.png", range(995, 1010), ["sh010.[0995-1009].png"]),
        ("100%% %d.jpg", range(1, 16), ["100% [1-15].jpg"]),
        ("%03d.tif", [*range(12), *range(13, 25)], ["[000-011].tif", "[013-024].tif"]),
        ("IMG_%04d.JPG", range(1, 16), None),
        ("Slide%d.png", range(1, 16), None),
        ("title_v%03d.png", range(1, 16), None),
        ("card%d.png", range(1, 6), None),
    ],
)
def test_numbered_frames_are_one_clip_and_photographs_and_slides_are_not(tmp_path, pattern, numbers, expected):
    write_pictures(tmp_path, pattern, numbers, take("coffee.png", len(numbers), pan=1, size=(96, 54)))
    assert names(tmp_path) == (expected or sorted(pattern % number for number in numbers))


def test_pictures_that_differ_are_named_or_are_known_as_stills_stay_stills(tmp_path):
    sources = ["coffee.png", "chelsea.png", "rocket.jpg"]
    write_pictures(tmp_path, "a%03d.png", range(12), [take(name, 1)[0] for name in sources] * 4)
    assert len(names(tmp_path)) == 12
    write_pictures(tmp_path, "a%03d.png", range(12), take("coffee.png", 12))
    files = list(tmp_path.iterdir())
    assert (len(names(tmp_path)), len(names(*files)), len(names(tmp_path, known=files))) == (1, 12, 12)
