"""Remembers what the installer has made, so that it replaces and removes nothing else."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

VERSIONS, PYTHONS, DOWNLOADS = "versions", "python", "downloads"
"""The folders that are wholly the installer's."""
_FILE = "installed.json"


class Record:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.exists = (folder / _FILE).is_file()
        try:
            saved = json.loads((folder / _FILE).read_bytes()) if self.exists else {}
        except ValueError:
            sys.exit(f"{folder / _FILE} is damaged. Delete {folder}, and install again.")
        self.version: str | None = saved.get("version")
        self.extras: list[str] = saved.get("extras", [])
        self.torch: str = saved.get("torch", "auto")
        self._files: dict[str, list[str]] = saved.get("files", {})
        """The checksums of all that has been written at each path."""
        self._folders: list[str] = saved.get("folders", [])

    def claim(self) -> None:
        if not self.exists and self.folder.is_dir() and any(self.folder.iterdir()):
            sys.exit(f"{self.folder} holds other files. Name a new or empty folder with --folder.")
        self._make_folder(self.folder)
        self.save()

    def save(self) -> None:
        saved = {"version": self.version, "extras": self.extras, "torch": self.torch}
        saved_paths = {"files": self._files, "folders": self._folders}
        _write(self.folder / _FILE, json.dumps(saved | saved_paths, indent=1).encode(), 0o644)

    def place(self, files: Mapping[Path, bytes]) -> list[Path]:
        """Returns the paths that it left alone, because someone else has made or changed them."""
        foreign = [path for path in files if os.path.lexists(path) and not self._is_ours(path)]
        for path, content in files.items():
            if path not in foreign:
                self._make_folder(path.parent)
                self._files[str(path)] = sorted({*self._files.get(str(path), ()), _checksum(content)})
                self.save()  # First, so that a kill leaves no file that the record doesn't know.
                is_program = content.startswith(b"#!") or path.parent.name == "MacOS"
                _write(path, content, 0o755 if is_program else 0o644)
        return foreign

    def keep_only(self, part: str, *names: str | None) -> None:
        """Whatever is in use, and so can't be deleted on Windows, goes the next time."""
        for path in (self.folder / part).glob("*"):
            if path.name not in names:
                delete_folder(path, if_possible=True)

    def remove_all(self) -> list[Path]:
        """Returns the files that it left, because someone has changed them."""
        for path in filter(self._is_ours, map(Path, self._files)):
            path.unlink()
        for part in (VERSIONS, PYTHONS, DOWNLOADS):
            with suppress(FileNotFoundError):
                delete_folder(self.folder / part)
        (self.folder / _FILE).unlink()
        for folder in sorted(self._folders, key=len, reverse=True):
            with suppress(OSError):  # It holds something else by now.
                Path(folder).rmdir()
        return [Path(name) for name in self._files if os.path.lexists(name)]

    def _is_ours(self, path: Path) -> bool:
        known = self._files.get(str(path), ())
        return bool(known) and path.is_file() and not path.is_symlink() and _checksum(path.read_bytes()) in known

    def _make_folder(self, folder: Path) -> None:
        self._folders += [str(path) for path in (folder, *folder.parents) if not path.exists()]
        folder.mkdir(parents=True, exist_ok=True)


def delete_folder(folder: Path, *, if_possible: bool = False) -> None:
    """PyTorch's paths can pass Windows' 260 characters, which the prefix lifts."""
    on_a_drive = folder.drive.endswith(":")
    shutil.rmtree(f"\\\\?\\{folder}" if on_a_drive else folder, ignore_errors=if_possible)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes, mode: int) -> None:
    """Whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
