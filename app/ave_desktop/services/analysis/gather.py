"""The second pass over a file, in steps that workers run: each shot's pictures and sound."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ave_desktop.core.analysis import AnalysedShot, Sample
from ave_desktop.core.clip import Clip
from ave_desktop.media.pictures import Developer, thumbnail, waveform
from ave_desktop.media.reader import FrameReader
from ave_desktop.media.sound import SoundReader
from ave_desktop.services.analysis.briefs import Brief, Hearing
from ave_desktop.services.analysis.messages import Bench
from ave_desktop.services.analysis.spans import picture_size
from ave_models.arrays import Floats, Picture
from ave_models.sound.features import SAMPLE_RATE, sound_features
from ave_models.suggestions.ends import END_SECONDS, describe_ends


class Gathered(NamedTuple):
    """A shot that has yet to be tagged, and a picture for each of its samples, unless the file has only sound."""

    shot: AnalysedShot
    pictures: list[Picture]


def gather(bench: Bench, clip: Clip, briefs: Sequence[Brief], at_hand: Mapping[int, Picture]) -> None:
    """Sends a Gathered for each brief. The pictures `at_hand` need no decoding."""
    developer, size = Developer(clip.lut), picture_size(clip)
    with (
        FrameReader(clip.path, clip.index) as reader,
        SoundReader(clip, SAMPLE_RATE) if clip.audio_channels else nullcontext() as sound,
    ):
        for brief in briefs:
            pictures = [at_hand[n] if n in at_hand else reader.picture(n, developer, size) for n in brief.frames]
            shot = replace(brief.shot, samples=list(map(Sample, brief.frames, map(thumbnail, pictures), strict=True)))
            if brief.hearing and sound:
                _listen(shot, sound, brief.hearing)
            bench.send(Gathered(shot, pictures))


def gather_sound(bench: Bench, clip: Clip, briefs: Sequence[Brief]) -> None:
    """A file without a picture shows as its waveform."""
    with SoundReader(clip, SAMPLE_RATE) as sound:
        for shot, (frame,), hearing in briefs:
            assert hearing
            shot.samples = [Sample(frame, thumbnail(waveform(_listen(shot, sound, hearing))))]
            bench.send(Gathered(shot, []))


def _listen(shot: AnalysedShot, sound: SoundReader, hearing: Hearing) -> Floats:
    """Fills in the shot's sound and ends, and returns the excerpt."""
    start, end, begin, length, activity = hearing
    middle = sound.read(Fraction(begin), round(length * SAMPLE_RATE))[:, 0]

    def heard(first: float, seconds: float) -> Floats:
        place, count = round((first - begin) * SAMPLE_RATE), round(seconds * SAMPLE_RATE)
        if 0 <= place <= len(middle) - count + 1:
            return middle[place : place + count]
        return sound.read(Fraction(first), count)[:, 0]

    shot.sound = sound_features(middle, activity)
    if shot.sound is not None:
        edge = min(END_SECONDS, end - start)
        shot.ends = describe_ends(heard(start, edge), heard(end - edge, edge))
    return middle
