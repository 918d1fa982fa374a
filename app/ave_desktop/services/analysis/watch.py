"""The first pass over a file, in steps that workers run: its frames, its cuts, and how camera and picture move."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import DamagedError
from ave_desktop.media.container import open_footage
from ave_desktop.media.decoder import Decoder
from ave_desktop.media.decoding import Playthrough
from ave_desktop.media.hardware import hardware_decoder
from ave_desktop.media.likeness import is_proxy_of
from ave_desktop.media.outline import Outline, outline
from ave_desktop.media.pictures import Developer, Frame
from ave_desktop.media.probe import Probe
from ave_desktop.media.reader import FrameReader
from ave_desktop.media.survey import Survey
from ave_desktop.services.analysis.messages import Bench
from ave_desktop.services.analysis.parts import Part
from ave_desktop.services.analysis.read_ahead import read_ahead
from ave_desktop.services.analysis.skim import skim
from ave_desktop.services.analysis.spans import picture_size, sample_frames
from ave_desktop.services.analysis.stretches import NotOneTakeError
from ave_models.arrays import GLIMPSE_SIZE, Floats, Glimpse, Picture
from ave_models.cuts.detector import CutDetector
from ave_models.motion.tracker import CameraTracker
from ave_models.sound.activity import ActivityMeter


@dataclass
class Notes:
    """What was seen of some frames in a row."""

    camera: CameraTracker
    activity: ActivityMeter
    measures: Floats | None = None
    """The cut detector's row for each frame, unless a skim has shown that they hold no cut."""
    pictures: dict[int, Picture] = field(default_factory=dict)
    """Of frames that are likely to be sampled, and were decoded anyway."""


def read_outline(bench: Bench, path: Path) -> Outline:
    return outline(path, lambda: bench.beat(0))


def compare_proxy(_bench: Bench, proxy: Path, original: Path) -> bool:
    return is_proxy_of(proxy, original)


def skim_part(bench: Bench, facts: Probe, packets: Survey, part: Part, take: Clip | None) -> Notes | None:
    """None if it isn't one unbroken take. Keeps the key frames that would stand for `take`, if it is one shot."""
    developer, pictures = Developer(take.lut if take else None), {}
    wanted = set(sample_frames(take, 0, take.frames)) if take else set()

    def glance(number: int, frame: Frame) -> Glimpse:
        if take and number in wanted and frame.key_frame:  # The others are the worse for being decoded roughly.
            pictures[number] = developer.picture(frame, picture_size(take))
        return developer.rough(frame, GLIMPSE_SIZE)

    with suppress(NotOneTakeError):
        notes = _note_part(bench, facts, packets, part, skim(facts.path, packets, part, bench.threads, glance), None)
        return replace(notes, pictures=pictures)
    return None


def watch_part(bench: Bench, facts: Probe, packets: Survey, part: Part) -> Notes:
    """Raises DamagedError unless its frames are just those that the packets promised."""
    cuts, developer = CutDetector(float(packets.index.rate(None))), Developer()
    with FrameReader(facts.path, packets.index, bench.threads, rough=True, hardware=_hardware(bench)) as reader:
        glimpses = (developer.rough(frame, GLIMPSE_SIZE) for frame in reader.frames(part.lead, part.end))
        with closing(read_ahead(glimpses) if bench.threads > 1 else glimpses) as ready:
            notes = _note_part(bench, facts, packets, part, enumerate(ready, part.lead), cuts)
    notes.measures = cuts.measures()[part.start - part.lead :]
    return notes


def watch_whole(bench: Bench, facts: Probe) -> tuple[Clip, Notes]:
    """Takes the frames as they come, so it also reads files that are damaged or whose clock jumps."""
    notes, cuts, developer = blank_notes(facts), CutDetector(float(facts.claimed_rate or 25)), Developer()
    with open_footage(facts.path, probed=True, hardware=_hardware(bench)) as container:
        frames = Playthrough(Decoder(container, bench.threads, rough=True))
        glimpses = ((seconds, developer.rough(frame, GLIMPSE_SIZE)) for seconds, frame in frames)
        with closing(read_ahead(glimpses) if bench.threads > 1 else glimpses) as ready:
            for seconds, glimpse in ready:
                cuts.push(glimpse)
                _note(notes, seconds, glimpse)
                bench.beat(min(seconds / max(facts.claimed_seconds, 1), 1))
    if frames.damage and _hardware(bench):
        raise DamagedError(frames.damage)  # It may be the GPU's doing, so the CPU gets to try.
    notes.measures = cuts.measures()
    return facts.clip(frames.index, frames.damage), notes


def blank_notes(picture: Probe | Clip) -> Notes:
    return Notes(CameraTracker(picture.width / max(picture.height, 1)), ActivityMeter())


def join_notes(parts: list[Notes]) -> Notes:
    """Uses the parts up, so that a long file's notes are never held twice."""
    whole, measures = parts[0], [notes.measures for notes in parts if notes.measures is not None]
    for notes in parts:
        notes.measures = None
        if notes is not whole:
            whole.camera.extend(notes.camera)
            whole.activity.extend(notes.activity)
    if measures:
        end = sum(map(len, measures))
        whole.measures = np.empty((end, measures[0].shape[1]), measures[0].dtype)
        while measures:
            rows = measures.pop()
            whole.measures[end - len(rows) : end], end = rows, end - len(rows)
    return whole


def _note_part(
    bench: Bench,
    facts: Probe,
    packets: Survey,
    part: Part,
    glimpses: Iterable[tuple[int, Glimpse]],
    cuts: CutDetector | None,
) -> Notes:
    notes, stamps, tick = blank_notes(facts), packets.index.stamps, float(packets.index.time_base)
    for number, glimpse in glimpses:
        if cuts:
            cuts.push(glimpse)
        if part.start <= number < part.end:
            _note(notes, int(stamps[number] - stamps[0]) * tick, glimpse)
        bench.beat(min(max(number - part.lead, 0) / (part.end - part.lead), 1))
    return notes


def _note(notes: Notes, seconds: float, glimpse: Glimpse) -> None:
    notes.camera.push(seconds, glimpse)
    notes.activity.push(seconds, glimpse)


def _hardware(bench: Bench) -> str | None:
    return hardware_decoder() if bench.may_use_gpu else None
