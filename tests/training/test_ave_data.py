"""AVE's files as they really are, and a cache that never gives stale values."""

import json
import os
from dataclasses import replace

import numpy as np
import pytest

from ave_desktop.core.vocabulary import ATTRIBUTES
from ave_models.training.benchmarks.data.ave import load_ave
from ave_models.training.benchmarks.data.ave_layout import lay_out
from ave_models.training.benchmarks.data.media import cache_frames, cache_spectrograms
from ave_models.training.benchmarks.data.sets import split_of
from ave_models.training.benchmarks.data.shots import VALUES
from ave_models.training.benchmarks.errors import BenchmarkError
from made import number_of, numbered, tone, write_video
from planted import shot, write_annotations

SIZE = (96, 40)


@pytest.fixture
def folder(tmp_path):
    """One scene, of four seconds of numbered frames, with a tone from the second to the third."""
    sound = np.concatenate([tone(2, 0), tone(1, 1000), tone(1, 0)])
    write_video(tmp_path / "data" / "dataset" / "scenes" / "-x_1.mp4", numbered(40), 10, tracks=[sound])
    return write_annotations(tmp_path / "data", {"-x_1": {"a": shot(0, 2), "b": shot(2, 3), "c": shot(3, 3.2)}})


def problems(data):
    return {heading.split(",")[0]: dict(names) for heading, names in data.check.problems.items()}


def test_the_labels_are_the_products():
    assert list(VALUES.items()) == [(name, attribute.values) for name, attribute in ATTRIBUTES.items()]


def test_the_irregularities_of_the_real_file(folder, run):
    shots = {
        "late": shot(3, 4, shot_type=["ＯＴＳ"], num_people=[7], shot_size=["other"], sound_source=["Off screen."]),
        "first": shot(0, 1, shot_type=["group"], num_people=["2"], shot_size=["wide", "medium"], camera_setup=[0]),
        "second": shot(1.04, 2, shot_type=["group-shot", "other"], num_people=[0], shot_angle=["dutch"], take=[1]),
        "again": shot(0, 1) | {"clip-type": ["logo"]},
        "backwards": shot(2, 1),
        "timeless": {"shot-size": ["wide"]},
        "beyond": shot(5, 6),
    }
    (folder / "broken.mp4").write_bytes(b"not a video")
    data = load_ave(write_annotations(folder, {"-x_1": shots, "gone": {}, "broken": {"a": shot(0, 1)}}), run)
    (scene,) = data.scenes
    assert [[s.accepted(name) for s in scene.shots] for name in ("shot-type", "num-people", "shot-size")] == [
        [("group-shot",), ("group-shot",), ("over-the-shoulder",)],
        [("2",), ("0",), ("5",)],
        [("wide", "medium"), (), ()],
    ]
    assert (scene.shots[2].accepted("sound-source"), [s.setup for s in scene.shots]) == (
        ("off-screen",),
        ["0", None, None],
    )
    assert list(scene.windows(2)) == [scene.shots[:2]]
    assert problems(data) == {
        "Labelled other": {"shot-size": 1, "shot-type": 1},
        "Unknown labels": {"shot-angle: dutch": 1},
        "Unknown keys": {"take": 1},
        "Clip types other than shot": {"logo": 1},
        "Shots without a start-time and a later end-time in seconds": {"-x_1/backwards": 1, "-x_1/timeless": 1},
        "Missing videos": {"gone": 1},
        "Videos that can't be read": {"broken.mp4": 1},
        "Videos that end before some of their shots": {"-x_1.mp4": 1},
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_reads_the_same(folder, run, encoding):
    clean, file = load_ave(folder, run), folder / "annotations.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()), indent=2), encoding=encoding, newline="\r\n")
    assert load_ave(folder, run).fingerprint == clean.fingerprint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": {},}', "line 1 column 9"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "should be of the form"),
        ('{"a": {"start-time": [1]}}', "should be of the form"),
        ('{"a": {}, "a": {"b": {}}}', "“a” twice"),
    ],
    ids=range(5),
)
def test_a_wrong_file_is_refused_with_its_cause(folder, run, text, message):
    (folder / "annotations.json").write_text(text)
    with pytest.raises(BenchmarkError, match=message):
        load_ave(folder, run)


def test_a_download_that_broke_off_is_found_by_the_check(tmp_path, run):
    video = write_video(tmp_path / "data" / "a.mkv", numbered(200), 10, options={"g": "10"})
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    data = load_ave(write_annotations(video.parent, {"a": {"early": shot(0, 1), "late": shot(18, 20)}}), run)
    assert [s.end for s in data.scenes[0].shots] == [1]


def test_scenes_split_70_10_20_by_the_seed():
    first, second = ([split_of(f"video{n}", seed) for n in range(5591)] for seed in (0, 1))
    shares = [first.count(split) / len(first) for split in ("train", "validation", "test")]
    assert shares == pytest.approx([0.7, 0.1, 0.2], abs=0.02)
    assert first != second


def numbers(run, folder, count):
    data = load_ave(folder, run)
    frames = cache_frames(run, data, count, SIZE)
    return [[number_of(frame) for frame in frames.of(each)] for each in data.scenes[0].shots]


def test_frames_are_spread_evenly_over_their_own_shot(folder, run):
    assert numbers(run, folder, 4) == [[2, 7, 12, 17], [21, 23, 26, 28], [30, 30, 31, 31]]
    assert numbers(run, folder, 1) == [[10], [25], [31]]


def test_the_rows_of_the_logo_are_cropped(folder, run):
    frame = np.zeros((360, 640, 3), np.uint8)
    frame[:22] = frame[-22:] = 255
    write_video(folder / "dataset" / "scenes" / "-x_1.mp4", [frame] * 4, 1)
    data = load_ave(folder, run)
    cropped = cache_frames(run, data, 1, (640, 260)).of(data.scenes[0].shots[0])
    assert cropped.shape == (1, 260, 640, 3) and cropped.max() < 30


def test_a_spectrogram_is_513_by_32_and_of_its_own_shot(folder, run):
    data = load_ave(folder, run)
    before, during, after = cache_spectrograms(run, data).read(data.scenes[0], "sound")
    assert during.shape == (513, 32)
    assert set(during[:, 1:-1].argmax(axis=0)) == {64}
    assert before.max() < 0.1 and not after[:, 9:].any()


def test_the_cache_is_used_until_a_video_or_a_time_changes(folder, run):
    def encode(first):
        return write_video(folder / "dataset" / "scenes" / "-x_1.mp4", numbered(40, first), 10).read_bytes()

    video = folder / "dataset" / "scenes" / "-x_1.mp4"
    versions = [encode(0), encode(100)]
    old, new = (content.ljust(max(map(len, versions)) + 8, b"\0") for content in versions)
    video.write_bytes(old)
    assert numbers(run, folder, 1)[0] == [10]
    told = []
    assert numbers(replace(run, tell=lambda doing, *_: told.append(doing)), folder, 1)[0] == [10]
    assert not any("Caching" in doing for doing in told)

    status = video.stat()
    video.write_bytes(new)
    os.utime(video, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert numbers(run, folder, 1)[0] == [110 if os.name == "posix" else 10]
    os.utime(video)
    assert numbers(run, write_annotations(folder, {"-x_1": {"a": shot(0, 1)}}), 1) == [[105]]
    assert sorted(path.name for path in folder.rglob("*.*")) == ["-x_1.mp4", "annotations.json"]


def test_footage_laid_out_as_ave_keeps_its_frames_and_labels(tmp_path, run):
    write_video(tmp_path / "footage" / "film.mp4", numbered(90), 25, options={"g": "25"}, tracks=[tone(3.6)])
    shots = [
        {"start": start, "setup": setup, "shot-motion": "pan"} for start, setup in ((0, "A"), (37, "B"), (38, None))
    ]
    (tmp_path / "footage" / "truth.json").write_text(json.dumps({"film.mp4": {"shots": shots, "scenes": [37]}}))
    (tmp_path / "pictures.csv").write_text("file,frame,shot-size,shot-type\nfootage/film.mp4,50,wide|medium,none\n")
    (tmp_path / "sound.csv").write_text("file,start,end,sound-source\nfootage/film.mp4,0,1,off-screen\n")
    lay_out(tmp_path / "footage", tmp_path / "ave", labels=tmp_path)
    data = load_ave(tmp_path / "ave", run)
    laid = [each for scene in data.scenes for each in scene.shots]
    frames = cache_frames(run, data, 1, SIZE)
    assert [len(scene.shots) for scene in data.scenes] == [1, 2]
    assert [number_of(frames.of(each)[0]) for each in laid[:2]] == [18, 37]
    assert [(each.setup, *sum(each.labels, ())) for each in laid] == [
        ("A", "pan", "off-screen"),
        ("B", "pan"),
        (None, "wide", "medium", "pan"),
    ]
    assert any("no figure on this data is a result" in note for note in data.check.notes)
