"""All that can be known of a file without decoding more than its first frame."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import DamagedError
from ave_desktop.media.container import explained
from ave_desktop.media.probe import Probe, probe, probe_sound
from ave_desktop.media.survey import Survey, read_through


class Outline(NamedTuple):
    facts: Probe | Clip
    """The clip itself, if the file has only sound."""
    packets: Survey | None
    essence: str


def outline(path: Path, alive: Callable[[], None] = lambda: None) -> Outline:
    """Reads the whole file, and calls `alive` all the while."""
    with explained():
        try:
            facts: Probe | Clip | None = probe(path)
        except DamagedError:
            if (facts := probe_sound(path)) is None:
                raise
        assert facts
        essence, sound_end, packets = read_through(path, alive)
    return Outline(replace(facts, sound_end=sound_end) if isinstance(facts, Probe) else facts, packets, essence)
