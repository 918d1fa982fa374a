import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from ave_desktop.services import installation
from ave_desktop.services.doctor import library as library_doctor
from ave_desktop.services.doctor.examine import checks, examine
from ave_desktop.services.importing import import_footage

FORMAT_1 = Path(__file__).parents[1] / "library" / "formats" / "1.sqlite"
NO_NETWORK = """import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(99))"""


def files(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def findings(folder):
    return [(finding.health, finding.detail) for finding in library_doctor.check(str(folder))]


def faults(folder):
    return " ".join(detail for health, detail in findings(folder) if health == "fault")


@pytest.fixture
def modules(tmp_path, monkeypatch):
    """What is written here stands in for the real module, in the processes that a test starts."""
    (tmp_path / "modules").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "modules"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no models"))
    return lambda name, text: (tmp_path / "modules" / f"{name}.py").write_text(text)


@pytest.fixture
def old_library(tmp_path):
    (tmp_path / "job #1 100% é?").mkdir()
    return Path(shutil.copy(FORMAT_1, tmp_path / "job #1 100% é?" / "library.sqlite")).parent


def test_a_sound_machine_has_no_faults_and_is_left_as_it_was(modules, old_library, tmp_path):
    modules("sitecustomize", NO_NETWORK)
    (tmp_path / "home").mkdir()
    before = files(tmp_path)
    command = [sys.executable, "-m", "ave_desktop", "doctor", "--json", "--library", old_library]
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    done = subprocess.run(command, env=variables | {"HOME": str(tmp_path / "home")}, capture_output=True, text=True)
    found = json.loads(done.stdout)
    assert done.returncode == 0 and "No faults" in done.stderr, found
    areas = {"program", "device", "decoders", "analysis", "window", "player", "models", "library"}
    assert {row["area"] for row in found if row["health"] == "ok"} == areas
    assert all(row["remedy"] for row in found if row["health"] != "ok")
    assert files(tmp_path) == before


def test_it_outlives_a_broken_torch_ffmpeg_and_vlc(modules, tmp_path):
    modules("torch", "import os; print('noise'); os.abort()")
    modules("av", "raise ImportError('libavcodec.so.62: cannot open shared object file')")
    modules("vlc", "import os; os.abort()")
    done = subprocess.run([sys.executable, "-m", "ave_desktop", "doctor"], capture_output=True, text=True)
    lines = done.stdout.splitlines()
    faulty = {line.split()[0]: line + lines[place + 1] for place, line in enumerate(lines) if "FAULT" in line}
    assert done.returncode == 1 and {"device", "decoders", "player"} <= faulty.keys() and "models" not in faulty
    assert "--force-reinstall torch" in faulty["device"] and "libavcodec.so.62" in faulty["decoders"]
    assert "GB are free" in done.stdout and not (tmp_path / "library").exists()


def test_it_outlives_a_qt_that_aborts_and_a_driver_that_hangs(modules, tmp_path, monkeypatch):
    to_do = {check.area: check for check in checks(tmp_path)}
    monkeypatch.setenv("QT_QPA_PLATFORM", "nonesuch")
    modules("torch", "import time; time.sleep(600)")
    qt, driver = examine([to_do["window"], to_do["device"]._replace(patience=0.3)])
    assert qt.health == driver.health == "fault" and "nonesuch" in qt.detail and "no answer" in driver.detail


def test_offline_and_damaged_clips_are_notes_even_while_the_library_is_open(analysed, footage, tmp_path):
    card = tmp_path / "card"
    card.mkdir()
    (card / "empty.mp4").touch()
    import_footage(analysed, [card])
    with closing(sqlite3.connect(analysed.folder / "library.sqlite")) as database, database:
        database.execute("UPDATE files SET size = size + 1 WHERE CAST(path AS TEXT) LIKE '%pan.mp4'")
    found = findings(analysed.folder)
    assert found[0][0] == "ok" and "in 5 clips" in found[0][1]
    assert ("note", f"1 clip offline: {footage / 'pan.mp4'}") in found
    assert ("note", f"1 clip damaged or unsupported: {card / 'empty.mp4'}") in found and not faults(analysed.folder)


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("UPDATE alembic_version SET version_num = '99'", "newer ave-desktop"),
        ("DROP TABLE alembic_version", "not an ave-desktop library"),
        ("DELETE FROM clips", "belongs to nothing"),
    ],
)
def test_a_library_that_cannot_be_trusted_is_a_fault(old_library, statement, complaint):
    with closing(sqlite3.connect(old_library / "library.sqlite")) as database, database:
        database.execute(statement)
    assert complaint in faults(old_library)


def test_damage_on_the_disk_and_a_full_disk_are_faults(old_library, monkeypatch):
    path, whole = old_library / "library.sqlite", FORMAT_1.read_bytes()
    assert not faults(old_library)
    for damaged in (whole[: len(whole) // 2], whole[:8192] + bytes(4096) + whole[12288:], b"no database" * 100):
        path.write_bytes(damaged)
        assert "is corrupt" in faults(old_library)
    assert "can't be written" in faults(path)
    for free, health in ((1e6, "fault"), (1e9, "note"), (1e11, "ok")):
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: SimpleNamespace(free=free))
        assert findings(old_library)[-1][0] == health


def test_a_remedy_suits_the_way_the_program_was_installed(tmp_path, monkeypatch):
    error = ModuleNotFoundError(name="sklearn")
    words = shlex.split(installation.missing_module(error, "Training", "train").partition(": ")[2])
    assert words[:4] == [sys.executable, "-m", "pip", "install"]
    assert any(word.startswith("scikit-learn>=") for word in words) and not any("dask" in word for word in words)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / installation.INSTALLER_MARK).touch()
    assert installation.missing_module(error, "Sharing", "cluster").endswith("the installer again with --with cluster.")


def test_a_decoder_that_no_longer_fits_the_program_is_a_fault(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import av\nusual = av.open\n"
        "av.open = lambda file, mode, **rest: usual(file, mode, **rest, **{'r': {'gone': 1}}.get(mode, {}))"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (finding,) = examine([check for check in checks(tmp_path) if check.area == "analysis"])
    assert finding.health == "fault" and "no fault of your files (TypeError" in finding.detail
