"""How this copy of the program was installed, and so how it is mended."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from ave_desktop.core.errors import AveError

OTIO = "opentimelineio"
INSTALLER_MARK = "made-by-installer.txt"
"""The installer leaves this in the environments that it makes."""
_EXTRA = re.compile(r"extra == ['\"]([\w-]+)")


def requirements(extra: str = "") -> dict[str, str]:
    """Those of the program itself or of one extra, by the package's name."""
    lines = [line.partition(";") for line in requires("ave-desktop") or ()]
    wanted = [package.strip() for package, _, marker in lines if "".join(_EXTRA.findall(marker)) == extra]
    return {re.split(r"[^\w.-]", package)[0]: package for package in wanted}


def missing_module(error: ModuleNotFoundError, purpose: str, extra: str) -> str:
    return f"{purpose} needs {error.name}. {add_extra(extra)}"


def add_extra(extra: str) -> str:
    """Names the packages themselves, since the project is in no index."""
    if _by_installer():
        return f"Run the installer again with --with {extra}."
    return f"Install it with: {_install_command(*requirements(extra).values())}"


def add_otio() -> str:
    """OpenTimelineIO is built from its source, which the installer passes over where there is no compiler."""
    compiler = {
        "darwin": "Apple's compiler with `xcode-select --install`",
        "win32": "Microsoft's Build Tools for Visual Studio, with “Desktop development with C++”",
    }.get(sys.platform, "g++ and make")
    then = "run the installer again" if _by_installer() else f"run: {_install_command(OTIO)}"
    return f"Install {compiler}, then {then}."


@contextmanager
def needing_otio() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != OTIO:
            raise
        raise AveError(f"An .otio file needs OpenTimelineIO, which is not installed. {add_otio()}") from error


def mend(*packages: str) -> str:
    """What to do about packages that are missing or broken; without any, about the program's own files."""
    if _by_installer():
        return "Run the installer again with --fresh."
    if not packages:
        return "Install ave-desktop again, as you did the first time."
    return f"Install it again: {_install_command('--force-reinstall', *packages)}"


def choose_torch(backend: str) -> str:
    """How to get another build of PyTorch, which is named as uv names it."""
    if _by_installer():
        return f"Run the installer again with --torch {backend}."
    return f"Use the installer with --torch {backend}: pip doesn't choose between PyTorch's builds."


def _by_installer() -> bool:
    return Path(sys.prefix, INSTALLER_MARK).exists()


def _install_command(*arguments: str) -> str:
    with_pip = [sys.executable, "-m", "pip", "install"]
    words = [*(with_pip if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]), *arguments]
    if sys.platform == "win32":  # Its shells take an unquoted > for a redirection.
        return " ".join(f'"{word}"' if ">" in word else subprocess.list2cmdline([word]) for word in words)
    return shlex.join(words)
