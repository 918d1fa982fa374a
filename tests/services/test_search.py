import multiprocessing
import os
import random
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ave_desktop.core.errors import AveError, CancelledError
from ave_desktop.core.query import Query, Term
from ave_desktop.core.query_parser import parse_query
from ave_desktop.core.speech import Line, Word
from ave_desktop.library.library import Library
from ave_desktop.library.transcripts import Transcript
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.correcting.recutting import merge_shots, split_shot
from ave_desktop.services.importing import import_footage
from ave_desktop.services.searching.follow_up import INDEXING, TRANSCRIBING, waiting_work
from ave_desktop.services.searching.indexing import index_pictures
from ave_desktop.services.searching.search import search
from ave_desktop.services.searching.transcribing import lines_of, transcribe
from ave_desktop.services.searching.word_models import BackgroundWordModel, LocalWordModel
from ave_models.pretrained import SIGLIP2_BASE, fetch
from made import clip, numbered, played, stock, take, tone, write_video
from spoken import speak

WORDS = LocalWordModel()


def find(library, typed, words=WORDS):
    return search(library, Catalogue().refreshed(library), parse_query(typed), words=words)


def places(library, typed, words=WORDS):
    return [(hit.shot.clip.name, hit.shot.start_frame) for hit in find(library, typed, words).hits]


def stop_once_stored(progress):
    if progress.stored:
        raise CancelledError


def without_weights(tmp_path, *words):
    """The command line, on a machine that has no models and no connection."""
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "no-models"), "HF_HUB_OFFLINE": "1"}
    return subprocess.run([sys.executable, "-m", "ave_desktop", *words], env=offline, capture_output=True, text=True)


@pytest.fixture(scope="module")
def _indexed_folder(_analysed_folder, tmp_path_factory):
    folder = shutil.copytree(_analysed_folder, tmp_path_factory.mktemp("indexed") / "library")
    with Library(folder) as library:
        assert index_pictures(library).pictures
    return folder


@pytest.fixture
def indexed(_indexed_folder, tmp_path):
    with Library(shutil.copytree(_indexed_folder, tmp_path / "library")) as library:
        yield library


def test_free_words_find_what_is_in_the_picture_and_nothing_else(indexed):
    assert places(indexed, "cup of coffee") == [("edit.mp4", 40)]
    assert set(places(indexed, "espresso, rocket on a launch pad")) >= {("edit.mp4", 40), ("edit.mp4", 120)}
    assert places(indexed, "giraffe") == []
    found = find(indexed, "bicycle")
    assert found.ranked and found.hits[0].shot.clip.name == "bikes.mp4"
    assert [hit.score for hit in found.hits] == sorted((hit.score for hit in found.hits), reverse=True)
    assert all(hit.shot.start_frame <= hit.frame < hit.shot.end_frame for hit in found.hits)
    assert places(indexed, 'clip:edit -"cup of coffee"') == [("edit.mp4", start) for start in (0, 80, 120)]


def test_what_is_written_comes_before_what_is_seen(indexed, tmp_path):
    for name in ("MyEspressos_01.mov", "espressomachine.mov"):
        stock(indexed, clip(tmp_path / name))
    assert places(indexed, "Espresso") == [("MyEspressos_01.mov", 0), ("edit.mp4", 40)]
    assert "2 shots are not indexed for picture search yet." in find(indexed, "espresso").notice


def test_words_that_were_searched_for_need_no_model_again(indexed):
    assert "not loaded" in find(indexed, "cup of coffee", None).notice
    assert places(indexed, "cup of coffee") == places(indexed, "Cup of  coffee", None) == [("edit.mp4", 40)]


def test_a_long_take_opens_where_the_thing_is_and_indexing_resumes_offline(library, tmp_path, monkeypatch):
    path = write_video(
        tmp_path / "take.mp4", take("rocket.jpg", 50) + take("chelsea.png", 20) + take("coffee.png", 50), 5
    )
    import_footage(library, [path])
    first, *rest = Catalogue().refreshed(library).shots
    for shot in rest:
        merge_shots(library, first.id, shot.id)
    path.unlink()
    fetch(SIGLIP2_BASE)
    connections = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: connections.append(address) or [])
    total = library.embeddings.count_waiting()
    with pytest.raises(CancelledError):
        index_pictures(library, report=stop_once_stored, device="cpu")
    assert 0 < index_pictures(library).pictures < total
    (hit,) = find(library, "tabby cat").hits
    assert 50 <= hit.frame < 70 and not connections


def test_embeddings_outlive_undo_and_reanalysis(indexed, footage):
    shot = find(indexed, "cup of coffee").hits[0].shot
    change = split_shot(indexed, shot.id, 45)
    assert INDEXING in waiting_work(indexed)
    change.undo()
    import_footage(indexed, [footage / "edit.mp4"], reanalyze=True)
    assert INDEXING not in waiting_work(indexed)
    assert places(indexed, "cup of coffee") == [("edit.mp4", 40)]


def test_another_lut_calls_for_new_embeddings(indexed, tmp_path):
    stock(indexed, clip(tmp_path / "log.mov"))
    assert index_pictures(indexed).pictures == 1
    stock(indexed, clip(tmp_path / "log.mov", lut=tmp_path / "day.cube"))
    assert indexed.embeddings.count_waiting() == 1


def test_like_ranks_similar_shots(analysed, tmp_path):
    shot = find(analysed, "clip:edit").hits[0].shot
    similar = places(analysed, f"like:{shot.id}")
    assert set(similar[:2]) == {("edit.mp4", 0), ("edit.mp4", 80)} and ("edit.mp4", 40) not in similar
    assert ("edit.mp4", 80) not in places(analysed, f"-like:{shot.id}")
    (unseen,) = stock(analysed, clip(tmp_path / "old.mov"))
    found = find(analysed, f"like:{unseen.id}")
    assert not found.hits and "imported again" in found.notice
    with pytest.raises(AveError, match="no shot 999"):
        find(analysed, "like:999")


def test_the_windows_model_runs_elsewhere_and_only_when_needed(indexed, tmp_path):
    model, before = BackgroundWordModel(), set(multiprocessing.active_children())
    with Library(tmp_path / "other") as unindexed:
        stock(unindexed, clip(tmp_path / "dog.mov"))
        assert places(unindexed, "dog", model) == [("dog.mov", 0)]
    find(indexed, "size:cu said:hello like:1", model)
    assert set(multiprocessing.active_children()) == before
    assert places(indexed, "cup of coffee", model) == [("edit.mp4", 40)]
    (process,) = set(multiprocessing.active_children()) - before
    process.kill()
    process.join()
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(model.encode, "a dog")
        model.close()
        assert isinstance(waiting.exception(), CancelledError)
    assert set(multiprocessing.active_children()) == before


def test_the_window_can_import_the_services_lightly():
    modules = ", ".join(f"ave_desktop.services.searching.{name}" for name in ("search", "transcribing", "follow_up"))
    check = f"import sys, {modules}; assert not {{'torch', 'av', 'cv2', 'transformers'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_command_line_indexes_before_it_searches(library, ave, footage):
    ave("import", footage / "face.jpg", footage / "cat.png")
    assert [shot["path"] for shot in ave("shots", "-astronaut", "kitten")] == [str(footage / "cat.png")]
    assert ave("index") == {"pictures": 0, "unfinished": None, "failures": []}


def test_without_weights_names_still_match(library, tmp_path):
    stock(library, clip(tmp_path / "dog.mov"))
    done = without_weights(tmp_path, "shots", "dog")
    assert done.returncode == 1 and "dog.mov" in done.stdout and "could not be downloaded" in done.stderr


@pytest.fixture
def scripted(library, tmp_path):
    """Two shots, cut at 100, with a word every 20 frames."""
    shots = stock(library, clip(tmp_path / "a.mov", 400, audio_channels=(2,)), [100])
    script = [
        [" Good", " morning,", " Zoë."],
        [" Don't", " go", " NEAR", " it", " OR", " go."],
        ["東", "京へ", "行く。"],
    ]
    starts = iter(range(0, 400, 20))
    lines = [[Word(text, start := next(starts), start + 15) for text in line] for line in script]
    library.transcripts.store(shots[0].clip.id, Transcript(lines, 16, True))
    return shots


@pytest.mark.parametrize(
    ("typed", "frames"),
    [
        ('said:"good morning"', [0]),
        ('said:"ZOE dont go near"', [40]),
        ("said:go", [80, 160]),
        ("said:東京", [180]),
        ("said:京へ行く", [200]),
        ("said:morning,near", [20, 100]),
        ("said:go -said:zoe", [160]),
        ("good morning", [0]),
        ('said:"near(it, OR* ""go"', [100]),
        ('said:"good OR go"', []),
        ("said:morn", []),
        ('said:"?"', []),
    ],
)
def test_said_opens_where_the_words_are(library, scripted, typed, frames):
    assert [hit.frame for hit in find(library, typed).hits] == frames


def test_no_phrase_is_taken_for_syntax(library, scripted):
    dice, catalogue = random.Random(2), Catalogue().refreshed(library)
    for _ in range(100):
        noise = "".join(dice.choices("\"'*^:(){}+-%_\\;\0 ", k=4))
        (hit,) = search(library, catalogue, Query((Term("said", (f"{noise}good {noise} morning{noise}",)),))).hits
        assert hit.frame == 0


def test_lines_are_divided_at_cuts_and_go_with_their_clip(library, scripted):
    assert lines_of(library, scripted[0]) == [Line(0, "Good morning, Zoë."), Line(60, "Don't go")]
    assert lines_of(library, scripted[1]) == [Line(100, "NEAR it OR go."), Line(180, "東京へ行く。")]
    library.clips.forget([scripted[0].clip.id], with_work=False)
    assert not list(library.transcripts.find("morning"))


def test_transcription_resumes_and_passes_over_what_it_cannot_read(library, tmp_path, ave):
    lines = {3: "We drove to the harbour before sunrise.", 44: "Could you move the camera closer to the window?"}
    talk = write_video(tmp_path / "talk.mp4", numbered(1, size=(96, 54)) * 250, 5, tracks=[speak(50, lines)])
    for name in ("gone.mov", "broken.mov"):
        stock(library, clip(tmp_path / name, audio_channels=(2,)))
    (tmp_path / "gone.mov").unlink()
    first, second = stock(library, clip(talk, 250, 5, audio_channels=(1,)), [100])
    earlier = [[Word("Old", 15, 20)], [Word("words", 220, 225)]]  # As an upgrade leaves them.
    library.transcripts.store(first.clip.id, Transcript(earlier, 0, False))
    assert "3 clips are not transcribed yet." in find(library, "said:camera").notice

    def stop_after_the_first_line(progress):
        if "talk" in progress.doing and progress.share > 0.12:
            raise CancelledError

    with pytest.raises(CancelledError):
        transcribe(library, report=stop_after_the_first_line)
    assert [line.text[:8] for shot in (first, second) for line in lines_of(library, shot)] == ["We drove", "words"]
    complaints = ave("transcribe", status=1)
    assert "gone.mov" in complaints and "broken.mov" in complaints
    assert [len(lines_of(library, shot)) for shot in (first, second)] == [1, 1]
    (found,) = ave("shots", "said:Could you move")
    assert found["id"] == second.id and abs(found["match_frame"] - 44 * 5) <= 1
    (tmp_path / "broken.mov").unlink()
    assert TRANSCRIBING not in waiting_work(library)


def test_whisper_is_needed_only_for_speech(library, tmp_path):
    def add(name, sound):
        path = write_video(tmp_path / name, numbered(20), 5, tracks=[sound])
        stock(library, clip(path, 20, 5, audio_channels=(1,)))

    add("tone.mp4", tone(4))
    assert TRANSCRIBING in waiting_work(library)
    done = without_weights(tmp_path, "transcribe")
    assert done.returncode == 0 and "1 without speech" in done.stdout and TRANSCRIBING not in waiting_work(library)
    add("talk.mp4", speak(4, {0.5: "Good morning to all of you."}))
    done = without_weights(tmp_path, "transcribe")
    assert done.returncode == 1 and "speech model" in done.stderr and TRANSCRIBING in waiting_work(library)


def test_speech_before_the_first_frame_and_after_the_last_is_transcribed(library, tmp_path):
    sound = speak(9, {0.2: "Good morning to you.", 6: "Thank you for the coffee."})
    path = write_video(
        tmp_path / "a.mkv", numbered(10, size=(96, 54)), 5, stamps=range(15, 25), tracks=[sound], sound_from=0
    )
    (shot,) = stock(library, played(path))
    transcribe(library)
    assert [line.text[:9] for line in lines_of(library, shot)] == ["Good morn", "Thank you"]
