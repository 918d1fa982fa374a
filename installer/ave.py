"""Sets ave-desktop up in .venv, if that is still to do, and then runs it or its tests.

python3 installer/ave.py run [FOLDER]    opens the window; any other arguments of ave-desktop work too
python3 installer/ave.py test            runs the tests; further arguments go to pytest
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "installer" / "constraints.txt"

QT_LIBRARIES = {
    # The library, and its package on Debian and Ubuntu, and on Fedora.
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
TEST_LIBRARIES = {
    # The tests play sound through libVLC as well as through Qt, and make speech to transcribe.
    "vlc": ("libvlc5 vlc-plugin-base", "vlc-libs vlc-plugins-base"),
    "espeak-ng": ("espeak-ng", "espeak-ng"),
}


def call(*command: "str | Path") -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install_system_libraries(wanted: dict[str, tuple[str, str]]) -> None:
    """As root it installs them. For anyone else it names the command, rather than ask for a password."""
    missing = {name: packages for name, packages in wanted.items() if not ctypes.util.find_library(name)}
    if not missing:
        return
    if shutil.which("apt-get"):
        names = " ".join(debian for debian, _ in missing.values())
        commands = ["apt-get update", f"apt-get install -y --no-install-recommends {names}"]
    elif shutil.which("dnf"):
        commands = ["dnf install -y " + " ".join(fedora for _, fedora in missing.values())]
    else:
        sys.exit(f"Install these system libraries, then run this again: {', '.join(f'lib{n}' for n in missing)}")
    if os.geteuid():
        sys.exit("Qt needs some system libraries. Run this, then try again:\n  sudo " + " && sudo ".join(commands))
    for command in commands:
        call("env", "DEBIAN_FRONTEND=noninteractive", *command.split())


def install_packages(extras: str) -> None:
    """Skipped if it was last done with the same requirements."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes() + os.fsencode(ROOT)
    digest, record = hashlib.sha256(requirements).hexdigest(), ENVIRONMENT / "installed.txt"
    if record.exists() and record.read_text() in (digest + extras, digest + "[dev]"):
        return
    print(
        "Installing into .venv. The first time this downloads several gigabytes, most of it PyTorch.", file=sys.stderr
    )
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    call(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--constraint", PINS, "--editable", f".{extras}")
    record.write_text(digest + extras)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what tells users of an older one
        sys.exit("ave-desktop needs Python 3.11 or newer.")
    action, *arguments = sys.argv[1:] or [""]
    if action not in ("run", "test"):
        sys.exit(__doc__)
    if sys.platform == "linux":
        install_system_libraries(QT_LIBRARIES | (TEST_LIBRARIES if action == "test" else {}))
    install_packages("[dev]" if action == "test" else "")
    if action == "test":
        return subprocess.call([PROGRAMS / "python", "-m", "pytest", *arguments], cwd=ROOT)
    command = [str(PROGRAMS / "ave-desktop"), *arguments]
    return subprocess.call(command) if os.name == "nt" else os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main())
