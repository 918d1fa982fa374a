"""The features of a shot's sound."""

from fractions import Fraction

from ave_desktop.core.analysis import AnalysedShot
from ave_desktop.media.sound import SoundReader
from ave_desktop.services.analysis.watch import Watched
from ave_models.arrays import Floats
from ave_models.sound.features import EXCERPT_SECONDS, SAMPLE_RATE, sound_features
from ave_models.suggestions.ends import END_SECONDS, describe_ends

LEAST_SECONDS = 1.5
"""A shorter shot is heard together with its neighbours."""


def listen(shot: AnalysedShot, watched: Watched, sound: SoundReader, start: float, end: float) -> Floats:
    """Fills in the shot's sound and ends, and returns the excerpt from its middle."""
    whole = float(watched.clip.seconds(watched.clip.frames))
    length = min(max(end - start, LEAST_SECONDS), EXCERPT_SECONDS, whole)
    begin = min(max((start + end - length) / 2, 0), whole - length)
    middle = sound.read(Fraction(begin), round(length * SAMPLE_RATE))[:, 0]

    def heard(first: float, seconds: float) -> Floats:
        place, count = round((first - begin) * SAMPLE_RATE), round(seconds * SAMPLE_RATE)
        if 0 <= place <= len(middle) - count + 1:
            return middle[place : place + count]
        return sound.read(Fraction(first), count)[:, 0]

    shot.sound = sound_features(middle, watched.activity.between(max(begin, start), min(begin + length, end)))
    if shot.sound is not None:
        edge = min(END_SECONDS, end - start)
        shot.ends = describe_ends(heard(start, edge), heard(end - edge, edge))
    return middle
