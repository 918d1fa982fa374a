"""Each system's launcher, made in temporary folders."""

import os
import plistlib
import re
import subprocess
import sys
from ast import literal_eval
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from platformdirs import macos, unix

from building import torch_backend
from install import add_launchers
from launchers import draw_icon, this_system
from record import Record

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Its stand-ins are shell scripts")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's $家 `100%`"
    folder.mkdir()
    for name, value in {"HOME": folder, "LOCALAPPDATA": folder / "Local", "APPDATA": folder / "Roaming"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return folder


def installed(name, tmp_path):
    system = this_system(name)
    for program in ("ave-desktop", "ave-desktop-window"):
        script(tmp_path / "version/bin" / program, f'echo {program} "$@"')
    record = Record(system.folder)
    record.claim()
    add_launchers(record, system, tmp_path / "version", draw_icon(Path(sys.executable), system.icon_format))
    return system


def picture(path):
    image = Image.open(BytesIO(path.read_bytes()))
    assert len(image.convert("RGBA").getcolors(10**6)) > 3
    return image.format, image.width


def test_linux_escapes_its_entry_as_the_specification_says(home, tmp_path):
    system = installed("linux", tmp_path)
    lines = (home / ".local/share/applications/ave-desktop.desktop").read_text().splitlines()
    escaped = f"{tmp_path}/Zoë's \\\\$家 \\\\`100%%\\\\`/.local/share/ave-desktop-program/ave-desktop-window"
    assert f'Exec=env "{escaped}" %F' in lines and f"Icon={system.folder}/icon.png" in lines
    assert picture(system.folder / "icon.png") == ("PNG", 512)
    assert not system.folder.is_relative_to(unix.Unix("ave-desktop").user_data_path)


OSACOMPILE = """mkdir -p "$2/Contents/MacOS" "$2/Contents/Resources"; cd "$2/Contents"
printf 'compiled' > MacOS/droplet; printf %s "$4" > Resources/main.scpt
echo '<plist><dict><key>CFBundleExecutable</key><string>droplet</string></dict></plist>' > Info.plist"""


def test_macos_gets_a_signed_applet_that_may_ask_for_the_editors_folders(home, tmp_path, monkeypatch):
    script(tmp_path / "tools/osacompile", OSACOMPILE)
    script(tmp_path / "tools/codesign", 'cp "$4/Contents/Info.plist" "$4/Contents/signed"')
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)
    system = installed("darwin", tmp_path)
    contents = home / "Applications/ave-desktop.app/Contents"
    about = plistlib.loads((contents / "signed").read_bytes())
    assert about == plistlib.loads((contents / "Info.plist").read_bytes())
    assert all(
        about[f"NS{place}UsageDescription"] for place in ("DesktopFolder", "DocumentsFolder", "RemovableVolumes")
    )
    program = contents / "MacOS" / about["CFBundleExecutable"]
    assert program.read_text() == "compiled" and os.access(program, os.X_OK)
    # AppleScript escapes text as Python does.
    command = literal_eval(re.search('set invocation to (".*")', (contents / "Resources/main.scpt").read_text())[1])
    assert subprocess.check_output(["sh", "-c", f"{command} 'day 1'"], text=True) == "ave-desktop-window day 1\n"
    assert picture(contents / "Resources" / about["CFBundleIconFile"]) == ("ICNS", 512)
    assert not system.folder.is_relative_to(macos.MacOS("ave-desktop").user_data_path)
    Record(system.folder).remove_all()
    assert not any(home.iterdir())


def test_windows_gets_a_shortcut_whose_paths_reach_powershell_as_text(home, tmp_path, monkeypatch):
    script(tmp_path / "tools/powershell", 'printf "%s\\n" "$AVE_TARGET" "$AVE_ICON" > "$AVE_FOLDER/empty.lnk"')
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)
    system = installed("win32", tmp_path)
    target, icon = (home / "Roaming/Microsoft/Windows/Start Menu/Programs/ave-desktop.lnk").read_text().splitlines()
    assert subprocess.check_output([target], text=True) == "ave-desktop-window\n"
    assert picture(Path(icon)) == ("ICO", 256) and (home / "Local/Microsoft/WindowsApps/ave-desktop").exists()
    Record(system.folder).remove_all()
    assert not any(home.iterdir())


def test_the_torch_build_follows_the_hardware(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [torch_backend("auto", system) for system in ("linux", "win32", "darwin")] == ["cpu", "cpu", None]
    script(tmp_path / "nvidia-smi", "")
    assert [torch_backend(wanted, "linux") for wanted in ("auto", "cpu", "default")] == ["auto", "cpu", None]
