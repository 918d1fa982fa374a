"""Files that take each other's names, and clips that leave the library while an import runs."""

import shutil

from ave_desktop.media.fingerprint import sample_hash
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.importing import import_footage
from ave_desktop.services.intake import Intake
from made import clip, stock


def imported(library, path, size):
    path.write_bytes(b"footage" * size)
    return stock(library, clip(path), fingerprint=sample_hash(path), model=analysis_version())[0]


def test_renumbered_files_keep_their_shots(library, tmp_path):
    ids = [imported(library, tmp_path / f"{number}.mp4", number).id for number in (1, 2)]
    for number in (2, 1):
        (tmp_path / f"{number}.mp4").rename(tmp_path / f"{number + 1}.mp4")
    assert import_footage(library, sorted(tmp_path.glob("*.mp4"))).relinked == 2
    shots = Catalogue().refreshed(library).shots
    assert {shot.clip.name: shot.id for shot in shots} == {"2.mp4": ids[0], "3.mp4": ids[1]}


def test_a_clip_that_is_forgotten_during_an_import_is_analysed_as_new(library, tmp_path):
    shot = imported(library, tmp_path / "a.mp4", 1)
    intake = Intake(library, reanalyze=False)
    (source,) = intake.scan([shutil.copy(shot.clip.path, tmp_path / "copy.mp4")])
    library.clips.forget([shot.clip.id], with_work=False)
    assert intake.plan(source).file.path == tmp_path / "copy.mp4"
