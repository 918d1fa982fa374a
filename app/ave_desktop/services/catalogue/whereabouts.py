"""Whether a clip's file is there, and which copy of it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ave_desktop.core.clip import Clip, Status, has_size
from ave_desktop.core.luts import LutRules
from ave_desktop.library.listing import Files

_GONE = "The file is not there. Plug its drive in, or import the folder that it has moved to."
_REPLACED = "The file there now is a different one. Import the folder that holds the original to relink it."


class Whereabouts(NamedTuple):
    path: str
    proxy: str | None
    why_offline: str | None
    damaged: bool

    @classmethod
    def of(cls, files: Files) -> Whereabouts:
        """Asks the drives."""
        home, copies, proxy, damaged = files
        for path, size in copies:
            if has_size(path, size):
                return cls(path, proxy if proxy and os.path.isfile(proxy) else None, None, damaged)  # noqa: PTH113
        return cls(home, proxy, _REPLACED if os.path.exists(home) else _GONE, damaged)  # noqa: PTH110

    def put(self, clip: Clip, luts: LutRules) -> Clip:
        """The clip as it is now."""
        path, proxy = Path(self.path), clip.proxy if self.proxy else None
        status, reason = (Status.OFFLINE, self.why_offline) if self.why_offline else (clip.status, clip.reason)
        return replace(clip, path=path, proxy=proxy, status=status, reason=reason, lut=luts.choose(path, clip.camera))
