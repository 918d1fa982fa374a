"""An export is whole or absent, and takes only a place that it may."""

import errno
import shutil

import pytest

from ave_desktop.core.errors import AveError, CancelledError
from ave_desktop.core.timeline import Excerpt
from ave_desktop.media.fingerprint import sample_hash
from ave_desktop.services.hand_off.exporting import export_timeline
from ave_desktop.services.outputs import write_table
from exchange.edits import saved
from made import clip, numbered, stock, write_video


@pytest.fixture
def folder(library, tmp_path):
    """Holds a clip and its proxy. The library has a timeline, Cut."""
    folder = tmp_path / "card"
    original = write_video(folder / "a.mp4", numbered(3, size=(48, 32)))
    proxy = shutil.copy(original, folder / "a_proxy.mp4")
    saved(library, [Excerpt.of(stock(library, clip(original, 3, proxy=proxy), fingerprint=sample_hash(original))[0])])
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("target", ["edl", "mp4"])
def test_force_never_replaces_footage(library, folder, target):
    (folder / "link.edl").symlink_to(folder / "a.mp4")
    (folder / "hard.edl").hardlink_to(folder / "a.mp4")
    (folder / "through").symlink_to(folder)
    shutil.copy(folder / "a.mp4", folder / "unknown.MOV")
    shutil.copy(folder / "a.mp4", folder / "misnamed.xml")
    (folder / "raw.braw").write_text("raw")
    (folder / "sound.wav").write_bytes(b"RIFF\0\0\0\0WAVE")
    before = contents(folder)
    for name in (*before, "through/a.mp4"):
        with pytest.raises(AveError, match="never replaces"):
            export_timeline(library, "Cut", target, folder / name, overwrite=True)
    assert contents(folder) == before


def test_an_offline_clip_keeps_its_place(library, folder):
    (folder / "a.mp4").unlink()
    with pytest.raises(AveError, match="never replaces footage"):
        export_timeline(library, "Cut", "edl", folder / "a.mp4", overwrite=True)


@pytest.mark.parametrize("name", ["library.sqlite", "library.sqlite-wal", "library.sqlite-journal"])
def test_the_library_is_never_replaced(library, folder, name):
    with pytest.raises(AveError, match="library's own file"):
        export_timeline(library, "Cut", "csv", library.folder / name, overwrite=True)


def test_another_file_is_replaced_only_when_asked(library, folder):
    out = folder / "cut.edl"
    out.write_text("mine")
    with pytest.raises(AveError, match="--force"):
        export_timeline(library, "Cut", "edl", out)
    assert out.read_text() == "mine"
    export_timeline(library, "Cut", "edl", out, overwrite=True)
    assert out.read_text().startswith("TITLE: Cut")


def test_two_files_are_written_together_or_not_at_all(library, folder):
    (folder / "cut-metadata.csv").write_text("mine")
    before = contents(folder)
    with pytest.raises(AveError, match=r"cut-metadata\.csv exists"):
        export_timeline(library, "Cut", "resolve", folder / "cut.xml")
    assert contents(folder) == before


def test_a_stopped_export_leaves_the_old_file(library, folder):
    def stop(_):
        raise CancelledError

    def full_disk():
        yield ["a row"]
        raise OSError(errno.ENOSPC, "No space left on device")

    (folder / "cut.txt").write_text("mine")
    before = contents(folder)
    for target in ("premiere", "mp4"):
        with pytest.raises(CancelledError):
            export_timeline(library, "Cut", target, folder / "cut.txt", overwrite=True, report=stop)
    with pytest.raises(AveError, match="No space left"):
        write_table(library, folder / "cut.txt", ["heading"], full_disk(), overwrite=True)
    assert contents(folder) == before


def test_a_file_that_appears_meanwhile_is_kept(library, folder):
    out = folder / "cut.edl"
    with pytest.raises(AveError, match="exists already"):
        export_timeline(library, "Cut", "edl", out, report=lambda _: out.write_text("mine"))
    assert out.read_text() == "mine"


@pytest.mark.parametrize(("name", "message"), [(".", "a folder"), ("absent/cut.edl", "No such file")])
def test_a_place_that_takes_no_file_is_named(library, folder, name, message):
    with pytest.raises(AveError, match=message):
        export_timeline(library, "Cut", "edl", folder / name, overwrite=True)


def test_a_table_keeps_numbers_and_disarms_formulas(library, tmp_path):
    write_table(library, tmp_path / "t.csv", ["=a"], [[-2, "-2+3", " @x", "\tx", None, "a,b"]])
    assert (tmp_path / "t.csv").read_text() == "\ufeff'=a\n-2,'-2+3,' @x,'\tx,,\"a,b\"\n"
