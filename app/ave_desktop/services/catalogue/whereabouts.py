"""Whether a clip's file is there, and which copy of it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ave_desktop.core.clip import Clip, Status
from ave_desktop.core.files import Change, Stamp
from ave_desktop.core.luts import LutRules
from ave_desktop.library.listing import Files

_GONE = "The file is not there. Plug its drive in, or import the folder that it has moved to."
REPLACED = "The file there is a different one, or has been rewritten. Import it, or the folder that holds the original."


class Whereabouts(NamedTuple):
    path: str
    stamp: Stamp | None
    """Of the file that is there now, whichever that is."""
    proxy: str | None
    why_offline: str | None
    damaged: bool
    unchecked: bool = False
    """Whether only reading that file can tell if it holds the clip."""

    @classmethod
    def of(cls, files: Files) -> Whereabouts:
        """Asks the drives."""
        home, copies, proxy, damaged = files
        written = None
        for path, size, modified, changed in copies:
            if now := Stamp.if_there(path):
                change = Stamp(size, modified, changed).change_to(now)
                if change is not Change.WRITTEN:
                    small = proxy if proxy and os.path.isfile(proxy) else None  # noqa: PTH113
                    return cls(path, now, small, None, damaged, change is Change.TOUCHED)
                if path == home:
                    written = cls(path, now, proxy, REPLACED, damaged, unchecked=True)
        return written or cls(home, None, proxy, REPLACED if os.path.exists(home) else _GONE, damaged)  # noqa: PTH110

    def put(self, clip: Clip, luts: LutRules) -> Clip:
        """The clip as it is now. A copy that has no LUT of its own gets that of the clip's home."""
        path, proxy = Path(self.path), clip.proxy if self.proxy else None
        status, reason = (Status.OFFLINE, self.why_offline) if self.why_offline else (clip.status, clip.reason)
        lut = luts.choose(path, None) or luts.choose(clip.path, clip.camera)
        return replace(clip, path=path, stamp=self.stamp, proxy=proxy, status=status, reason=reason, lut=lut)
