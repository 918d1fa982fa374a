"""What passes between the importing process and its workers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ave_desktop.core.analysis import Span
from ave_desktop.core.errors import AveError
from ave_desktop.core.files import FileState, Fingerprint
from ave_desktop.core.luts import LutRules
from ave_desktop.media.cards import Source


@dataclass(frozen=True)
class Job:
    source: Source
    file: FileState
    fingerprint: Fingerprint
    luts: LutRules = field(default_factory=LutRules)
    pinned: tuple[Span, ...] = ()
    clip_id: int | None = None
    """Of the clip that is being analysed again."""
    facts_changed: bool = False
    """Whether this file's timecode or timing is no longer that of the clip's other copies."""


class OnlyAProxyError(AveError):
    """The file shows what its original does, so it is no clip of its own."""


class Bench(NamedTuple):
    """What a worker gives each step that it runs."""

    threads: int = 1
    may_use_gpu: bool = False
    beat: Callable[[float], None] = lambda _share: None
    """To be called all the time, with the share of the step that is done. A step that doesn't is taken to hang."""
    send: Callable[[Any], None] = lambda _piece: None
    """Hands over a piece of the result, and waits if there is no room for it yet."""
