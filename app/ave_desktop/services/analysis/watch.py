"""The first pass over a file: its frames, its cuts, and how the camera and the picture move."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError, DamagedError
from ave_desktop.media.cards import Source
from ave_desktop.media.container import open_footage, picture_stream
from ave_desktop.media.decoding import Playthrough
from ave_desktop.media.pictures import Developer
from ave_desktop.media.probe import Probe, probe, probe_sound
from ave_desktop.media.survey import survey
from ave_desktop.services.analysis.read_ahead import read_ahead
from ave_desktop.services.analysis.skim import NotOneTakeError, skim, worth_skimming
from ave_models.arrays import GLIMPSE_SIZE, Glimpse
from ave_models.cuts.detector import Boundary, CutDetector
from ave_models.motion.tracker import CameraTracker
from ave_models.sound.activity import ActivityMeter

Beat = Callable[[float], None]
"""Told the share of the file that has been seen, for every frame or packet."""


@dataclass(frozen=True)
class Watched:
    clip: Clip
    boundaries: list[Boundary]
    camera: CameraTracker
    activity: ActivityMeter


def watch(source: Source, threads: int, beat: Beat) -> Watched:
    """Looks at the proxy instead, if there is one with the same frames."""
    try:
        facts = probe(source.path)
    except DamagedError:
        if clip := probe_sound(source.path):
            return Watched(clip, [], CameraTracker(1), ActivityMeter())
        raise
    if source.proxy and (packets := survey(source.path, lambda: beat(0))):
        original = facts.clip(packets.index)
        with suppress(AveError):
            watched = _watch_file(probe(source.proxy), threads, beat)
            if (watched.clip.frames, watched.clip.rate, watched.clip.reason) == (original.frames, original.rate, None):
                return replace(watched, clip=replace(original, proxy=source.proxy))
    return _watch_file(facts, threads, beat)


def _watch_file(facts: Probe, threads: int, beat: Beat) -> Watched:
    def follow(
        glimpses: Iterable[tuple[float, Glimpse]], cuts: CutDetector | None
    ) -> tuple[CameraTracker, ActivityMeter]:
        camera, activity = CameraTracker(facts.width / facts.height), ActivityMeter()
        for seconds, glimpse in glimpses:
            camera.push(seconds, glimpse)
            activity.push(seconds, glimpse)
            if cuts:
                cuts.push(glimpse)
            beat(min(seconds / max(facts.claimed_seconds, 1), 1))
        return camera, activity

    path = facts.path
    packets = survey(path, lambda: beat(0))
    if packets and worth_skimming(packets, facts.facts["codec"]):
        with suppress(NotOneTakeError):
            return Watched(facts.clip(packets.index), [], *follow(skim(path, packets, threads), None))
    cuts = CutDetector(float(packets.index.rate(None) if packets else facts.claimed_rate or 25))
    with open_footage(path) as container:
        frames, developer = Playthrough(container, picture_stream(container, threads, rough=True)), Developer()
        glimpses = ((seconds, developer.rough(frame, GLIMPSE_SIZE)) for seconds, frame in frames)
        with closing(read_ahead(glimpses) if threads > 1 else glimpses) as ready:
            meters = follow(ready, cuts)
    return Watched(facts.clip(frames.index, frames.damage), cuts.finish(), *meters)
