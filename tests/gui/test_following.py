"""The viewer, the tags and the keys all mean the same shot."""

import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt

from ave_desktop.core.query_parser import parse_query
from ave_desktop.core.speech import Word
from ave_desktop.core.timeline import Excerpt
from ave_desktop.library.transcripts import Transcript
from ave_desktop.services.importing import import_footage


def marked(editor, **marks):
    shots = editor.room.session.catalogue.shots
    return [shot.id for shot in shots if all(getattr(shot, name) == value for name, value in marks.items())]


def test_nothing_is_in_the_viewer_until_a_shot_is_selected(editor):
    editor.press("Ctrl+1")
    assert editor.room.viewed is None and editor.room.viewer.title.text() == "No shot selected"


def test_enter_or_e_builds_a_cut_from_the_best_suggestions(editor):
    room, expected = editor.room, []
    editor.press("Ctrl+4")
    for key in ("Return", "E", "E", "Return"):
        best = room.suggestions.suggestions[0].excerpt
        assert room.viewer.marked == best
        expected.append(best)
        editor.press(key)
    assert list(room.cutting.timeline.items) == expected and len(set(expected)) == 4


def test_new_suggestions_leave_the_viewer_alone(editor):
    editor.press("Ctrl+4", "Return", "Return", "Ctrl+3", "Home", "Down")
    assert editor.room.cutting.on_screen
    editor.choose("bikes.mp4", 2)
    editor.press("E")
    assert editor.room.viewed == editor.room.browser.selected[0]


def test_tags_and_marks_go_to_the_suggestion_or_the_timelines_shot_that_is_on_screen(editor):
    room = editor.room
    editor.choose("pan.mp4")
    editor.press("E")
    (pan,) = room.browser.selected
    editor.choose("face.jpg")
    (face,) = room.browser.selected
    room.suggestions.focus()
    suggested = next(i for i, each in enumerate(room.suggestions.suggestions) if each.shot != face)
    editor.press(*["Down"] * suggested)
    shot = room.viewed
    assert room.inspector.shots.ids == [shot.id] != [face.id]
    editor.press("N")
    editor.type("soft")
    editor.press("Return")
    assert marked(editor, note="soft") == [shot.id] and room.suggestions.list.hasFocus()
    editor.click(room.timeline.viewport(), QPoint(room.timeline.scale.x(30), 70))
    editor.press("4")
    assert marked(editor, rating=4) == [pan.id] and room.inspector.shots[0].rating == 4
    editor.press("Ctrl+1", "P")
    assert marked(editor, pick="select") == [face.id] == room.inspector.shots.ids == [room.viewed.id]


def test_enter_opens_the_first_hit_and_shows_the_line_that_was_found(analysed, open_window, ave):
    clip = next(row["id"] for row in ave("clips") if row["path"].endswith("edit.mp4"))
    lines = [[Word("Hello.", 41, 45)], [Word("Good", 50, 55), Word(" morning!", 55, 60)], [Word("Bye.", 70, 75)]]
    analysed.transcripts.store(clip, Transcript(lines, 6.4, True))
    editor = open_window(analysed)
    editor.press("Ctrl+F")
    editor.type("said:morning")
    editor.press("Return")
    assert editor.room.viewer.timecode.text() == "10:00:02:05"
    editor.qtbot.waitUntil(lambda: editor.room.inspector.said.text() == "“Good morning!”")
    editor.press("Ctrl+F", "Escape")
    assert (
        editor.room.browser.view.viewport()
        .rect()
        .intersects(editor.room.browser.view.visualRect(editor.room.browser.view.currentIndex()))
    )
    editor.choose("pan.mp4")
    assert not editor.room.inspector.said.isVisible()
    assert ave("shots", "said:morning", as_json=False).endswith("Good morning!\n")


def test_a_search_of_unfinished_footage_offers_to_finish_it(editor, monkeypatch):
    errands = []
    monkeypatch.setattr(editor.window.footage.analysis, "add", errands.append)
    editor.press("Ctrl+F")
    editor.type("said:morning")
    editor.press("Return")
    assert editor.room.browser.headline.text() == "No shots match so far"
    editor.click(editor.room.browser.finish)
    assert any(errand.service.endswith(":transcribe") for errand in errands)


def test_ranked_hits_say_so_and_cannot_be_grouped(editor):
    editor.choose("edit.mp4")
    editor.press("S")
    assert editor.window.status.tally.text().endswith("best match first") and not editor.window.grouping.isEnabled()
    editor.press("Ctrl+F", "Escape")
    assert editor.window.grouping.isEnabled()


def test_the_selected_shot_keeps_its_place_while_others_arrive_above_it(editor, ave):
    grid = editor.room.browser.grid
    editor.window.resize(1280, 720)
    ids = [shot.id for shot in editor.shown]
    ave("mark", *ids[6:], "--rating", 1)
    editor.press("Ctrl+F")
    editor.type("rating:1")
    editor.press("Return")
    editor.qtbot.waitUntil(lambda: len(editor.shown) == 7)
    editor.choose(editor.shown[0].clip.name)
    before = grid.visualRect(grid.currentIndex()).top()
    ave("mark", *ids[:6], "--rating", 1)
    editor.qtbot.waitUntil(lambda: len(editor.shown) == 13)
    assert grid.currentIndex().row() == 6 and grid.visualRect(grid.currentIndex()).top() == before


def test_review_plays_a_shot_to_ask_about_its_motion(editor):
    editor.press("R")
    dialog = editor.dialog()
    for attribute, plays in (("shot-motion", 1), ("shot-size", 0)):
        dialog._only.setCurrentIndex(dialog._only.findData(attribute))
        dialog._only.activated.emit(0)
        assert dialog.viewer.transport.speed == plays
    editor.press("Escape")


def test_a_slow_search_says_that_it_is_searching(editor):
    tally, gate = editor.window.status.tally, threading.Event()
    editor.room.finder._lane.run(gate.wait)
    editor.qtbot.wait(50)
    editor.room.finder.find(parse_query("clip:edit"))
    editor.qtbot.waitUntil(lambda: tally.text() == "Searching…")
    gate.set()
    editor.settle()
    assert tally.text() == "4 of 13 shots in 5 clips"


def test_a_small_window_shows_every_field_of_a_shot(editor):
    inspector = editor.room.inspector
    editor.window.resize(1280, 720)
    editor.choose("pan.mp4")
    assert inspector.fields["note"].visibleRegion().boundingRect() == inspector.fields["note"].rect()


def test_going_to_a_line_keeps_the_marks(editor):
    editor.choose("edit.mp4", 1)
    editor.room.viewer.transport.seek(5)
    editor.press("I")
    editor.room.inspector.moments.linkActivated.emit("70")
    editor.press("O")
    assert (editor.room.viewer.marked.start_frame, editor.room.viewer.marked.end_frame) == (45, 71)


def test_a_note_for_several_shots_is_added_to_what_each_says(editor):
    def note(text):
        editor.room.inspector.fields["note"].setFocus()
        editor.type(text)
        editor.press("Return")
        return [shot.note for shot in editor.shown if shot.clip.name == "edit.mp4"][:2]

    editor.choose("edit.mp4")
    note("soft")
    editor.choose("edit.mp4", 1, Qt.KeyboardModifier.ControlModifier)
    assert note("boom in") == ["soft; boom in", "boom in"]
    editor.press("Ctrl+Z")
    assert note("") == ["soft", ""]


@pytest.mark.parametrize("key", "BIO")
def test_keys_for_a_shot_say_so_in_the_timeline(editor, key):
    editor.room.cutting.append([Excerpt.of(editor.shown[0])])
    editor.room.cutting.seek(0)
    editor.press(key)
    assert "in the browser first" in editor.complaints.pop()


def test_a_file_that_is_rewritten_while_the_editor_is_away_is_checked(library, footage, tmp_path, open_window):
    import_footage(library, [path := Path(shutil.copy(footage / "pan.mp4", tmp_path))])
    editor = open_window(library)
    for content, status in (
        (path.read_bytes() + b"\0\0\0\x08free", "ready"),
        ((footage / "edit.mp4").read_bytes(), "offline"),
    ):
        path.write_bytes(content)
        editor.window.footage.look_for_changes()
        editor.settle()
        assert [(shot.clip.status, shot.clip.stamp.size) for shot in editor.shown] == [(status, len(content))]
