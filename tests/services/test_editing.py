import random
from dataclasses import replace
from itertools import pairwise

import pytest

from ave_desktop.core.errors import AveError
from ave_desktop.core.query_parser import parse_query
from ave_desktop.core.shot import GroupKind
from ave_desktop.core.timeline import Excerpt
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.correcting import editing, recutting
from ave_desktop.services.cutting import timelines
from ave_desktop.services.importing import import_footage
from ave_desktop.services.searching.bins import bin_query, set_bin
from made import clip, stock


def state(library):
    return Catalogue().refreshed(library).shots


def test_any_run_of_edits_can_be_undone_and_redone(analysed):
    rng, catalogue = random.Random(6), Catalogue()
    states, changes = [state(analysed)], []
    for _ in range(40):
        shots = [shot for shot in states[-1] if shot.clip.name == "edit.mp4"]
        shot, kind = rng.choice(shots), rng.choice(list(GroupKind))
        groups = [other.group(kind).id for other in states[-1] if other.group(kind)]
        edit, *arguments = rng.choice(
            [
                (editing.correct, [shot.id], {"shot-size": rng.choice(["wide", None])}),
                (editing.uncorrect, [shot.id], ["shot-size"]),
                (lambda *a: editing.mark(*a, rating=rng.randrange(6), add=["it's"], note='"; --'), [shot.id]),
                (editing.regroup, kind, [shot.id]),
                (editing.merge_groups, kind, rng.sample(groups, 2)),
                (editing.name_group, kind, rng.choice(groups), "<b>Master"),
                (recutting.split_shot, shot.id, rng.randrange(160)),
                (recutting.merge_shots, shot.id, rng.choice(shots).id),
                (recutting.move_cut, shot.id, shot.start_frame + rng.randint(-30, 30)),
            ]
        )
        try:
            changes.append(edit(analysed, *arguments))
        except AveError:
            assert state(analysed) == states[-1]
            continue
        states.append(state(analysed))
        catalogue = catalogue.refreshed(analysed)
        assert catalogue.shots == states[-1]
        assert all(a.end_frame == b.start_frame for a, b in pairwise(catalogue.shots_of(shot.clip.id)))
    assert len(changes) > 20
    for change, before in zip(changes[::-1], states[-2::-1], strict=True):
        change.undo()
        assert state(analysed) == before
    for change in changes:
        change.redo()
    assert state(analysed) == states[-1]


def test_merging_shots_keeps_what_was_written_on_both(library, tmp_path):
    first, second = stock(library, clip(tmp_path / "a.mov"), [100])
    editing.mark(library, [first.id], note="soft", add=["Anna"])
    editing.mark(library, [second.id], note="best", add=["Ben"], rating=4)
    editing.correct(library, [second.id], {"shot-size": "wide"})
    recutting.merge_shots(library, second.id, first.id)
    (both,) = state(library)
    assert (both.id, both.end_frame, both.tags["shot-size"]) == (first.id, 250, "wide")
    assert (both.note, both.keywords, both.rating) == ("soft\nbest", ("Anna", "Ben"), 4)


def test_an_analysis_that_began_before_a_correction_does_not_undo_it(library, tmp_path):
    made = clip(tmp_path / "a.mov")
    _, second = stock(library, made, [100])
    editing.correct(library, [second.id], {"shot-size": "wide"})
    assert [(shot.start_frame, shot.tags["shot-size"]) for shot in stock(library, made)] == [(0, None), (100, "wide")]


def test_a_split_that_is_undone_while_its_clip_is_being_analysed_stays_undone(analysed, footage):
    before = state(analysed)
    (shot,) = (shot for shot in before if shot.clip.name == "pan.mp4")
    undone = [recutting.split_shot(analysed, shot.id, 30)]

    def undo_once_underway(progress):
        if undone and "pan.mp4" in progress.doing:
            undone.pop().undo()

    import_footage(analysed, [footage / "pan.mp4"], undo_once_underway)
    assert not undone and state(analysed) == before


def test_shots_keep_their_ids_when_a_new_analysis_moves_the_cuts(library, tmp_path):
    made = clip(tmp_path / "a.mov")
    a, b, c = (shot.id for shot in stock(library, made, [100, 200]))
    assert [shot.id for shot in stock(library, made, [101, 120, 198])] == [a, c + 1, b, c]


def test_a_timeline_is_not_saved_over_a_change_made_elsewhere(library, tmp_path):
    first, second = map(Excerpt.of, stock(library, clip(tmp_path / "a.mov"), [100]))
    mine = timelines.append(library, "cut", [first])
    theirs = timelines.append(library, "cut", [second])
    with pytest.raises(AveError, match="changed elsewhere"):
        timelines.change_timeline(library, mine, replace(mine, items=()))
    assert timelines.load_timeline(library, "cut") == theirs


@pytest.mark.parametrize(
    "edit",
    [
        lambda library, shot: editing.correct(library, [shot.id], {"shot-size": "wide"}),
        lambda library, shot: editing.regroup(library, GroupKind.SCENE, [shot.id]),
        lambda library, shot: recutting.move_cut(library, shot.id, shot.start_frame + 1),
    ],
    ids=["correction", "group", "cut"],
)
def test_undo_and_redo_leave_what_was_saved_elsewhere_since(library, tmp_path, edit):
    _, shot = stock(library, clip(tmp_path / "a.mov"), [100])
    change = edit(library, shot)
    editing.correct(library, [shot.id], {"shot-angle": "aerial"})
    editing.mark(library, [shot.id], note="best")
    library.groupings.place(GroupKind.SETUP, {shot.id: -1}, set())
    edited = state(library)[1]
    change.undo()
    assert state(library)[1] == replace(
        shot,
        tags=shot.tags | {"shot-angle": "aerial"},
        confidence=shot.confidence | {"shot-angle": 1},
        corrected={"shot-angle"},
        note="best",
        setup=edited.setup,
    )
    change.redo()
    assert state(library)[1] == edited


def test_undo_refuses_to_replace_a_later_change_to_the_same_thing(library, tmp_path):
    (shot,) = stock(library, clip(tmp_path / "a.mov"))
    changes = editing.correct(library, [shot.id], {"shot-size": "wide"}), editing.mark(library, [shot.id], rating=3)
    editing.correct(library, [shot.id], {"shot-size": "medium"})
    editing.mark(library, [shot.id], note="best")
    later = state(library)
    for change in changes:
        with pytest.raises(AveError, match="changed elsewhere"):
            change.undo()
    assert state(library) == later


def test_undo_refuses_to_replace_a_bin_that_was_saved_elsewhere(library):
    change = set_bin(library, "Close", parse_query("size:cu"))
    set_bin(library, "Close", parse_query("size:ecu"))
    with pytest.raises(AveError, match="changed elsewhere"):
        change.undo()
    assert bin_query(library, "Close") == parse_query("size:ecu")


def test_undoing_a_split_drops_the_new_shots_setup_but_never_a_note_on_it(analysed):
    before = state(analysed)
    shot = next(shot for shot in before if shot.clip.name == "pan.mp4")
    split = recutting.split_shot(analysed, shot.id, 30)
    new = state(analysed).catalogue.shot_at(shot.clip.id, 30)
    analysed.groupings.place(GroupKind.SETUP, {new.id: -1}, set())
    note = editing.mark(analysed, [new.id], note="best")
    with pytest.raises(AveError, match="changed elsewhere"):
        split.undo()
    note.undo()
    split.undo()
    assert state(analysed) == before


def test_a_name_is_the_same_however_its_accents_are_encoded(library, tmp_path):
    first, second = map(Excerpt.of, stock(library, clip(tmp_path / "a.mov"), [100]))
    from_a_mac, typed = "Cafe\u0301", "Caf\u00e9"
    timelines.append(library, from_a_mac, [first])
    assert len(timelines.append(library, typed, [second]).items) == 2
    with pytest.raises(AveError, match="already"):
        timelines.change_timeline(library, None, timelines.empty_timeline(typed))
    set_bin(library, from_a_mac, parse_query("size:cu"))
    assert bin_query(library, typed) == parse_query("size:cu")
    set_bin(library, typed, None)
    assert not library.settings.bins()


@pytest.mark.parametrize(
    "elsewhere",
    [
        lambda library, new, last: recutting.merge_shots(library, new.id, last.id),
        lambda library, new, _: recutting.move_cut(library, new.id, 60),
    ],
    ids=["merged with the last shot", "moved"],
)
def test_undo_refuses_to_replace_a_cut_that_was_changed_elsewhere(library, tmp_path, elsewhere, monkeypatch):
    monkeypatch.setattr(recutting, "_thumbnailer", lambda _clip: bytes)
    first, last = stock(library, clip(tmp_path / "a.mov"), [100])
    split = recutting.split_shot(library, first.id, 50)
    elsewhere(library, state(library)[1], last)
    later = state(library)
    with pytest.raises(AveError, match="cut differently"):
        split.undo()
    assert state(library) == later


def test_undo_refuses_to_bring_back_what_was_cleared_elsewhere(library, tmp_path):
    (shot,) = stock(library, clip(tmp_path / "a.mov"))
    for stars, size in ((2, "wide"), (4, "medium")):
        changes = (
            editing.correct(library, [shot.id], {"shot-size": size}),
            editing.mark(library, [shot.id], rating=stars),
        )
    editing.uncorrect(library, [shot.id], ["shot-size"])
    editing.mark(library, [shot.id], rating=0)
    for change in changes:
        with pytest.raises(AveError, match="changed elsewhere"):
            change.undo()
    assert state(library) == [shot]
