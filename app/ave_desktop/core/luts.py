"""Which viewing LUT a clip gets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class LutRules:
    folders: Mapping[Path, Path] = field(default_factory=dict)
    cameras: Mapping[str, Path] = field(default_factory=dict)

    def choose(self, path: Path, camera: str | None) -> Path | None:
        """The nearest folder's, else the camera's."""
        by_folder = (self.folders[folder] for folder in (path, *path.parents) if folder in self.folders)
        return next(by_folder, self.cameras.get(camera or "")) if self.folders or self.cameras else None
