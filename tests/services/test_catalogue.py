"""The packed catalogue, and all that runs on its columns, beside plain code that goes through Shot objects."""

import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from ave_desktop.core.errors import AveError
from ave_desktop.core.files import FileState
from ave_desktop.core.query_parser import parse_query
from ave_desktop.core.shot import GroupKind, Pick
from ave_desktop.core.timeline import Excerpt
from ave_desktop.core.vocabulary import SIZE
from ave_desktop.library import shelves
from ave_desktop.library.transcripts import Transcript
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue.catalogue import Catalogue, locate
from ave_desktop.services.correcting import editing
from ave_desktop.services.correcting.review import MOST_DOUBTS, least_confident
from ave_desktop.services.cutting import candidates
from ave_desktop.services.cutting.coverage import coverage
from ave_desktop.services.cutting.ranges import Used, same_scene
from ave_desktop.services.grouping.new_shots import group_new_shots
from ave_desktop.services.searching.arranging import GROUPINGS, arrange
from ave_desktop.services.searching.matching.vectors import Vectors
from ave_desktop.services.searching.search import search
from ave_models.grouping.look import unit
from ave_models.search.likeness import LEAST_LIKENESS, traits
from ave_models.search.relevance import LEAST_EVIDENCE
from made import clip, stock
from shoots import EMBEDDING, Shoot

TESTS = {
    "size:cu": lambda s: (SIZE.name, "close-up") in {*s.tags.items(), *(moment[:2] for moment in s.moments)},
    "type:none": lambda s: s.tags["shot-type"] is None,
    "rating:3+": lambda s: s.rating >= 3,
    "pick:none,reject": lambda s: s.pick is not Pick.SELECT,
    "keyword:zoe": lambda s: "Zoë" in s.keywords,
    "note:foc": lambda s: "focus" in s.note,
    "scene:kitchen,2": lambda s: bool(s.scene) and (s.scene.name == "Kitchen" or s.scene.id == 2),
    'scene:"scene 1"': lambda s: bool(s.scene) and s.scene.title == "Scene 1",
    "setup:none": lambda s: s.setup is None,
    "clip:backup": lambda s: "Backup" in s.clip.name,
    "clip:shoot1/": lambda s: "shoot1" in s.clip.path.parts,
    '"focus zoe"': lambda s: "focus" in s.note and "Zoë" in s.keywords,
}
ORDERS = {
    "order": lambda s: 0,
    "recorded": lambda s: (s.clip.recorded is None, (s.clip.recorded or 0) + s.start),
    "length": lambda s: -s.duration,
    "size": lambda s: (*SIZE.values, None).index(s.tags[SIZE.name]),
    "rating": lambda s: -s.rating,
    "confidence": lambda s: min((c for c in s.confidence.values() if c is not None), default=1),
}
SUBJECT = unit(np.random.default_rng(1).standard_normal(EMBEDDING))


def plain_shots(library):
    def order(clip):
        home = library.clips.load([clip.id])[clip.id].path
        return str(home.parent).casefold(), home.name.casefold(), clip.id

    clips = locate(library, library.clips.ids())
    by_clip = library.shots.of_clips(clips)
    return [shot for clip in sorted(clips.values(), key=order) for shot in by_clip[clip.id]]


class Chaos:
    """Each step is one random change of any kind that a library or its drives can undergo."""

    def __init__(self, library, folder, seed):
        self.library, self.folder, self.dice, self.changes = library, folder, random.Random(seed), []
        self.shoots = [Shoot(folder, number, edits=1, subject=2 * SUBJECT) for number in range(2)]
        self.shoots[0].store(library, 60, searchable=True)
        group_new_shots(library)
        stock(library, clip(folder / os.fsdecode(b"Caf\xe9.mov"), stamps=[0, 1, 3, 4, 9], camera="A"), [2])

    def step(self, shots):
        library, dice = self.library, self.dice
        shot, kind, ids = dice.choice(shots), dice.choice(list(GroupKind)), [s.id for s in dice.sample(shots, 8)]
        following = next((s for s in shots if s.clip == shot.clip and s.start_frame == shot.end_frame), None)
        own, middle = shot.group(kind), (shot.start_frame + shot.end_frame) // 2
        steps = [
            lambda: editing.correct(library, ids, {dice.choice([SIZE.name, "shot-type", "shot-subject"]): None}),
            lambda: editing.correct(library, ids, {SIZE.name: dice.choice(SIZE.values)}),
            lambda: editing.mark(library, ids, rating=dice.randrange(6), pick=dice.choice([None, *Pick])),
            lambda: editing.mark(library, ids, note=dice.choice(["", 'soft "focus"\0']), add=["Zoë"]),
            lambda: editing.regroup(library, kind, ids),
            lambda: own and editing.name_group(library, kind, own.id, dice.choice(["Kitchen", ""])),
            lambda: middle > shot.start_frame and library.recuts.split(shot, middle, bytes),
            lambda: following and library.recuts.merge(shot, following, bytes),
            lambda: self.changes and self.changes.pop().undo(),
            lambda: dice.choice(self.shoots).store(library, 3, searchable=dice.random() < 0.7),
            lambda: group_new_shots(library),
            lambda: self.index(),
            lambda: library.clips.forget([shot.clip.id], with_work=True),
            lambda: library.transcripts.store(shot.clip.id, Transcript([], 1, False)),
            lambda: library.settings.set_lut(shot.clip.path.parent, dice.choice([None, self.folder / "look.cube"])),
            lambda: self.back_up(shot.clip),
            lambda: shot.clip.path.unlink(missing_ok=True),
            lambda: self.analyse_again(shot.clip),
        ]
        with suppress(AveError):
            if hasattr(change := dice.choice(steps)(), "undo"):
                self.changes.append(change)

    def index(self):
        waiting = self.library.embeddings.waiting(4)
        self.library.embeddings.store(waiting, np.tile(SUBJECT / 2, (len(waiting), 1)))

    def back_up(self, clip):
        if clip.path.exists() and not (copy := self.folder / f"Backup{clip.id}.mov").exists():
            self.library.clips.link(clip.id, FileState.of(shutil.copy(clip.path, copy)))
            if self.dice.random() < 0.5:
                clip.path.unlink()

    def analyse_again(self, clip):
        fingerprint = str(self.library.clips.known(clip.id)[clip.id].fingerprint)
        stock(self.library, replace(clip, lut=None, reason="Cut short."), [clip.frames // 2], fingerprint=fingerprint)


def states(library, folder, seed, steps):
    """After each change: one catalogue that has been refreshed all along, and the shots that it should hold."""
    chaos, catalogue = Chaos(library, folder, seed), Catalogue()
    for _ in range(steps):
        catalogue, shots = catalogue.refreshed(library, check_drives=True), plain_shots(library)
        catalogue.prepare()
        yield catalogue, shots, chaos.dice
        chaos.step(shots)


@pytest.mark.parametrize("seed", range(2))
def test_the_catalogue_and_its_filters_follow_any_change(library, tmp_path, seed):
    for catalogue, shots, dice in states(library, tmp_path, seed, 80):
        assert list(catalogue.shots) == shots and catalogue.refreshed(library, check_drives=True) is catalogue
        assert list(catalogue.clips.values()) == list(dict.fromkeys(shot.clip for shot in shots))
        assert [entry.clip for entry in catalogue.troubled] == [c for c in catalogue.clips.values() if c.reason]
        shot = dice.choice(shots)
        assert catalogue.shot_at(shot.clip.id, shot.end_frame - 1) == catalogue.shot(shot.id) == shot
        assert catalogue.shots_of(shot.clip.id) == [other for other in shots if other.clip == shot.clip]
        for typed, test in TESTS.items():
            assert search(library, catalogue, parse_query(typed)).hits.shots.ids == [s.id for s in shots if test(s)]
        barred = dice.choice(list(TESTS))
        found, left = search(library, catalogue, parse_query(f"-{barred}")), [s for s in shots if not TESTS[barred](s)]
        assert found.counts[SIZE.name, "close-up"] == sum(map(TESTS["size:cu"], left))

        sorting, grouping = dice.choice(list(ORDERS)), dice.choice(GROUPINGS)
        sections = {}
        for each in sorted(left, key=ORDERS[sorting]):
            sections.setdefault(getattr(each, grouping), []).append(each.id)
        if sorting == "order" and grouping != "clip":
            sections = dict(sorted(sections.items(), key=lambda item: item[0].id if item[0] else np.inf))
        arranged = arrange(found.hits, sorting, grouping)
        assert arranged.hits.shots.ids == [id_ for own in sections.values() for id_ in own]
        assert [arranged.section(i).size for i in range(len(arranged.sizes))] == list(map(len, sections.values()))

        doubts = [(c, s.id) for s in shots for n, c in s.confidence.items() if c is not None and n not in s.corrected]
        assert [doubt[:2] for doubt in least_confident(catalogue.shots)] == sorted(doubts)[:MOST_DOUBTS]


def test_searches_of_pictures_and_speech_follow_any_change(library, tmp_path, monkeypatch):
    monkeypatch.setattr(shelves, "SHELF", 4)
    library.embeddings.keep_phrase("subject", np.append(SUBJECT, 0))
    vectors, seen = Vectors(library), Counter()

    def agree(typed, products, least):
        found = search(library, catalogue, parse_query(typed), vectors=dice.choice([vectors, None]))
        best = {id_: max(own) for id_, own in products.items()}
        hits = set(found.hits.shots.ids)
        assert {i for i in best if best[i] > least + 0.002} <= hits <= {i for i in best if best[i] > least - 0.002}
        assert all(hit.shot.start_frame <= hit.frame < hit.shot.end_frame for hit in found.hits)
        seen[typed[:4]] += len(hits)
        return found.notice or ""

    for catalogue, shots, dice in states(library, tmp_path, 2, 80):
        with library.reading() as connection:
            rows = connection.exec_driver_sql(
                "SELECT shot_id, vector FROM samples JOIN shots ON id = shot_id"
                " LEFT JOIN embeddings USING (clip_id, frame)"
            ).all()
        assert library.embeddings.count_waiting() == sum(not vector for _, vector in rows)
        products = {}
        for id_, vector in rows:
            products.setdefault(id_, []).append(np.frombuffer(vector, "<f2") @ SUBJECT if vector else 0)
        notice, waiting = agree("subject", products, LEAST_EVIDENCE), len({id_ for id_, vector in rows if not vector})
        assert notice.startswith(f"{waiting} shot") if waiting else "indexed" not in notice

        looks = library.analyses.looks(analysis_version(), catalogue.shots.ids)
        shot = catalogue.shot(dice.choice(list(looks)))
        frames, own = looks[shot.id]
        wanted = traits(own[np.abs(np.array(frames) - shot.poster_frame).argmin()])
        notice = agree(f"like:{shot.id}", {i: traits(v) @ wanted for i, (_, v) in looks.items()}, LEAST_LIKENESS)
        assert notice.startswith(f"{len(shots) - len(looks)} shot")

        said = {}
        for shot in shots:
            for word in (word for line in library.transcripts.load(shot.clip.id).lines for word in line):
                if word.text == " the" and shot.start_frame <= word.middle_frame < shot.end_frame:
                    said.setdefault(shot.id, max(word.start_frame, shot.start_frame))
        assert {hit.shot.id: hit.frame for hit in search(library, catalogue, parse_query("said:the")).hits} == said
        seen["said"] += len(said)
    assert min(seen.values()) > 80


def test_the_shortlist_of_suggestions_is_that_of_the_plain_rules(library, tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "SHORTLIST", 15)
    for catalogue, shots, dice in states(library, tmp_path, 3, 60):
        near = dice.sample(shots, dice.randrange(4))
        starts = [(s.clip, s.start_frame + dice.choice([0, 10, 60])) for s in dice.sample(shots, 6)]
        used = Used(Excerpt(c, start, min(start + 230, c.frames)) for c, start in starts if start < c.frames)
        fine = [s for s in shots if not candidates.objection_to(s, near[-2:], used.rest_of(Excerpt.of(s)))]
        acceptable = candidates.acceptable(catalogue.shots, near[-2:], used)
        assert acceptable == fine

        places = {shot.id: place for place, shot in enumerate(shots)}
        here, takes, keys = places[near[-1].id] if near else 0, Counter(), {}
        merits = {s.id: 5 * (s.pick is Pick.SELECT) + (2 * s.rating - 5 if s.rating else 0) for s in fine}
        for shot in sorted(fine, key=lambda s: (-merits[s.id], abs(places[s.id] - here))):
            away = [not any(same_scene(shot, other) for other in others) for others in (near[-1:], near)]
            opens_badly = not near and shot.tags[SIZE.name] not in SIZE.values[:2]
            keys[shot.id] = (*away, takes[shot.setup or shot.id], opens_badly, len(keys))
            takes[shot.setup or shot.id] += 1
        assert set(candidates.shortlist(acceptable, near).ids) == set(sorted(keys, key=keys.get)[:15])


def test_scenes_are_listed_by_number_and_a_name_may_give_the_scripts(library, tmp_path):
    *grouped, _ = stock(library, clip(tmp_path / "a.mov"), range(10, 70, 10), ["size=cu"] * 7)
    for id_, name in enumerate(["12B", "", "Kitchen", "scene 12a", "", "2 Street"], 1):
        for kind in GroupKind:
            editing.regroup(library, kind, [grouped[-id_].id])
        editing.name_group(library, GroupKind.SCENE, id_, name)
    catalogue = Catalogue().refreshed(library)
    arranged = arrange(search(library, catalogue, parse_query("")).hits, "order", "scene")
    titles = ["Scene 2", "2 Street", "Kitchen", "Scene 5", "scene 12a", "12B"]
    assert [arranged.section(index).title for index in range(7)] == [*titles, "Not grouped yet"]
    assert [each.scene.title for each in coverage(catalogue)] == titles


def test_a_write_sees_its_own_changes_and_a_failed_one_leaves_none(library, tmp_path):
    (shot,) = stock(library, clip(tmp_path / "a.mov"))
    before = Catalogue().refreshed(library)
    with pytest.raises(AveError), library.writing():
        editing.mark(library, [shot.id], rating=5)
        assert before.refreshed(library).shot(shot.id).rating == 5
        editing.mark(library, [shot.id + 1], rating=5)
    assert before.refreshed(library) is before


def test_a_copy_stands_in_for_its_original_and_is_linked_only_once(library, tmp_path):
    (shot,) = stock(library, clip(tmp_path / "a.mov"))
    copy = FileState.of(shutil.copy(shot.clip.path, tmp_path / "Backup.mov"))
    library.clips.link(shot.clip.id, copy)
    catalogue = Catalogue().refreshed(library)
    assert not library.clips.link(shot.clip.id, copy) and catalogue.refreshed(library) is catalogue
    shot.clip.path.unlink()
    (hit,) = search(library, Catalogue().refreshed(library), parse_query("clip:backup")).hits
    assert hit.shot.clip.path == copy.path


def test_what_the_library_lacks_is_not_found(library, tmp_path):
    (shot,) = stock(library, clip(tmp_path / "a.mov"))
    for catalogue in (Catalogue(), Catalogue().refreshed(library)):
        for id_ in (0, shot.id + 1, 10**18 - 1):
            assert id_ not in catalogue.clips and not catalogue.shots_of(id_) and catalogue.shot_at(id_, 9) is None
            with pytest.raises(AveError, match="no shot"):
                catalogue.shot(id_)


def test_a_listing_holds_any_text_in_any_locale(library, tmp_path):
    stock(library, clip(tmp_path / "Café.mov", camera="カメラ"))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "ave_desktop", "mark", "1", "--rating", "2", "--json"]
    subprocess.run(command, check=True, capture_output=True, env=ascii_only)
    catalogue = Catalogue().refreshed(library)
    assert catalogue.shots == plain_shots(library) and catalogue.shot(1).rating == 2


def test_listing_and_suggesting_load_no_decoder(library, tmp_path):
    Shoot(tmp_path).store(library, 5)
    runs = "run(['shots', 'size:cu']) == run(['suggest', 'next', '--after', '1']) == 0"
    light = "not {'torch', 'av', 'cv2', 'PySide6', 'alembic'} & set(sys.modules)"
    check = f"import sys; from ave_desktop.cli.main import run; assert {runs} and {light}"
    subprocess.run([sys.executable, "-c", check], check=True, capture_output=True)
