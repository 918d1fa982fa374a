import contextlib
import io
import json
import os
import shutil

import cv2
import pytest

from ave_desktop.cli.main import run
from ave_desktop.library.library import Library
from ave_desktop.services.importing import import_footage
from made import take, tone, write_video
from samples import CLIPS, PICTURES, picture

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def _private_library(tmp_path, monkeypatch):
    monkeypatch.setenv("AVE_LIBRARY", str(tmp_path / "library"))


@pytest.fixture
def library(tmp_path):
    """Empty, and the one that `ave` uses."""
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture(scope="session")
def footage(tmp_path_factory):
    """Don't change it. edit.mp4 cuts at 40, 80 and 120 and returns to its first setup; bikes.mp4 is a real edit."""
    folder = tmp_path_factory.mktemp("footage")
    names = ("astronaut.png", "coffee.png", "astronaut.png", "rocket.jpg")
    frames = [frame for name in names for frame in take(name, 40)]
    write_video(folder / "edit.mp4", frames, tracks=[tone(6.4)], timecode="10:00:00:00")
    write_video(folder / "pan.mp4", take("motorcycle_left.png", 60, pan=2.5, zoom=1.6))
    shutil.copy(CLIPS / "bikes.mp4", folder)
    shutil.copy(PICTURES / "chelsea.png", folder / "cat.png")
    cv2.imwrite(str(folder / "face.jpg"), picture("astronaut.png")[30:210, 90:360, ::-1])
    return folder


@pytest.fixture(scope="session")
def _analysed_folder(footage, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysed")
    with Library(folder) as opened:
        summary = import_footage(opened, [footage])
    assert not summary.failures and not summary.unfinished
    return folder


@pytest.fixture
def analysed(_analysed_folder, tmp_path):
    """A private copy of a library into which `footage` was imported with the real models; the one that `ave` uses."""
    with Library(shutil.copytree(_analysed_folder, tmp_path / "library")) as opened:
        yield opened


@pytest.fixture
def ave():
    """Runs the command line in this process. Gives the parsed JSON, or standard error if `status` isn't 0."""

    def call(*words, status=0, as_json=True):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                got = run([*map(str, words), *(["--json"] if as_json else [])])
            except SystemExit as exit_:
                got = exit_.code
        assert got == status, err.getvalue()
        return err.getvalue() if status else json.loads(out.getvalue()) if as_json else out.getvalue()

    return call
