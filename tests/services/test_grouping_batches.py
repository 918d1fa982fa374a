import os
from multiprocessing import Pipe

import pytest

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Sample, Span
from ave_desktop.core.errors import CancelledError
from ave_desktop.core.files import FileState, Stamp
from ave_desktop.core.shot import GroupKind, Opening
from ave_desktop.library.library import Library
from ave_desktop.services import background
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.grouping import new_shots
from ave_desktop.services.grouping.new_shots import group_new_shots
from ave_desktop.services.importing import import_footage
from made import clip
from shoots import Shoot


def partition(labels):
    members = {}
    for shot_id, label in labels.items():
        members.setdefault(label, set()).add(shot_id)
    return sorted(map(sorted, members.values()))


def groups(library, kind):
    return {shot.id: shot.group(kind) for shot in Catalogue().refreshed(library).shots}


def store_like(library, path, shot_id, **facts):
    """A take with the looks of that shot. Storing the same path again is a new analysis."""
    frames, looks = library.analyses.looks(analysis_version(), [shot_id])[shot_id]
    samples = [Sample(frame, b"", look=look) for frame, look in zip(frames, looks, strict=True)]
    shot = AnalysedShot(Span(0, 500, Opening("start", 0, 0)), samples)
    analysed = AnalysedClip(clip(path, 500, **facts), [shot], analysis_version())
    clip_id = library.analyses.store(FileState(path, Stamp(1, 1)), str(path), analysed)
    return library.groupings.shot_ids([clip_id])[clip_id][0]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(new_shots, "_STEP", 1)
    monkeypatch.setattr(new_shots, "MOST_NEW", 7)


def test_batches_find_the_true_groups_and_go_on_after_a_stop(library, tmp_path, small_batches):
    shoot = Shoot(tmp_path, edits=0)
    shoot.store(library, 60)

    def stop(progress):
        if progress.stored:
            raise CancelledError

    with pytest.raises(CancelledError):
        group_new_shots(library, stop)
    early = {id_: setup for id_, setup in groups(library, GroupKind.SETUP).items() if setup}
    assert 0 < len(early) < 60 and group_new_shots(library) and not group_new_shots(library)
    assert early.items() <= groups(library, GroupKind.SETUP).items()
    for kind in GroupKind:
        assert partition(groups(library, kind)) == partition(shoot.truth[kind])


@pytest.mark.parametrize("cancels", [1, 2])
def test_a_second_cancel_leaves_grouping_to_the_next_import(library, tmp_path, monkeypatch, cancels):
    shoot = Shoot(tmp_path, edits=0)
    shoot.store(library, 12)
    monkeypatch.setattr(os, "nice", lambda _: None, raising=False)
    window, worker = Pipe()
    for _ in range(cancels):
        window.send(None)
    background._run(worker, library.folder, "ave_desktop.services.importing:import_footage", {"paths": []})
    assert next(news for news in iter(window.recv, None) if isinstance(news, background.Outcome)).cancelled
    assert set(map(bool, groups(library, GroupKind.SCENE).values())) == {cancels == 1}
    import_footage(library, [])
    assert partition(groups(library, GroupKind.SCENE)) == partition(shoot.truth[GroupKind.SCENE])
    assert all(groups(library, GroupKind.SETUP).values())


def test_an_edit_longer_than_a_batch_is_split_as_a_whole(library, tmp_path, small_batches):
    shoot = Shoot(tmp_path, edits=3)
    shoot.store(library, 69)
    group_new_shots(library)
    assert partition(groups(library, GroupKind.SETUP)) == partition(shoot.truth[GroupKind.SETUP])
    with Library(tmp_path / "at once") as other, pytest.MonkeyPatch.context() as patch:
        patch.setattr(new_shots, "MOST_NEW", 1000)
        Shoot(tmp_path, edits=3).store(other, 69)
        group_new_shots(other)
        assert partition(groups(library, GroupKind.SCENE)) == partition(groups(other, GroupKind.SCENE))


def test_a_card_reads_only_its_partners(library, tmp_path, monkeypatch):
    shoot = Shoot(tmp_path)
    shoot.store(library, 1000)
    shoot.group(library)  # Without signatures, as after an upgrade from format 1.
    first = store_like(library, tmp_path / "first.mov", 1)
    group_new_shots(library)
    second, read, looks = store_like(library, tmp_path / "second.mov", 5), set(), library.analyses.looks
    monkeypatch.setattr(library.analyses, "looks", lambda model, ids: read.update(ids) or looks(model, ids))
    group_new_shots(library)
    for kind in GroupKind:
        own = groups(library, kind)
        assert (own[first], own[second]) == (own[1], own[5])
    assert len(read) < 50


def test_a_clip_that_is_analysed_again_is_found_by_its_new_looks(library, tmp_path):
    Shoot(tmp_path, edits=0).store(library, 24)
    changed = store_like(library, tmp_path / "changed.mov", 1)
    group_new_shots(library)
    library.edits.regroup(GroupKind.SETUP, [changed], None)
    store_like(library, tmp_path / "changed.mov", 24)
    library.clips.forget([22, 23, 24], with_work=True)
    retake = store_like(library, tmp_path / "retake.mov", changed)
    group_new_shots(library)
    assert groups(library, GroupKind.SETUP)[retake] == groups(library, GroupKind.SETUP)[changed]


@pytest.mark.parametrize("apart", [False, True])
def test_a_chapter_joins_the_one_before_it_however_it_looks(library, tmp_path, apart):
    Shoot(tmp_path, edits=0).store(library, 24)
    opening = store_like(library, tmp_path / "GH010001.MP4", 1)
    if apart:
        group_new_shots(library)
    chapter = store_like(library, tmp_path / "GH020001.MP4", 24, follows=tmp_path / "GH010001.MP4")
    group_new_shots(library)
    for kind in GroupKind:
        own = groups(library, kind)
        assert own[chapter] == own[opening] != own[24]
