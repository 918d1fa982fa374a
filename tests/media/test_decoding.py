import random
from fractions import Fraction

import av
import numpy as np
import pytest

from ave_desktop.core.errors import DamagedError, UnsupportedError
from ave_desktop.media.outline import outline
from ave_desktop.media.pictures import Developer
from ave_desktop.media.probe import probe
from ave_desktop.media.reader import FrameReader
from ave_desktop.media.sound import SoundReader
from ave_desktop.media.survey import survey
from made import SIZE, number_of, numbered, played, take, tone, write_video

KINDS = {
    "b-frames.mp4": {"options": {"g": "24", "bf": "3"}},
    "open-gop.mp4": {"options": {"g": "20", "x264-params": "open-gop=1:scenecut=0"}},
    "late-start.mp4": {"stamps": list(range(31, 121))},
    "variable.mp4": {"stamps": [n if n < 40 else 3 * n - 80 for n in range(90)]},
    "avchd.mts": {"container": "mpegts", "options": {"g": "15", "flags": "+ildct+ilme"}},
    "xdcam.mxf": {"codec": "mpeg2video", "options": {"g": "12", "bf": "2"}},
    "program.mpg": {"codec": "mpeg2video", "options": {"g": "12", "bf": "2"}},
    "no-timestamps.avi": {"options": {"g": "24", "bf": "3"}},
    "milliseconds.mkv": {"rate": Fraction(30000, 1001), "options": {"g": "24"}},
    "prores.mov": {"codec": "prores_ks", "pixels": "yuv422p10le", "options": {"profile": "0"}},
    "hevc.mov": {"codec": "libx265", "options": {"x265-params": "log-level=none:keyint=20", "preset": "ultrafast"}},
}


def numbers_read(clip, wanted):
    with FrameReader(clip.path, clip.index) as reader:
        return [number_of(reader.picture(number, Developer(), SIZE)) for number in wanted]


@pytest.mark.parametrize("name", KINDS)
def test_any_frame_can_be_read_in_any_order(tmp_path, name):
    clip = played(write_video(tmp_path / name, numbered(90), **KINDS[name]))
    wanted = [89, 0, 1, 2, 2, 7, 8, 6, *random.Random(5).choices(range(90), k=40), 88, 89]
    assert (clip.frames, clip.status, clip.seconds(0)) == (90, "ready", 0)
    assert numbers_read(clip, wanted) == wanted
    assert clip.variable_rate == (name == "variable.mp4")
    assert clip.variable_rate or clip.rate == KINDS[name].get("rate", 25)
    if packets := survey(clip.path):
        assert packets.index.stamps[:-1].tolist() == clip.index.stamps[:-1].tolist()


def test_a_clock_that_starts_again_midway_still_gives_every_frame(tmp_path):
    parts = [write_video(tmp_path / f"{n}.ts", numbered(30, n)).read_bytes() for n in (0, 30)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    clip = played(tmp_path / "joined.ts")
    assert (clip.frames, clip.seconds(60)) == (60, Fraction(60, 25))
    assert numbers_read(clip, [45, 10, 59]) == [45, 10, 59]


def test_frames_that_an_edit_list_hides_are_not_counted(tmp_path):
    clip = played(write_video(tmp_path / "trimmed.mp4", numbered(60), stamps=list(range(-13, 47))))
    assert (clip.frames, clip.status, numbers_read(clip, [5, 0, 46])) == (47, "ready", [18, 13, 59])
    assert len(survey(clip.path).index) == 47


def test_a_file_that_is_cut_short_gives_its_first_frames(tmp_path):
    frames = take("coffee.png", 100, pan=3)
    path = write_video(tmp_path / "a.mp4", frames, options={"g": "10"}, container_options={"movflags": "faststart"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    clip = played(path)
    assert 30 < clip.frames < 70
    assert clip.status == "damaged" and "cut short" in clip.reason
    assert survey(path) is None


@pytest.mark.parametrize(
    ("name", "content", "error", "cause"),
    [
        ("empty.mov", b"", DamagedError, "empty"),
        ("noise.mp4", random.Random(0).randbytes(9000), DamagedError, "incomplete or corrupt"),
        ("A001.BRAW", b"raw", UnsupportedError, "Blackmagic RAW.*Resolve"),
        ("list.mp4", b"ffconcat version 1.0\nfile real.mp4\n", DamagedError, "incomplete or corrupt"),
    ],
)
def test_an_unreadable_file_has_a_reason(tmp_path, name, content, error, cause):
    write_video(tmp_path / "real.mp4", numbered(3))
    (tmp_path / name).write_bytes(content)
    with pytest.raises(error, match=cause):
        probe(tmp_path / name)


def test_timecode_and_recording_time_are_read(tmp_path):
    rate, stamp = Fraction(30000, 1001), {"creation_time": "2024-05-01T10:00:00Z"}
    clip = played(write_video(tmp_path / "a.mov", numbered(5), rate, timecode="00:00:59;28", metadata=stamp))
    assert (clip.timecode, str(clip.timecode_at(2)), clip.recorded) == ("00:00:59;28", "00:01:00;02", 1714557600)


@pytest.mark.parametrize(
    ("name", "audio", "first"),
    [("a.mov", "pcm_s16le", 0), ("a.mp4", "aac", 30), ("a.ts", "ac3", 0), ("a.flv", "aac", 0)],
)
def test_sound_is_in_step_with_the_picture_and_a_silent_first_track_hides_nothing(tmp_path, name, audio, first):
    beep = np.concatenate([tone(2) * 0, tone(0.5), tone(1.5) * 0])
    stamps = list(range(first, first + 100))
    clip = played(write_video(tmp_path / name, numbered(100), tracks=[beep * 0, beep], audio=audio, stamps=stamps))
    with SoundReader(clip, 16000) as sound:
        for start in (Fraction(3, 2), Fraction(0), Fraction(19, 10)):
            loud = np.flatnonzero(np.abs(sound.read(start, 48000)) > 0.1) / 16000 + float(start)
            assert (loud[0], loud[-1]) == (pytest.approx(2, abs=0.012), pytest.approx(2.5, abs=0.012))
        assert not sound.read(Fraction(9), 100).any()
    assert clip.audio_channels == (1, 1)


def test_cover_art_is_not_the_picture(tmp_path):
    source = write_video(tmp_path / "source.mp4", numbered(10))
    with av.open(source) as plain, av.open(tmp_path / "cover.mp4", "w") as out:
        art = out.add_stream("mjpeg", width=800, height=800, pix_fmt="yuvj420p")
        art.disposition = av.stream.Disposition.attached_pic.value
        video = out.add_stream_from_template(plain.streams.video[0])
        out.mux([*art.encode(av.VideoFrame(800, 800, "yuvj420p")), *art.encode()])
        for packet in filter(lambda packet: packet.size, plain.demux()):
            packet.stream = video
            out.mux(packet)
    clip = played(tmp_path / "cover.mp4")
    assert (clip.width, clip.frames) == (320, 10)


def test_two_frames_with_one_timestamp_shift_nothing_after_them(tmp_path):
    source = write_video(tmp_path / "source.mkv", numbered(60), options={"g": "20", "bf": "0"})
    with av.open(source) as plain, av.open(tmp_path / "phone.mkv", "w") as out:
        video = out.add_stream_from_template(plain.streams.video[0])
        for number, packet in enumerate(filter(lambda packet: packet.size, plain.demux())):
            packet.stream, packet.pts, packet.dts = video, *[(number - (number == 31)) * 40] * 2
            out.mux(packet)
    clip = played(tmp_path / "phone.mkv")
    assert (clip.frames, clip.seconds(50), len(clip.index.keys) > 0) == (60, 2, True)
    assert numbers_read(clip, [55, 31, 30, 32, 5]) == [55, 31, 30, 32, 5]


@pytest.mark.parametrize("seconds", [(0, 5, 11, 15, 22, 27), (0, 0.5, 1.8, 2.2, 3.5, 4), (0, 5, 10, 15, 20, 25)])
def test_sparse_frames_keep_their_times_and_timecode_follows_the_clock(tmp_path, seconds):
    clip = played(
        write_video(tmp_path / "a.mp4", numbered(6), 30, stamps=[round(30 * s) for s in seconds], options={"bf": "0"})
    )
    assert [float(clip.seconds(frame)) for frame in range(6)] == pytest.approx(seconds)
    assert str(clip.timecode_at(5)) == f"00:00:{seconds[5]:02}:00"


@pytest.mark.parametrize(("frames", "sound", "seconds"), [(25, 1.2, 1), (25, 4, 4), (1, 4, 4)])
def test_the_last_frame_stays_until_the_sound_has_ended(tmp_path, frames, sound, seconds):
    clip = played(write_video(tmp_path / "a.mov", numbered(frames), tracks=[tone(sound)], audio="pcm_s16le"))
    assert (clip.frames, clip.still, clip.variable_rate) == (frames, False, seconds > 1)
    assert clip.seconds(frames) == pytest.approx(seconds, abs=0.01)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_file_with_too_many_frames_is_refused_without_being_read_through(tmp_path, monkeypatch, name):
    path, packets = write_video(tmp_path / name, numbered(400, size=(48, 32))), []
    monkeypatch.setattr("ave_desktop.media.formats.MAX_FRAMES", 300)
    monkeypatch.setattr("ave_desktop.media.survey._LENGTH_CHECKED_EVERY", 100)
    with pytest.raises(UnsupportedError, match="300 frames"):
        outline(path, lambda: packets.append(1))
    assert len(packets) <= 100
