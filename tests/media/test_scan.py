import os
from pathlib import Path

from ave_desktop.media.cards import sort_out
from ave_desktop.media.fingerprint import fingerprint
from ave_desktop.media.scan import find_footage


def test_footage_is_found_once_among_clutter_links_and_loops(tmp_path):
    wanted = ["A/C0001.MP4", "b/C0001.mp4", "b/第二天 é.MoV", os.fsdecode(b"latin-\xe9.jpg")]
    for name in [*wanted, "A/._C0001.MP4", "notes.txt", ".Trashes/old.mp4", "$RECYCLE.BIN/old.mp4"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"x")
    (tmp_path / "A" / "loop").symlink_to(tmp_path)
    (tmp_path / "0 shortcut").symlink_to(tmp_path / "b")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    assert list(find_footage([tmp_path, tmp_path / "b" / ".." / "A"])) == [(tmp_path / name, 1) for name in wanted]


def test_what_cannot_be_looked_at_is_reported(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    assert [f.status for f in find_footage([tmp_path / "gone", tmp_path / "pipe.mp4"])] == ["offline", "unsupported"]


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
    names = [*proxies, *proxies.values(), *chapters, *alone, "PRIVATE/M4ROOT/THMBNL/C0002T01.JPG"]
    sources = sort_out({Path("/", name): 2_040_000_000 if "00000" in name else 1000 for name in names})

    def named(path):
        return path.as_posix()[1:]

    assert {named(source.path) for source in sources} == {*proxies, *chapters, *alone}
    assert {named(s.path): named(s.proxy) for s in sources if s.proxy} == proxies
    assert {named(s.path): named(s.follows) for s in sources if s.follows} == chapters


def test_a_fingerprint_follows_content_not_names(tmp_path):
    content = bytes(range(256)) * 20_000
    versions = [content, content, content[:-1] + b"x", b"x" + content[1:], content + b"\0"]
    for number, version in enumerate(versions):
        (tmp_path / str(number)).write_bytes(version)
    prints = [fingerprint(tmp_path / str(number)) for number in range(5)]
    assert prints[0] == prints[1] and len(set(prints)) == 4
