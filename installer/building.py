"""Builds one version of the program, in an environment of its own, with uv."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from prerequisites import (
    BUILD_VARIABLES,
    FROM_SOURCE,
    PINS,
    PYTHON_VERSION,
    ROOT,
    install_system_packages,
    missing_build_tools,
    program,
)
from record import DOWNLOADS, PYTHONS, delete_folder

SPEECH_ON_CUDA = "nvidia-cublas-cu12"
"""CTranslate2 needs an older cuBLAS than PyTorch's latest builds bring."""
MARK = "made-by-installer.txt"
"""By this the program knows to name the installer in its remedies."""


class BuildError(Exception):
    """The message says what to do."""


class DeviceError(BuildError):
    """PyTorch was installed, and can't compute."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def torch_backend(wanted: str, system: str = sys.platform) -> str | None:
    """As uv's --torch-backend takes it; None for the default build, which on a Mac has the GPU in it.

    Left to itself, uv takes a large build for Intel's GPUs wherever there is one, and the program doesn't use those.
    """
    if wanted != "auto":
        return None if wanted == "default" else wanted
    if system == "darwin":
        return None
    return "auto" if any(map(shutil.which, ("nvidia-smi", "rocm_agent_enumerator"))) else "cpu"


def unmet_need() -> str | None:
    """What this machine lacks for the pinned wheels to fit it."""
    if sys.platform == "darwin":
        fits = "ARM64" in platform.version() and _at_least(platform.release(), 24)  # The kernel's, even under Rosetta.
        return None if fits else "macOS 15 or newer, on Apple silicon"
    if sys.platform == "linux":
        needed = 39 if platform.machine() == "aarch64" else 34
        return None if _at_least(platform.libc_ver()[1], 2, needed) else f"a Linux with glibc 2.{needed} or newer"
    return None


def _at_least(version: str, *least: int) -> bool:
    return tuple(map(int, re.findall(r"\d+", version))) >= least


def downloads_name() -> str:
    """The cache is named after PyTorch's version, so that the gigabytes of an earlier one can be told apart."""
    return "torch-" + "".join(re.findall(r"^torch==(\S+)", (ROOT / PINS).read_text(), re.MULTILINE))


class Builder:
    def __init__(self, uv: str, folder: Path, environment: Path) -> None:
        self._uv, self._environment = uv, environment
        python = str(program(environment, "python"))
        self._pip_install = ["pip", "install", "--python", python, "--constraints", str(PINS)]
        self._variables = {
            **BUILD_VARIABLES,
            "UV_CACHE_DIR": str(folder / DOWNLOADS / downloads_name()),
            **{name: value for name, value in os.environ.items() if name != "UV_TORCH_BACKEND"},
            "UV_PYTHON_INSTALL_DIR": str(folder / PYTHONS),
        }

    def build(self, extras: list[str], torch: str) -> None:
        """A driver can be new enough for a build of PyTorch whose kernels the card is too old for."""
        self._make_environment()
        self._install(extras, torch)
        self._build_from_source()
        if torch != "cpu" and shutil.which("nvidia-smi") and not self._run(*self._pip_install, SPEECH_ON_CUDA):
            say("Speech will be transcribed on the CPU.")
        try:
            self._try_out()
        except DeviceError:
            if torch != "auto" or torch_backend(torch) != "auto":
                raise
            say("That build can't use this GPU, so the one for the CPU is installed.")
            delete_folder(self._environment)
            self.build(extras, "cpu")

    def _make_environment(self) -> None:
        """With a Python of its own, which no upgrade of the system takes away; failing that, with one that is here."""
        say(f"Getting Python {PYTHON_VERSION}.")
        if self._make_with("--managed-python", "--python", PYTHON_VERSION):
            return
        if self._make_with("--no-python-downloads", "--python", PYTHON_VERSION):
            say("It could not be downloaded, so the Python on this machine is used.")
            return
        raise BuildError(f"Python could not be downloaded. Check the connection, or install Python {PYTHON_VERSION}.")

    def _install(self, extras: list[str], torch: str) -> None:
        command = [*self._pip_install, f".[{','.join(extras)}]", "--excludes", str(FROM_SOURCE)]
        command += ["--only-binary", ":all:", "--no-binary", "ave-desktop"]
        if backend := torch_backend(torch):
            say("Looking for the build of PyTorch that suits this machine.")
            chosen = [*command, "--torch-backend", backend]
            if torch != "auto" or self._run(*chosen, "--dry-run", quietly=True):
                command = chosen
            else:
                say("It could not be downloaded, so the default build is used.")
        say("Installing the packages. The first time this downloads up to 3 GB.")
        if not self._run(*command):
            raise BuildError("The packages could not be installed. Check the connection and the free space.")
        (self._environment / MARK).write_text("The installer replaces this folder at an upgrade.\n")

    def _build_from_source(self) -> None:
        """The program works without it, so a machine with no compiler is only told what it lacks."""
        install_system_packages(missing_build_tools(), "Reading and writing .otio files")
        say("Building OpenTimelineIO. The first time this takes a few minutes.")
        if not self._run(*self._pip_install, "--requirements", str(FROM_SOURCE), quietly=True):
            say("It could not be built. All but .otio files will work without it.")

    def _try_out(self) -> None:
        """Apart from the editor's library, models and display. A broken VLC is reported, but is no reason to stop."""
        say("Trying it out.")
        command = [str(program(self._environment, "ave-desktop")), "doctor", "--json"]
        with TemporaryDirectory() as empty:
            apart = {"AVE_LIBRARY": empty, "HF_HUB_CACHE": empty, "QT_QPA_PLATFORM": "offscreen"}
            done = subprocess.run(command, capture_output=True, errors="replace", env=os.environ | apart)
        if not done.stdout:
            raise BuildError(f"The new version doesn't start:\n{done.stderr[-2000:]}")
        findings = json.loads(done.stdout)
        for found in findings:
            if found["area"] in ("device", "otio") or found["health"] == "fault":
                say(f"  {found['area']}: {found['detail']} {found['remedy'] or ''}".rstrip())
        if faulty := {found["area"] for found in findings if found["health"] == "fault"} - {"player"}:
            raise (DeviceError if faulty == {"device"} else BuildError)("The new version doesn't work on this machine.")

    def _make_with(self, *choice: str) -> bool:
        return self._run("venv", "--no-project", *choice, str(self._environment), quietly=True)

    def _run(self, *arguments: str, quietly: bool = False) -> bool:
        done = subprocess.run([self._uv, *arguments], cwd=ROOT, env=self._variables, capture_output=quietly)
        return done.returncode == 0
