"""Where each system keeps programs and commands, and the files that put ave-desktop in its menu."""

import os
import plistlib
import re
import shlex
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import UUID

NAME = "ave-desktop"
_ABOUT = "Organise footage into tagged shots, setups and scenes"
_WHY_ACCESS = "To read the footage that you import, and to save exports where you choose."
_GUARDED_PLACES = ("DesktopFolder", "DocumentsFolder", "DownloadsFolder", "RemovableVolumes", "NetworkVolumes")
_APPLET = """on run
    startWindow({{}})
end run
on open dropped
    startWindow(dropped)
end open
on startWindow(dropped)
    set invocation to "{command}"
    repeat with footage in dropped
        set invocation to invocation & " " & quoted form of POSIX path of footage
    end repeat
    do shell script invocation & " >/dev/null 2>&1 || true"
end startWindow"""
"""It waits for the window, since that has the applet's permissions only while the applet runs."""

_EMPTY_LINK = struct.pack("<I16s40xI16x", 76, UUID("00021401-0000-0000-c000-000000000046").bytes_le, 1)
"""A shell link's header: its size, its class, and a normal window."""
# WScript.Shell, the usual way, mangles paths outside the machine's code page. Paths come in variables, to stay text.
_FILL_LINK = """$ErrorActionPreference = 'Stop';
$link = (New-Object -ComObject Shell.Application).NameSpace($env:AVE_FOLDER).ParseName('empty.lnk').GetLink;
$link.Path = $env:AVE_TARGET; $link.Description = $env:AVE_ABOUT; $link.SetIconLocation($env:AVE_ICON, 0);
$link.Save()""".replace("\n", " ")


class System(NamedTuple):
    folder: Path
    """For the program. It is never the folder of the default library."""
    commands: Path
    menu: Path
    icon_format: str
    entry: Callable[[Path, Path, bytes], dict[Path, bytes]]
    """Takes the menu's folder, the program that opens the window and the icon, and gives the files to write."""


def this_system(name: str = sys.platform) -> System:
    home = Path.home()
    if name == "win32":
        local, roaming = Path(os.environ["LOCALAPPDATA"]), Path(os.environ["APPDATA"])
        on_path, menu = local / "Microsoft/WindowsApps", roaming / "Microsoft/Windows/Start Menu/Programs"
        return System(local / "Programs" / NAME, on_path, menu, "ico", _shortcut)
    if name == "darwin":
        folder = home / "Library/Application Support" / f"{NAME}-program"
        return System(folder, home / ".local/bin", home / "Applications", "icns", _bundle)
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    return System(data / f"{NAME}-program", home / ".local/bin", data / "applications", "png", _desktop_entry)


def draw_icon(python: Path, icon_format: str) -> bytes:
    command = [str(python), "-B", "-I", str(Path(__file__).with_name("draw_icon.py")), icon_format]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def _desktop_entry(menu: Path, window: Path, icon: bytes) -> dict[Path, bytes]:
    picture = window.with_name("icon.png")
    argument = re.sub(r'["`$\\]', r"\\\g<0>", str(window)).replace("%", "%%")
    values = {
        "Type": "Application",
        "Name": NAME,
        "GenericName": "Footage organizer",
        "Comment": _ABOUT,
        # GLib looks for the first word before it undoes the doubling of a %.
        "Exec": ("env " if "%" in argument else "") + f'"{argument}" %F',
        "Icon": str(picture),
        "Categories": "AudioVideo;Video;AudioVideoEditing;",
        "StartupWMClass": NAME,
    }
    lines = (f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in values.items())
    return {picture: icon, menu / f"{NAME}.desktop": os.fsencode("\n".join(("[Desktop Entry]", *lines, "")))}


def _bundle(menu: Path, window: Path, icon: bytes) -> dict[Path, bytes]:
    """macOS grants access to folders only to a compiled program, so the window is started by an AppleScript applet."""
    command = shlex.quote(str(window)).replace("\\", "\\\\").replace('"', '\\"')
    with TemporaryDirectory() as folder:
        bundle = Path(folder, f"{NAME}.app")
        subprocess.run(["osacompile", "-o", bundle, "-e", _APPLET.format(command=command)], check=True)
        contents = bundle / "Contents"
        about = plistlib.loads((contents / "Info.plist").read_bytes())
        (contents / "MacOS" / about["CFBundleExecutable"]).rename(contents / "MacOS" / NAME)
        about.pop("CFBundleIconName", None)  # It would win over the file.
        about |= {
            "CFBundleName": NAME,
            "CFBundleIdentifier": f"local.{NAME}",
            "CFBundleExecutable": NAME,
            "CFBundleIconFile": "icon.icns",
            "LSUIElement": True,  # The window has its own icon in the Dock.
            **{f"NS{place}UsageDescription": _WHY_ACCESS for place in _GUARDED_PLACES},
        }
        (contents / "Info.plist").write_bytes(plistlib.dumps(about))
        (contents / "Resources" / "icon.icns").write_bytes(icon)
        subprocess.run(["codesign", "--force", "--sign", "-", bundle], check=True)
        return {menu / path.relative_to(folder): path.read_bytes() for path in bundle.rglob("*") if path.is_file()}


def _shortcut(menu: Path, window: Path, icon: bytes) -> dict[Path, bytes]:
    picture = window.with_name("icon.ico")
    with TemporaryDirectory() as folder:
        link = Path(folder, "empty.lnk").resolve()
        link.write_bytes(_EMPTY_LINK)
        values = {
            "AVE_FOLDER": str(link.parent),
            "AVE_TARGET": str(window),
            "AVE_ICON": str(picture),
            "AVE_ABOUT": _ABOUT,
        }
        subprocess.run(["powershell", "-NoProfile", "-Command", _FILL_LINK], env=os.environ | values, check=True)
        return {picture: icon, menu / f"{NAME}.lnk": link.read_bytes()}
