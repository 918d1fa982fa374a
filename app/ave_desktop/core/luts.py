"""Which viewing LUT a clip gets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class LutRules:
    folders: Mapping[Path, Path] = field(default_factory=dict)
    cameras: Mapping[str, Path] = field(default_factory=dict)

    def rule_for(self, path: Path, camera: str | None) -> Path | str | None:
        """The nearest folder that has a LUT, else the camera if it has one."""
        folders = (folder for folder in (path, *path.parents) if folder in self.folders) if self.folders else iter(())
        return next(folders, camera if camera in self.cameras else None)

    def cube(self, target: Path | str | None) -> Path | None:
        return self.folders.get(target) if isinstance(target, Path) else self.cameras.get(target or "")

    def choose(self, path: Path, camera: str | None) -> Path | None:
        return self.cube(self.rule_for(path, camera))
