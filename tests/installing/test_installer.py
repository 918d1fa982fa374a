"""The real installer and uv, offline, on a stand-in for the program and a one-file stand-in for PyTorch."""

import configparser
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest
from uv import find_uv_bin

from ave_desktop.services.installation import INSTALLER_MARK
from prerequisites import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It looks at Linux's launchers")

BORROW = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n"
"""Lends hatchling to the build, and Qt and the icon to the installed stand-in."""
PROJECT = """
build-system = {requires = [], build-backend = "backend", backend-path = ["."]}
tool.hatch.build.targets.wheel.only-include = ["stand_in.py", "borrow.pth"]
[project]
name = "ave-desktop"
version = "1"
dependencies = ["torch", "opentimelineio"]
optional-dependencies = {train = [], cluster = ["distributed"]}
scripts = {ave-desktop = "stand_in:main"}
gui-scripts = {ave-desktop-window = "stand_in:main"}
"""
PROGRAM = """
import json, sys
def main():
    found = [{{"area": {area!r}, "health": {health!r}, "detail": "A GPU.", "remedy": None}}]
    print(json.dumps(found) if "doctor" in sys.argv else {name!r})
"""


class Machine:
    def __init__(self, folder):
        self.home, self.source, index = folder / "Zoë's 家", folder / "ave desktop é", folder / "index"
        self.program = self.home / ".local/share/ave-desktop-program"
        self.command = self.home / ".local/bin/ave-desktop"
        self.entry = self.home / ".local/share/applications/ave-desktop.desktop"
        self.tools = folder / "tools"
        for made in (self.home, self.tools):
            made.mkdir()
        shutil.copytree(ROOT / "installer", self.source / "installer")
        (self.source / "pyproject.toml").write_text(PROJECT)
        (self.source / "backend.py").write_text(BORROW + "from hatchling.build import *")
        (self.source / "borrow.pth").write_text(BORROW)
        pins = dict(line.split("==") for line in (ROOT / "installer/constraints.txt").read_text().splitlines()[1:])
        for name, version in (("torch", pins["torch"]), ("torch", "99"), ("distributed", pins["distributed"])):
            write_wheel(index / name, name, version)
        self.index, self.pins = index, pins
        self.variables = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join((str(self.tools), str(Path(sys.executable).resolve().parent), "/usr/bin", "/bin")),
            "UV_OFFLINE": "1",
            "UV_DEFAULT_INDEX": index.as_uri(),
            "PIP_NO_INDEX": "1",
            "PIP_CONFIG_FILE": os.devnull,
        }
        self.release("first")

    def release(self, name, health="ok", area="device"):
        (self.source / "stand_in.py").write_text(PROGRAM.format(name=name, health=health, area=area))

    def run(self, *command, status=0):
        done = subprocess.run(command, env=self.variables, cwd=self.home, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout.strip() or done.stderr

    def install(self, *words, status=0):
        return self.run(
            sys.executable, self.source / "installer/install.py", "--uv", find_uv_bin(), *words, status=status
        )

    def script(self, *words, status=0):
        return self.run("sh", self.source / "installer/install.sh", *words, status=status)

    def tool(self, name, script):
        (self.tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.tools / name).chmod(0o755)

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.home.rglob("*")}

    def versions(self):
        return set((self.program / "versions").iterdir())


def write_wheel(folder, name, version):
    folder.mkdir(parents=True, exist_ok=True)
    wheel, about = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    with ZipFile(folder / wheel, "w") as archive:
        archive.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{about}/RECORD", "")
    with (folder / "index.html").open("a") as page:
        page.write(f'<a href="{wheel}">{wheel}</a>')


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_one_step_installs_and_uninstalling_leaves_the_home_as_it_was(machine):
    library = machine.home / ".local/share/ave-desktop"
    library.mkdir(parents=True)
    (library / "library.sqlite").write_text("the editor's work")
    before = machine.files()
    makers_script = f'mkdir -p "$UV_UNMANAGED_INSTALL"; ln -s "{find_uv_bin()}" "$UV_UNMANAGED_INSTALL/uv"'
    machine.tool("curl", f"echo '{makers_script}' > \"$3\"")

    said = machine.script()
    assert "the Python on this machine is used" in said and "the default build is used" in said
    assert "All but .otio files will work" in said
    assert "put " + str(machine.command.parent) in said
    (version,) = machine.versions()
    assert (version / INSTALLER_MARK).exists() and any(version.glob(f"lib/*/*/torch-{machine.pins['torch']}.dist-info"))
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(machine.entry, encoding="utf-8")
    assert machine.run(machine.command) == machine.run("sh", "-c", entry["Desktop Entry"]["Exec"]) == "first"
    assert Path(entry["Desktop Entry"]["Icon"]).read_bytes().startswith(b"\x89PNG")

    for name in ("curl", "wget"):
        machine.tool(name, "exit 6")
    machine.script("uninstall")
    assert machine.files() == before
    assert "uv could not be downloaded" in machine.script(status=1) and machine.files() == before


def test_an_upgrade_keeps_its_choices_and_one_that_fails_changes_nothing(machine):
    machine.install("--with", "cluster")
    first = machine.versions()
    machine.release("faulty", health="fault", area="models")
    assert "The version that you had still works" in machine.install(status=1)
    (machine.source / "stand_in.py").write_text("no Python")
    assert "doesn't start" in machine.install(status=1)
    machine.release("second")
    assert "could not be installed" in machine.install("--torch", "cu126", status=1)
    assert machine.run(machine.command) == "first" and machine.versions() == first

    write_wheel(machine.index / "opentimelineio", "opentimelineio", machine.pins["opentimelineio"])
    machine.install()
    (second,) = machine.versions() - first
    assert machine.run(machine.command) == "second" and any(second.glob("lib/*/*/distributed-*"))
    assert any(second.glob("lib/*/*/opentimelineio-*"))
    assert first < machine.versions()
    machine.release("third", health="fault", area="player")
    machine.install("--fresh")
    assert machine.run(machine.program / "ave-desktop-window") == "third"
    assert len(machine.versions()) == 2 and second in machine.versions()


def test_a_gpu_that_its_build_cannot_use_gets_the_build_for_the_cpu(machine):
    machine.tool("nvidia-smi", "")
    without_backend = '$(echo "$*" | sed "s/--torch-backend [a-z]*//")'
    machine.tool("uv", f'set -f; echo "$*" >> "$HOME/calls"; exec "{find_uv_bin()}" {without_backend}')
    machine.release("first", health="fault")
    program = machine.home.parent / "program"
    machine.install("--uv", machine.tools / "uv", "--folder", program, status=1)
    installs = [call for call in (machine.home / "calls").read_text().splitlines() if "--excludes" in call]
    assert [call.partition("--torch-backend ")[2] for call in installs] == ["auto --dry-run", "auto", "cpu"]
    assert not any((program / "versions").iterdir()) and not machine.command.exists()


def test_what_the_installer_did_not_make_is_never_replaced_or_removed(machine):
    footage = machine.home / "footage"
    (footage / "versions").mkdir(parents=True)
    assert "holds other files" in machine.install("--folder", footage, status=1)
    assert "is not installed" in machine.install("uninstall", "--folder", footage, status=1)
    assert [path.name for path in footage.iterdir()] == ["versions"]

    machine.command.parent.mkdir(parents=True)
    machine.command.write_text("someone else's")
    assert f"{machine.command} was made or changed by someone else" in machine.install()
    machine.entry.write_text("edited")
    (machine.program / "notes.txt").write_text("notes")
    assert str(machine.entry) in machine.install("uninstall")
    left = {path: content for path, content in machine.files().items() if content}
    assert left == {
        machine.command: b"someone else's",
        machine.entry: b"edited",
        machine.program / "notes.txt": b"notes",
    }
