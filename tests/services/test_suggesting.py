import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Prediction, Sample, Span
from ave_desktop.core.errors import UsageError
from ave_desktop.core.files import FileState
from ave_desktop.core.shot import Group, GroupKind, Opening, Pick
from ave_desktop.core.timeline import Excerpt, Gap
from ave_desktop.services.analysis.spans import sample_frames
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.correcting import editing
from ave_desktop.services.cutting import candidates, timelines
from ave_desktop.services.cutting.coverage import coverage, export_pickups
from ave_desktop.services.cutting.ordering import MAX_ORDERED, suggest_order
from ave_desktop.services.cutting.ranges import Placed, in_sync
from ave_desktop.services.cutting.suggesting import suggest_missing, suggest_next
from ave_desktop.services.cutting.timelines import load_timeline
from ave_desktop.services.importing import import_footage
from ave_desktop.services.learning.cuts import questions
from ave_models.grouping.look import LOOK_SIZE
from made import clip, stock, take, tone, write_video

MASTER = "size=ws type=two subject=human people=2 sound=sync"
OVER = "size=ms type=ots subject=human people=2 sound=sync"
CLOSE = "size=cu type=single subject=face people=1 sound=sync"
INSERT = "size=cu type=insert subject=object people=0"
VIEW = "size=ews subject=location people=0"


class Shoot:
    """Rushes whose tags, setups and scenes are known."""

    def __init__(self, library, folder):
        self.library, self._folder, self._count = library, folder, 0

    def scene(self, *setups, takes=1, seconds=40, **facts):
        """The takes of each setup."""
        scene = []
        for tags in setups:
            paths = [self._folder / f"take{self._count + take:03}.mov" for take in range(takes)]
            self._count += takes
            scene.append([stock(self.library, clip(path, 25 * seconds, **facts), tags=[tags])[0] for path in paths])
            editing.regroup(self.library, GroupKind.SETUP, [take.id for take in scene[-1]])
        self.join(*scene)
        return scene

    def join(self, *setups):
        editing.regroup(self.library, GroupKind.SCENE, [take.id for setup in setups for take in setup])

    @property
    def catalogue(self):
        return Catalogue().refreshed(self.library)

    def next(self, after, **options):
        return suggest_next(self.library, self.catalogue, after, **options)

    def missing(self):
        return [[pickup.what for pickup in scene.missing] for scene in coverage(self.catalogue)]


@pytest.fixture
def shoot(library, tmp_path):
    return Shoot(library, tmp_path / "rushes")


def part(shot, start, end):
    return Excerpt(shot.clip, 25 * start, 25 * end)


def test_dialogue_cuts_back_to_the_reverse_and_goes_on_with_the_action(shoot):
    _, [hers], [his] = shoot.scene(MASTER, OVER, OVER)
    shoot.scene(VIEW, INSERT)
    best = shoot.next([part(hers, 10, 14), part(his, 14, 18)])[0]
    assert (best.shot.id, best.reason, best.excerpt.start) == (hers.id, "reverse angle, same scene", 18)
    assert 2 < best.excerpt.end - best.excerpt.start < 8


def test_timecode_puts_a_second_camera_on_the_frame(shoot):
    [first] = shoot.scene(MASTER, timecode="14:20:10:00")
    [second] = shoot.scene(CLOSE, timecode="14:20:05:07")
    [later] = shoot.scene(CLOSE, timecode="14:31:00:00")
    shoot.join(first, second, later)
    best, other = shoot.next([part(first[0], 5, 12)])
    assert str(best.excerpt.clip.timecode_at(best.excerpt.start_frame)) == "14:20:22:00"
    assert best.reason == "in to a close-up, same scene, timecode overlaps" and "timecode" not in other.reason


def test_no_run_of_suggestions_repeats_a_frame_or_a_setup(shoot):
    shoot.scene(MASTER, OVER, CLOSE, takes=2, seconds=14)
    shoot.scene(VIEW, INSERT, seconds=3)
    shoot.scene(VIEW, seconds=1, still=True)
    rng, cut, frames, setup = random.Random(1), [], set(), None
    while suggestions := shoot.next(cut):
        assert [each.score for each in suggestions] == sorted((each.score for each in suggestions), reverse=True)
        chosen = rng.choice(suggestions)
        excerpt = chosen.excerpt
        shown = {(excerpt.clip.id, frame) for frame in range(excerpt.start_frame, excerpt.end_frame)}
        assert len(shown) >= 25 and not shown & frames and chosen.shot.setup != setup
        assert excerpt.clip.still or 0 <= excerpt.start_frame < excerpt.end_frame <= excerpt.clip.frames
        cut, frames, setup = [*cut, excerpt], frames | shown, chosen.shot.setup
    assert len({excerpt.clip.id for excerpt in cut}) >= 8


def test_what_is_ruled_out_comes_only_when_asked_for(shoot):
    [last, retake], [rejected, spent], [good, _] = shoot.scene(MASTER, OVER, CLOSE, takes=2)
    [[black]] = shoot.scene("")
    editing.mark(shoot.library, [rejected.id], pick=Pick.REJECT)
    after, used = [part(last, 0, 5)], [Excerpt.of(spent)]
    objections = {retake.id: "jump cut", rejected.id: "rejected", spent.id: "already used", black.id: "no picture"}
    assert {each.shot.clip.name for each in shoot.next(after, used=used)} == {"take004.mov", "take005.mov"}
    assert len(shoot.next(after, used=used, allow_repeats=True)) == 7
    among = [shoot.catalogue.shot(id_) for id_ in (*objections, good.id)]
    best, *rest = shoot.next(after, used=used, among=among, limit=1)
    assert best.shot.id == good.id and {each.shot.id: each.reason.split(":")[0] for each in rest} == objections


def test_black_is_not_offered_before_it_has_been_grouped(library, tmp_path):
    _, unseen = stock(library, clip(tmp_path / "a.mov"), [100], ["sound=music", "motion=pan"])
    assert [each.shot.id for each in suggest_next(library, Catalogue().refreshed(library), [])] == [unseen.id]


def test_a_range_is_clear_of_the_slate(library, tmp_path):
    made = clip(tmp_path / "take.mov", 25 * 64)
    made.path.write_bytes(b"footage")
    kept = sample_frames(made, 0, made.frames)[2:]  # Analysis drops the samples that show a slate.
    samples = [Sample(frame, b"", look=np.ones(LOOK_SIZE)) for frame in kept]
    span, tags = Span(0, made.frames, Opening("start", 0, 0)), {"shot-size": Prediction("wide", 0.9)}
    analysed = AnalysedClip(made, [AnalysedShot(span, samples, predictions=tags)], "")
    library.analyses.store(FileState.of(made.path), "take", replace(analysed, model=analysis_version()))
    [opener] = suggest_next(library, Catalogue().refreshed(library), [])
    assert opener.excerpt.start == 20


def test_a_big_library_is_shortlisted_from_the_scene_at_hand(shoot, monkeypatch):
    monkeypatch.setattr(candidates, "SHORTLIST", 3)
    shoot.scene(VIEW, INSERT, takes=3)
    master, over, close = shoot.scene(MASTER, OVER, CLOSE, takes=3)
    editing.mark(shoot.library, [close[2].id], pick=Pick.SELECT)
    found = {each.shot.id for each in shoot.next([part(master[0], 0, 4)])}
    assert len(found) == 3 and {over[0].id, close[2].id} < found <= {take.id for take in over + close}


def test_a_missing_shot_is_found_or_said_not_to_exist(shoot):
    [medium], [close] = shoot.scene(OVER, CLOSE)
    shoot.scene(CLOSE)
    after = [part((close, medium)[i % 2], 2 * i, 2 * i + 2) for i in range(6)]
    before = [part((medium, close)[i % 2], 20 + 2 * i, 22 + 2 * i) for i in range(6)]
    missing = suggest_missing(shoot.library, shoot.catalogue, after, before, seconds=2)
    assert missing.tags["shot-size"] == "close-up" and 0.3 < missing.confidence["shot-size"] < 1
    assert missing.tags["shot-motion"] is missing.confidence["shot-motion"] is None
    assert [match.excerpt for match in missing.matches] == [part(close, 12, 14)]
    assert suggest_missing(shoot.library, shoot.catalogue, after, before, used=[Excerpt.of(close)]).matches == []


def test_an_order_avoids_jump_cuts_whatever_order_it_is_given(shoot):
    takes = [take for setup in shoot.scene(MASTER, OVER, OVER, CLOSE, takes=4) for take in setup]
    catalogue, orders = shoot.catalogue, set()
    for seed in range(4):
        given = random.Random(seed).sample(takes, len(takes))
        orders.add(tuple(given[i].id for i in suggest_order(shoot.library, catalogue, [*map(Excerpt.of, given)])))
    [order] = orders
    setups = [catalogue.shot(id_).setup for id_ in order]
    assert sorted(order) == [take.id for take in takes] and all(a != b for a, b in pairwise(setups))
    assert suggest_order(shoot.library, catalogue, []) == []
    with pytest.raises(UsageError, match="at most"):
        suggest_order(shoot.library, catalogue, [Excerpt.of(takes[0])] * (MAX_ORDERED + 1))


def test_sound_that_runs_on_puts_loose_files_back_in_order(library, tmp_path):
    notes, names = [tone(1, hertz) for hertz in (330, 520, 196, 700)], ("rocket.jpg", "coffee.png", "chelsea.png")
    for place, name in enumerate(names):
        write_video(tmp_path / "loose" / f"{name}.mp4", take(name, 50), tracks=[np.concatenate(notes[place:][:2])])
    import_footage(library, [tmp_path / "loose"])
    catalogue = Catalogue().refreshed(library)
    order = suggest_order(library, catalogue, [*map(Excerpt.of, catalogue.shots)])
    assert tuple(catalogue.shots[i].clip.path.stem for i in order) == names


@pytest.mark.parametrize(
    ("setups", "missing"),
    [
        ((MASTER, OVER, OVER, CLOSE, INSERT), []),
        ((OVER, OVER, CLOSE, INSERT), ["No wide"]),
        ((MASTER, OVER, INSERT), ["No face seen close", "No reverse"]),
        ((MASTER, OVER, VIEW), ["No close-up", "No reverse"]),
        ((MASTER, CLOSE), ["No reverse", "No insert"]),
        ((CLOSE,), ["No wide", "No insert"]),
        ((INSERT,), []),
        ((VIEW, VIEW), []),
    ],
)
def test_pickups_are_what_an_editor_would_ask_for(shoot, setups, missing):
    shoot.scene(*setups)
    assert shoot.missing() == [missing]


def test_coverage_follows_rejections_and_corrections(shoot, tmp_path):
    close, master, _ = shoot.scene(CLOSE, MASTER, INSERT, takes=2)
    assert [setup.size for setup in coverage(shoot.catalogue)[0].setups] == ["wide", "close-up", "close-up"]
    editing.mark(shoot.library, [take.id for take in master], pick=Pick.REJECT)
    editing.name_group(shoot.library, GroupKind.SCENE, shoot.catalogue.shots[0].scene.id, "Kitchen, night")
    export_pickups(shoot.library, shoot.catalogue, tmp_path / "pickups.csv")
    [_, row] = (tmp_path / "pickups.csv").read_text().splitlines()
    assert row.startswith('"Kitchen, night",No wide,') and "take000.mov" in row
    editing.correct(shoot.library, [close[1].id], {"shot-size": "wide"})
    assert shoot.missing() == [[]]


def test_the_commands_on_imported_footage(analysed, ave, tmp_path):
    a, b, c, d = (shot["id"] for shot in ave("shots", "clip:edit.mp4"))
    assert ave("suggest", "next", "--after", a, b)[0]["id"] == c
    assert [each["id"] for each in ave("suggest", "next", "--after", a, "--among", c, d)] == [d, c]
    assert [each["id"] for each in ave("suggest", "order", d, b, a, c)] == [a, b, c, d]
    first, second = (Excerpt.of(Catalogue().refreshed(analysed).shot(id_)) for id_ in (a, d))
    timelines.append(analysed, "Cut", [first, Gap(25), second])
    found = [each["id"] for each in ave("suggest", "next", "--timeline", "Cut", "--at", 2)]
    assert b in found[:2] and not {a, c, d} & set(found)
    assert (
        ave("suggest", "missing", "--timeline", "Cut")["tags"]
        == (ave("suggest", "missing", "--after", a, "--before", d)["tags"])
    )
    assert "Likely: shot-size=" in ave("suggest", "missing", "--after", a, as_json=False)
    assert "positions 1 to 4" in ave("suggest", "next", "--timeline", "Cut", "--at", 5, status=1)
    assert "no shot 999" in ave("suggest", "order", a, 999, status=1)
    assert "--timeline" in ave("suggest", "next", "--at", 1, status=2)
    out = tmp_path / "pickups.csv"
    listed = [take for scene in ave("coverage", "-o", out) for setup in scene["setups"] for take in setup["takes"]]
    assert {a, b, c, d} <= set(listed) and out.name in ave("coverage", "-o", out, status=1)
    ave("coverage", "-o", out, "--force")


def test_only_a_view_is_said_to_establish_the_place(shoot):
    (view,), (insert,) = shoot.scene(VIEW, "size=ws type=insert subject=object people=0")
    reasons = {each.shot.id: each.reason for each in shoot.next([])}
    assert reasons == {view.id: "an extreme wide shot, establishes the place", insert.id: "opens on an insert"}


@pytest.mark.parametrize(("hours", "together"), [(0, True), (1, True), (24, False), (96, False)])
def test_equal_timecodes_on_different_days_mean_nothing(library, tmp_path, hours, together):
    first, second = (
        stock(library, clip(tmp_path / f"{n}.mov", timecode="14:23:10:00", recorded=1772461390 + 3600 * hours * n))[0]
        for n in (0, 1)
    )
    first, second = (replace(shot, scene=Group(GroupKind.SCENE, 1)) for shot in (first, second))
    assert in_sync(Placed(first, Excerpt(first.clip, 0, 50)), second) == (2 if together else None)


def test_a_suggestion_that_is_taken_is_no_lesson(analysed, ave):
    def lessons():
        return questions(analysed)["length"].keys

    ave("timeline", "add", "Own", 1)
    ave("suggest", "next", "--timeline", "Own", "--take", ave("suggest", "next", "--timeline", "Own")[0]["id"])
    timeline = load_timeline(analysed, "Own")
    assert [item.suggested for item in timeline.items] == [False, True] and not len(lessons())
    analysed.timelines.save(replace(timeline, items=tuple(replace(item, suggested=False) for item in timeline.items)))
    assert len(lessons()) == 1
