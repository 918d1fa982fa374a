"""Which file is which clip. Analysis runs in this process and without the picture model, so that imports are quick."""

import os
import shutil
import struct
from concurrent.futures import Future
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from ave_desktop.core.analysis import AnalysedClip
from ave_desktop.core.errors import AveError
from ave_desktop.core.files import Change, Stamp
from ave_desktop.services import importing, recognising
from ave_desktop.services.analysis import watch
from ave_desktop.services.analysis.examine import Examination
from ave_desktop.services.analysis.studio import Underway
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.importing import import_footage
from ave_desktop.services.viewing.frames import FrameSource
from made import number_of, numbered, take, tone, write_video
from steps import Alone

SMALL = (96, 54)
XMP = struct.pack(">I4s", 40, b"uuid") + bytes(32)


class InThisProcess:
    room, waiting_for = 4, None

    def __init__(self, _device):
        pass

    def submit(self, job, _files_left):
        shots, analysed = [], Future()
        examination = Examination(job, Alone(), lambda piece: shots.append(piece.shot))
        try:
            analysed.set_result(AnalysedClip(examination.run(), shots, analysis_version(), None, examination.essence))
        except Exception as error:
            analysed.set_exception(error)
        return Underway(job, analysed)

    def close(self):
        pass


@pytest.fixture(autouse=True)
def _quick_imports(monkeypatch):
    monkeypatch.setattr(importing, "Studio", InThisProcess)
    monkeypatch.setattr("ave_desktop.media.fingerprint.PIECE_BYTES", 16)  # So that small files aren't sampled whole.


def video(path, source="coffee.png", count=8, **how):
    return write_video(path, take(source, count, size=SMALL, pan=1), **how)


def uncompressed(path, *, dot=False, click=False):
    """Of one size, and alike but for one pixel or one sample."""
    frames, sound = take("coffee.png", 8, size=SMALL), tone(0.32)
    frames[3][7, 7] ^= np.uint8(255 * dot)
    sound[5000] += 0.5 * click
    return write_video(path, frames, codec="rawvideo", pixels="rgb24", tracks=[sound], audio="pcm_s16le")


def remux(path, **tags):
    with av.open(path) as source, av.open(path.with_stem("new"), "w", options={"movflags": "faststart"}) as out:
        out.metadata.update(tags)
        streams = [out.add_stream_from_template(stream) for stream in source.streams.video]
        for packet in filter(lambda packet: packet.size, source.demux(video=0)):
            packet.stream = streams[0]
            out.mux(packet)
    path.with_stem("new").replace(path)


def statuses(ave):
    return sorted((row["id"], os.path.basename(row["path"]), row["status"]) for row in ave("clips"))  # noqa: PTH119


@pytest.mark.parametrize("tags", [{}, {"creation_time": "2015-01-01T00:00:00Z"}])
def test_cards_that_mount_in_one_place_keep_their_clips_and_each_comes_back(tmp_path, ave, tags):
    for card, source in (("A", "coffee.png"), ("B", "rocket.jpg")):
        video(tmp_path / card / "C0001.mov", source, metadata=tags)
    for card, online in (("A", [1]), ("B", [2]), ("A", [1]), ("B", [2])):
        (tmp_path / card).rename(tmp_path / "CARD")
        if len(ave("clips")) < 2:
            ave("import", tmp_path / "CARD")
        assert [id_ for id_, _, status in statuses(ave) if status == "ready"] == online
        (tmp_path / "CARD").rename(tmp_path / card)
    assert len(ave("clips")) == 2


@pytest.mark.parametrize("difference", ["dot", "click"])
@pytest.mark.parametrize("first_is", ["imported together", "present", "unplugged"])
def test_files_that_differ_anywhere_are_two_clips(tmp_path, ave, difference, first_is):
    first, second = uncompressed(tmp_path / "A/take.mov"), uncompressed(tmp_path / "B/take.mov", **{difference: True})
    shutil.copystat(first, second)
    assert recognising.sample_hash(first) == recognising.sample_hash(second)
    if first_is != "imported together":
        ave("import", first)
    if first_is == "unplugged":
        first.unlink()
    ave("import", *(path for path in (first, second) if path.exists()))
    assert len(ave("clips")) == 2


@pytest.mark.parametrize("keeps_date", [False, True])
def test_a_replaced_file_is_neither_shown_nor_exported(library, tmp_path, ave, keeps_date):
    path, other = uncompressed(tmp_path / "a.mov"), uncompressed(tmp_path / "b.mov", dot=True)
    ave("import", path)
    ave("timeline", "add", "Cut", 1)
    (before,) = Catalogue().refreshed(library).clips.values()
    if keeps_date:
        shutil.copystat(path, other)
    shutil.copy2(other, path)
    if not keeps_date:
        with FrameSource() as frames, pytest.raises(AveError, match="changed"):
            frames.picture(before, 0, SMALL)
    for target in ("mp4", "premiere"):
        assert "another file" in ave("export", "Cut", "--to", target, "-o", tmp_path / "out", status=1)
    assert statuses(ave) == [(1, "a.mov", "offline")]
    assert ave("import", path)["analysed"] == 1


def add_text(path):
    with Image.open(path) as image:
        (text := PngImagePlugin.PngInfo()).add_text("Author", "Zoë")
        image.save(path, pnginfo=text, compress_level=1)


def add_comment(path):
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xfe\x00\x06note" + data[2:])


@pytest.mark.parametrize(
    ("name", "rewrite"),
    [
        ("a.mp4", lambda path: path.write_bytes(path.read_bytes() + XMP)),
        ("a.mp4", lambda path: remux(path, comment="Circled")),
        ("a.mp4", os.utime),
        ("a.png", add_text),
        ("a.jpg", add_comment),
    ],
)
@pytest.mark.parametrize("then", ["export", "import", "rename"])
def test_rewritten_metadata_keeps_the_editors_work(tmp_path, ave, name, rewrite, then):
    path = tmp_path / name
    video(path) if name == "a.mp4" else Image.fromarray(take("coffee.png", 1)[0]).save(path)
    ave("import", path)
    ave("mark", 1, "--rating", 5)
    ave("timeline", "add", "Cut", 1)
    rewrite(path)
    if then != "export":
        path = path.rename(path.with_stem("b")) if then == "rename" else path
        assert ave("import", path)["analysed"] == 0
    ave("export", "Cut", "--to", "edl", "-o", tmp_path / "cut.edl")
    assert [(shot["path"], shot["status"], shot["rating"]) for shot in ave("shots")] == [(str(path), "ready", 5)]


def test_a_new_timecode_is_taken_over_but_a_restamped_copy_is_another_clip(tmp_path, ave, monkeypatch):
    monkeypatch.setattr("ave_desktop.media.fingerprint.PIECE_BYTES", 1024)
    path = video(tmp_path / "a.mov")
    ave("import", path)
    ave("mark", 1, "--note", "keeper")
    remux(copy := shutil.copy(path, tmp_path / "b.mov"), timecode="11:00:00:00")
    remux(path, timecode="10:00:00:00")
    ave("import", path, copy)
    assert [(shot["timecode"], shot["note"]) for shot in ave("shots")] == [
        ("10:00:00:00", "keeper"),
        ("11:00:00:00", ""),
    ]


def test_a_moved_folder_is_relinked_without_being_read(tmp_path, ave, monkeypatch):
    ave("import", video(tmp_path / "day 1/a.mp4").parent)
    monkeypatch.setattr(recognising, "outline", None)
    assert ave("import", (tmp_path / "day 1").rename(tmp_path / "moved"))["relinked"] == 1


@pytest.mark.parametrize(
    ("now", "change"),
    [
        (Stamp(9, 10**18 + 7, 5), Change.NONE),
        (Stamp(9, 10**18 + 7, 6), Change.TOUCHED),
        (Stamp(9, 10**18 + 7 + 3600 * 10**9, 5), Change.TOUCHED),
        (Stamp(9, 10**18 + 2 * 10**9, 6), Change.TOUCHED),
        (Stamp(9, 10**18 + 8, 6), Change.WRITTEN),
        (Stamp(8, 10**18 + 7, 5), Change.WRITTEN),
    ],
)
def test_daylight_saving_and_coarse_clocks_take_no_clip_offline(now, change):
    assert Stamp(9, 10**18 + 7, 5).change_to(now) is change


def test_a_clip_from_before_format_3_gets_its_hash_and_any_facts_that_were_missed(library, tmp_path, ave):
    ave("import", video(tmp_path / "in/a.mkv", timecode="01:00:00:00"), video(tmp_path / "in/b.mp4", "rocket.jpg"))
    with library.writing() as connection:
        connection.exec_driver_sql("UPDATE clips SET fingerprint = substr(fingerprint, 1, 32), timecode = NULL")
        connection.exec_driver_sql("UPDATE files SET changed = NULL")
    summary = ave("import", tmp_path / "in")
    assert (summary["analysed"], summary["unchanged"]) == (1, 1)
    assert [row["timecode"] for row in ave("clips")] == ["01:00:00:00", None]
    assert all(known.fingerprint.essence for known in library.clips.known().values())


def test_a_copy_that_was_cut_short_gives_way_to_the_whole_file(tmp_path, ave):
    how = {"metadata": {"creation_time": "2026-03-02T14:23:10Z"}, "container_options": {"movflags": "faststart"}}
    whole = (path := video(tmp_path / "a.mp4", count=40, options={"g": "2"}, **how)).read_bytes()
    path.write_bytes(whole[: len(whole) // 2])
    ave("import", path, status=1)
    path.write_bytes(whole)
    ave("import", path)
    assert statuses(ave) == [(2, "a.mp4", "ready")]


def test_every_file_is_a_clip_or_is_mentioned(tmp_path, ave):
    folder = tmp_path / "in"
    for name, source, count in (("good", "coffee.png", 8), ("short", "chelsea.png", 7), ("stray", "rocket.jpg", 8)):
        video(folder / f"{name}.mp4", "astronaut.png" if name == "stray" else source)
        write_video(folder / f"Proxies/{name}.mp4", take(source, count, size=(64, 36), pan=1))
    (folder / "notes.txt").write_text("call sheet")
    for _ in range(2):
        passed = {os.path.relpath(row["path"], folder): row["reason"] for row in ave("import", folder)["passed_over"]}
        assert passed.keys() == {"notes.txt", "Proxies/good.mp4", "Proxies/short.mp4"}
        assert "not used" in passed["Proxies/short.mp4"] and "not used" not in passed["Proxies/good.mp4"]
    proxies = {os.path.relpath(row["path"], folder): bool(row["proxy"]) for row in ave("clips")}
    assert proxies == {"good.mp4": True, "short.mp4": False, "stray.mp4": False, "Proxies/stray.mp4": False}
    assert "1 as not video or pictures (.txt)" in ave("import", folder, as_json=False)


def test_a_bug_of_ours_is_not_the_files_and_the_next_import_tries_again(library, tmp_path, monkeypatch):
    path = video(tmp_path / "a.mp4")
    with monkeypatch.context() as broken:
        broken.setattr(watch, "outline", lambda: None)
        (failure,) = import_footage(library, [path]).failures
    assert failure.status == "failed" and "no fault of your files (TypeError" in failure.reason
    assert library.clips.unreadable() == [] and import_footage(library, [path]).analysed == 1


def test_numbered_frames_are_shown_exported_and_noticed_when_one_changes(library, tmp_path, ave):
    frames = numbered(24)
    write_video(
        tmp_path / "50 é/plate.%04d.dpx",
        frames,
        codec="dpx",
        pixels="rgb24",
        container_options={"start_number": "1001"},
    )
    folder = (tmp_path / "50 é").rename(tmp_path / "50% é")
    ave("import", folder)
    (clip,) = Catalogue().refreshed(library).clips.values()
    assert (clip.name, clip.frames, clip.rate, clip.timecode) == (
        "plate.[1001-1024].dpx",
        24,
        Fraction(24),
        "00:00:41:17",
    )
    with FrameSource() as source:
        assert [number_of(source.picture(clip, frame, (320, 180))) for frame in (20, 3, 23, 0)] == [20, 3, 23, 0]
    ave("timeline", "add", "Cut", *(shot["id"] for shot in ave("shots")))
    for target, name in (("premiere", "p.xml"), ("resolve", "r.xml"), ("otio", "o.otio")):
        ave("export", "Cut", "--to", target, "-o", tmp_path / name)
        assert ave("timeline", "import", tmp_path / name)["frames"] == 24
    assert ave("import", clip.path, "--reanalyze")["analysed"] == 1
    shutil.copyfile(folder / "plate.1002.dpx", folder / "plate.1005.dpx")
    assert ave("clips")[0]["status"] == "offline"


def lut_of(library):
    return [clip.lut for clip in Catalogue().refreshed(library).clips.values()]


def test_a_lut_follows_its_folder_and_moves_with_it(library, tmp_path, ave):
    video(tmp_path / "day1/cam/a.mp4")
    (tmp_path / "day1/look.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    ave("lut", tmp_path / "day1/look.cube", "--folder", tmp_path / "day1")
    ave("import", tmp_path / "day1")
    moved = (tmp_path / "day1").rename(tmp_path / "moved")
    assert ave("import", moved)["analysed"] == 0
    video(moved / "b.mp4", "rocket.jpg")
    ave("import", moved)
    assert lut_of(library) == [moved / "look.cube"] * 2


def test_a_clip_that_leaves_its_folder_takes_its_lut_and_gives_it_to_no_other(library, tmp_path, ave):
    log, cube = video(tmp_path / "log/a.mp4"), tmp_path / "look.cube"
    cube.write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    ave("lut", cube, "--folder", log.parent)
    ave("import", log, video(tmp_path / "all/b.mp4", "rocket.jpg"))
    log.rename(tmp_path / "all/a.mp4")
    assert ave("import", tmp_path / "all")["analysed"] == 0 and lut_of(library) == [cube, None]


def test_a_lut_that_is_edited_takes_effect(library, tmp_path, ave):
    path, cube = video(tmp_path / "in/a.mp4"), tmp_path / "look.cube"
    cube.write_text("LUT_1D_SIZE 2\n0 0 0\n0.1 0.1 0.1\n")
    ave("lut", cube, "--folder", path.parent)
    ave("import", path)
    (clip,) = Catalogue().refreshed(library).clips.values()
    library.embeddings.store(library.embeddings.waiting(9), np.ones((1, 768)))
    with FrameSource() as frames:
        assert frames.picture(clip, 0, SMALL).max() < 30 and not library.embeddings.count_waiting()
        cube.write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        assert frames.picture(clip, 0, SMALL).max() > 200
    assert ave("import", path)["analysed"] == library.embeddings.count_waiting() == 1
    assert ave("import", path)["unchanged"] == 1


def test_a_clip_whose_drive_is_unplugged_is_exported_though_another_card_is_where_its_own_was(tmp_path, ave):
    ave("import", card := video(tmp_path / "CARD/C0001.mov"))
    (tmp_path / "drive").mkdir()
    ave("import", copy := card.rename(tmp_path / "drive/C0001.mov"))
    ave("timeline", "add", "Cut", 1)
    copy.unlink()
    video(card, "rocket.jpg")
    assert "Offline" in ave("export", "Cut", "--to", "otio", "-o", tmp_path / "cut.otio")["notes"][0]
    assert str(copy) in (tmp_path / "cut.otio").read_text()


def test_many_empty_files_are_each_listed_and_tried_once(library, tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    for number in range(20):
        (tmp_path / f"in/{number}.mov").touch()
    opened, usual = [], watch.outline
    monkeypatch.setattr(watch, "outline", lambda path, alive: opened.append(path) or usual(path, alive))
    assert len(import_footage(library, [tmp_path / "in"]).failures) == len(library.clips.unreadable()) == 20
    assert len(opened) == 1
