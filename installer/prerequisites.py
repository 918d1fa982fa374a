"""What a checkout's set-up and the installer both need."""

from __future__ import annotations

import ctypes.util
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = Path("installer", "constraints.txt")
"""Relative to ROOT, where commands run, since uv splits this argument at spaces."""
FROM_SOURCE = Path("installer", "built-from-source.txt")
PYTHON_VERSION = "3.15"
BUILD_VARIABLES = {
    "CMAKE_ARGS": "-DPYBIND11_FINDPYTHON=ON",  # Or OpenTimelineIO's build takes the first Python on the PATH.
    "UV_COMPILE_BYTECODE": "1",  # Or the first start is slow, and every start where bytecode can't be saved.
}

Packages = tuple[str, str]
"""What to install on Debian and Ubuntu, and on Fedora."""

QT_LIBRARIES = {
    "EGL": ("libegl1", "libglvnd-egl"),
    "GL": ("libgl1", "libglvnd-glx"),
    "dbus-1": ("libdbus-1-3", "dbus-libs"),
    "fontconfig": ("libfontconfig1", "fontconfig"),
    "glib-2.0": ("libglib2.0-0", "glib2"),
    "gssapi_krb5": ("libgssapi-krb5-2", "krb5-libs"),
    "pulse": ("libpulse0", "pulseaudio-libs"),
    "va-drm": ("libva-drm2", "libva"),
    "X11-xcb": ("libx11-xcb1", "libX11-xcb"),
    "Xrandr": ("libxrandr2", "libXrandr"),
    "xcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "xcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "xcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "xcb-shape": ("libxcb-shape0", "libxcb"),
    "xkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def program(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def call(*command: str | Path) -> None:
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | BUILD_VARIABLES):
        sys.exit(status)


def missing_libraries(wanted: dict[str, Packages]) -> dict[str, Packages]:
    absent = (name for name in wanted if sys.platform == "linux" and not ctypes.util.find_library(name))
    return {f"lib{name}": wanted[name] for name in absent}


def missing_build_tools() -> dict[str, Packages]:
    """What building OpenTimelineIO needs on Linux. It brings its own CMake."""
    tools = {"g++": ("g++", "gcc-c++"), "make": ("make", "make")}
    missing = {name: packages for name, packages in tools.items() if not shutil.which(name)}
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        missing["Python's headers"] = (f"python{PYTHON_VERSION}-dev", f"python{PYTHON_VERSION}-devel")
    return missing if sys.platform == "linux" else {}


def install_system_packages(missing: dict[str, Packages], purpose: str) -> bool:
    """As root it installs them. Anyone else is shown the commands, and in a terminal is asked whether to run them."""
    if not missing:
        return True
    debian, fedora = (" ".join(names) for names in zip(*missing.values()))
    if shutil.which("apt-get"):
        commands = ["apt-get update", f"apt-get install -y --no-install-recommends {debian}"]
    elif shutil.which("dnf"):
        commands = [f"dnf install -y {fedora}"]
    else:
        print(f"{purpose} needs these system packages: {', '.join(missing)}", file=sys.stderr)
        return False
    as_root = ["sudo"] if os.geteuid() else []
    if as_root:
        print(f"{purpose} needs some system packages:\n  sudo " + " && sudo ".join(commands), file=sys.stderr)
        if not (sys.stdin.isatty() and shutil.which("sudo") and input("Run that now? [y/N] ").lower() in ("y", "yes")):
            return False
    quietly = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive"]
    return all(subprocess.call([*quietly, *command.split()]) == 0 for command in commands)


def require_system_packages(missing: dict[str, Packages]) -> None:
    if not install_system_packages(missing, "ave-desktop"):
        sys.exit("Install those, then try again.")
