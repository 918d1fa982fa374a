import struct
from fractions import Fraction

import pytest

from ave_desktop.media.outline import outline
from made import numbered, write_video

NTSC = Fraction(30000, 1001)


def read(path):
    facts, packets, _ = outline(path)
    return facts.clip(packets.index)


def with_track(path, rate, sample, description=b"", kind=b"tmcd"):
    """A QuickTime file whose last track has that kind, that start of its description and that first sample."""
    data = bytearray(write_video(path, numbered(6), rate, timecode="01:00:00:00").read_bytes())
    place = data.index(b"tmcd", data.rindex(b"stsd"))
    data[place : place + 4], data[place + 16 : place + 16 + len(description)] = kind, description
    struct.pack_into(">I", data, data.rindex(b"stco") + 12, len(data) + 8)
    struct.pack_into(">I", data, data.rindex(b"stsz") + 8, len(sample))
    path.write_bytes(data + struct.pack(">I4s", 8 + len(sample), b"free") + sample)
    return path


@pytest.mark.parametrize(
    ("rate", "flags", "scale", "duration", "per_second", "first", "expected"),
    [
        (50, 0, 25000, 1000, 25, 900020, "10:00:00:40"),
        (50, 0, 50000, 1000, 25, 900020, "10:00:00:40"),
        (2 * NTSC, 1, 30000, 1001, 30, 1078940, "10:00:00;40"),
        (25, 0, 50, 1, 50, 1800040, "10:00:00:20"),
        (120, 2, 24, 1, 24, 864012, "10:00:00:60"),
        (Fraction(24000, 1001), 1, 24000, 1001, 24, 864005, "10:00:00:05"),
        (NTSC, 0, 30000, 1001, 29, 1080004, "10:00:00:04"),
        (25, 4, 25, 1, 25, -50, "23:59:58:00"),
        (25, 14, 25, 1, 0, 900003, "10:00:00:03"),
    ],
)
def test_a_timecode_track_counts_at_its_own_rate_whatever_its_flags(
    tmp_path, rate, flags, scale, duration, per_second, first, expected
):
    description = struct.pack(">IIIB", flags, scale, duration, per_second)
    clip = read(with_track(tmp_path / "a.mov", rate, struct.pack(">i", first), description))
    assert (clip.timecode, clip.timecode_in_rtmd) == (expected, False)


@pytest.mark.parametrize(
    ("rate", "drop", "expected"), [(NTSC, 1, "07:01:00;02"), (NTSC, 0, "07:01:00:02"), (25, 1, "07:01:00:02")]
)
def test_sonys_metadata_track_says_whether_it_drops_frames(tmp_path, rate, drop, expected):
    clip = read(with_track(tmp_path / "a.mp4", rate, bytes([*bytes(13), 7, 1, 0, drop, 2, *bytes(10)]), kind=b"rtmd"))
    assert (clip.timecode, clip.timecode_in_rtmd) == (expected, True)


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.m2t", {"codec": "mpeg2video", "container": "mpegts", "options": {"gop_timecode": "01:02:03:04"}}),
        ("a.mkv", {"timecode": "01:02:03:04"}),
        ("b.mkv", {"metadata": {"timecode": "01:02:03:04"}}),
        ("a.mxf", {"codec": "mpeg2video", "metadata": {"timecode": "01:02:03:04"}}),
    ],
)
def test_timecode_is_found_in_streams_and_tags(tmp_path, name, how):
    assert read(write_video(tmp_path / name, numbered(6), **how)).timecode == "01:02:03:04"


def test_an_encoders_zero_is_no_timecode(tmp_path):
    assert read(write_video(tmp_path / "a.mpg", numbered(6), codec="mpeg2video")).timecode is None


def test_an_mxf_track_at_half_the_rate_is_scaled(tmp_path):
    path = write_video(tmp_path / "a.mxf", numbered(6), 50, codec="mpeg2video", metadata={"timecode": "00:00:02:20"})
    path.write_bytes(path.read_bytes().replace(b"\x15\x02\x00\x02\x00\x32", b"\x15\x02\x00\x02\x00\x19"))
    assert read(path).timecode == "00:00:04:40"  # Frame 120, counted at 25.


def test_dv_keeps_its_timecode_in_each_frame(tmp_path):
    frames = numbered(3, size=(720, 576))
    tape = write_video(tmp_path / "a.dv", frames, codec="dvvideo", metadata={"timecode": "01:02:03:04"}).read_bytes()
    data = write_video(tmp_path / "a.avi", frames, codec="dvvideo").read_bytes()
    start = data.index(b"00dc", data.index(b"movi")) + 8
    (tmp_path / "a.avi").write_bytes(data[:start] + tape[:480] + data[start + 480 :])
    assert read(tmp_path / "a.avi").timecode == "01:02:03:04"


def test_avchd_keeps_its_timecode_in_a_message_of_the_picture(tmp_path):
    path = write_video(tmp_path / "00000.MTS", numbered(6), 50, container="mpegts")
    path.write_bytes(path.read_bytes().replace(b"x264 - core 1", b"MDPM\x01\x13\x12\x03\x02\x01   ", 1))
    assert read(path).timecode == "01:02:03:24"
