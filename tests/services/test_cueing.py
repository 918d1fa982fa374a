import shutil

import numpy as np
import opentimelineio as otio
import pytest

from ave_desktop.core.errors import AveError
from ave_desktop.core.files import FileState
from ave_desktop.services.catalogue.naming import named_clip
from ave_desktop.services.correcting.recutting import merge_shots, split_shot
from ave_models.grouping.cues import pick_cues, usual_count, usual_spacing
from made import clip, stock


@pytest.mark.parametrize(
    ("count", "spacing", "expected"),
    [(1, 0, [5]), (1, 10, [45]), (3, 10, [20, 45, 80]), (9, 5, [5, 20, 45, 50, 80]), (3, 21, [45]), (0, 0, [])],
)
def test_the_strongest_boundaries_are_picked_away_from_each_other_and_from_the_ends(count, spacing, expected):
    times, strengths = np.array([5, 20, 45, 50, 80, 97.0]), np.array([0.9, 0.3, 0.8, 0.7, 0.4, 0.6])
    assert times[pick_cues(times, strengths, 100, count, spacing)].tolist() == expected


def test_the_usual_spacing_leaves_room_for_the_usual_count():
    rng, times = np.random.default_rng(0), np.arange(0, 7200.0, 20)
    assert (usual_count(60), count := usual_count(7200)) == (1, 11)
    for _ in range(20):
        assert len(pick_cues(times, rng.random(len(times)), 7200, count, usual_spacing(7200, count))) == count


@pytest.fixture
def scenes(analysed, ave):
    """The shots of edit.mp4, each made a scene of its own."""
    shots = [row["id"] for row in ave("shots", "clip:edit")]
    for shot in shots:
        ave("scene", "move", shot)
    return shots


def test_a_cue_avoids_cuts_that_a_setup_returns_across_and_follows_the_editors_scenes(scenes, footage, ave):
    (cue,) = ave("cues", footage / "edit.mp4")
    assert (cue["frame"], cue["seconds"], cue["timecode"], cue["shot"]) == (120, 4.8, "10:00:04:20", scenes[3])
    assert [cue["frame"] for cue in ave("cues", "EDIT.mp4", "--count", 5)] == [40, 80, 120]
    assert "10:00:03:05" in ave("cues", "edit.mp4", "--spacing", "0:02", as_json=False)
    ave("scene", "move", *scenes[2:])
    assert [cue["frame"] for cue in ave("cues", "edit.mp4", "--count", 5)] == [40, 80]
    assert ave("cues", "cat.png") == []


def test_marking_replaces_earlier_cues_keeps_other_keywords_and_reaches_an_export(scenes, ave, tmp_path):
    ave("mark", scenes[1], "--keyword", "ad CUE, coffee")
    ave("cues", "edit.mp4", "--mark")
    assert [row["keywords"] for row in ave("shots", "clip:edit")] == [[], ["coffee"], [], ["Ad cue"]]
    ave("timeline", "add", "film", *scenes)
    ave("export", "film", "--to", "otio", "-o", tmp_path / "film.otio")
    clips = otio.adapters.read_from_file(str(tmp_path / "film.otio")).video_tracks()[0]
    markers = [marker for each in clips for marker in each.markers if "Ad cue" in marker.name]
    assert [marker.marked_range.start_time.to_timecode() for marker in markers] == ["10:00:04:20"]
    ave("cues", "edit.mp4", "--count", 0, "--mark")
    assert ave("shots", 'keyword:"ad cue"') == []


def test_a_cue_stays_with_its_cut_when_shots_are_split_and_merged(analysed, scenes, ave):
    ave("cues", "edit.mp4", "--count", 5, "--mark")
    split_shot(analysed, scenes[3], 140)
    merge_shots(analysed, scenes[0], scenes[1])
    assert [row["start_frame"] for row in ave("shots", 'keyword:"ad cue"')] == [80, 120]


def test_a_clip_that_cannot_be_cued_is_told_why(library, tmp_path, ave):
    for card in "AB":
        stock(library, clip(tmp_path / card / "C0001.mov"), cuts=[100])
    assert "2 clips are called" in ave("cues", "C0001.mov", status=1)
    assert "not finished" in ave("cues", tmp_path / "A" / "C0001.mov", status=1)
    assert "no clip" in ave("cues", "film.mp4", status=1)
    assert "not a time" in ave("cues", "1", "--spacing", "1,5", status=2)


def test_a_clip_is_named_as_in_a_sheet_but_another_folder_means_another_file(library, tmp_path):
    a, b, called_1 = (stock(library, clip(tmp_path / name))[0].clip for name in ("A/C01.mov", "B/C01.mov", "1.mov"))
    library.clips.link(b.id, FileState.of(shutil.copy(b.path, tmp_path / "Backup.mov")))
    meant = {"a\\c01": a, "1": a, "B/C01.mov": b, str(tmp_path / "Backup.mov"): b, "1.mov": called_1}
    assert {typed: named_clip(library, typed) for typed in meant} == meant
    with pytest.raises(AveError, match="no clip"):
        named_clip(library, str(tmp_path / "other" / "1.mov"))


def test_a_clip_is_named_whichever_way_its_accents_are_composed(library, tmp_path, ave):
    stock(library, clip(tmp_path / "Cafe\u0301.mov", 50))
    assert ave("cues", "caf\u00e9.mov") == []
