"""Sets ave-desktop up in .venv, if that is still to do, and then runs it or its tests.

python3 installer/ave.py run [FOLDER]    opens the window; any other arguments of ave-desktop work too
python3 installer/ave.py test            runs the tests; further arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv

from prerequisites import (
    PINS,
    PYTHON_VERSION,
    QT_LIBRARIES,
    ROOT,
    call,
    missing_build_tools,
    missing_libraries,
    program,
    require_system_packages,
)

ENVIRONMENT = ROOT / ".venv"
PYTHON = program(ENVIRONMENT, "python")

TEST_LIBRARIES = {
    # The tests play sound through libVLC as well as through Qt, and make speech to transcribe.
    "vlc": ("libvlc5 vlc-plugin-base", "vlc-libs vlc-plugins-base"),
    "espeak-ng": ("espeak-ng", "espeak-ng"),
}


def install_packages(extra: str) -> None:
    """Skipped if it was last done with the same requirements."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + (ROOT / PINS).read_bytes() + os.fsencode(ROOT)
    digest, record = hashlib.sha256(requirements).hexdigest(), ENVIRONMENT / "installed.txt"
    if record.exists() and record.read_text() in (digest + extra, digest + "dev"):
        return
    require_system_packages(missing_build_tools())
    print("Installing into .venv. The first time this downloads 3 GB and builds OpenTimelineIO.", file=sys.stderr)
    settings, uv = ENVIRONMENT / "pyvenv.cfg", program(ENVIRONMENT, "uv")
    if not (settings.exists() and f"= {sys.version_info.major}.{sys.version_info.minor}." in settings.read_text()):
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    if not uv.exists():  # pip would build OpenTimelineIO twice.
        call(PYTHON, "-m", "pip", "install", "--quiet", "--constraint", PINS, "uv")
    call(uv, "pip", "install", "--quiet", "--python", PYTHON, "--constraints", PINS, "--editable", f".[{extra}]")
    record.write_text(digest + extra)


def main() -> int:
    if sys.version_info < tuple(map(int, PYTHON_VERSION.split("."))):
        if not (newer := shutil.which(f"python{PYTHON_VERSION}")):
            sys.exit(f"ave-desktop needs Python {PYTHON_VERSION}. installer/install.sh brings its own.")
        return subprocess.call([newer, *sys.argv])
    action, *arguments = sys.argv[1:] or [""]
    if action not in ("run", "test"):
        sys.exit(__doc__)
    require_system_packages(missing_libraries(QT_LIBRARIES | (TEST_LIBRARIES if action == "test" else {})))
    install_packages("dev" if action == "test" else "train")
    if action == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    command = [str(program(ENVIRONMENT, "ave-desktop")), *arguments]
    return subprocess.call(command) if os.name == "nt" else os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main())
