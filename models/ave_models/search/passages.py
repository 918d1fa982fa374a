"""Finds the stretches of sound that hold speech. Whisper is given nothing else, since it invents words for music."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats
from ave_models.search.alignment import Spoken
from ave_models.sound.features import SAMPLE_RATE, sound_features
from ave_models.sound.tags import speech_probability

LONGEST = 30 * SAMPLE_RATE
"""What Whisper hears at once."""
WINDOW, HOP = 3 * SAMPLE_RATE, SAMPLE_RATE
LEAST_SPEECH = 0.5
LONGEST_PAUSE = 3 * SAMPLE_RATE
_BREATH = SAMPLE_RATE // 4


class Passage(NamedTuple):
    length: int
    """In samples."""
    spoken: bool


def opening_passage(samples: Floats) -> Passage:
    """How this sound begins: with speech up to a pause, or with something else up to the first speech.

    `samples` is mono at SAMPLE_RATE, and shorter than LONGEST only at the end of a recording.
    """
    goes_on, windows = len(samples) >= LONGEST, _spoken_windows(samples)
    first = next(windows, None)
    if first is None:
        return Passage(len(samples) - (WINDOW - HOP if goes_on else 0), False)
    if first:
        return Passage(first, False)
    end = WINDOW
    for start in windows:
        if start - end >= LONGEST_PAUSE:
            break
        end = start + WINDOW
    if end + HOP < len(samples):
        return Passage(end + HOP // 2, True)
    return Passage(_breath(samples) if goes_on else len(samples), True)


def resume_at(words: Sequence[Spoken], length: int) -> int:
    """The sample to go on from. Whisper sometimes stops early, and what it left out is listened to again."""
    heard = round((words[-1].end + 0.3) * SAMPLE_RATE) if words else length
    return heard if length - heard > WINDOW + HOP else length


def _spoken_windows(samples: Floats) -> Iterator[int]:
    for start in range(0, max(len(samples) - WINDOW, 0) + HOP, HOP):
        features = sound_features(samples[start : start + WINDOW], None)
        if features is not None and speech_probability(features) >= LEAST_SPEECH:
            yield start


def _breath(samples: Floats) -> int:
    """The quietest moment of the last third, where a cut is least likely to split a word."""
    skipped = 2 * len(samples) // 3
    energy = np.cumsum(np.diff(samples[skipped:]).astype(np.float64) ** 2)  # The difference discounts rumble.
    return skipped + int(np.argmin(energy[_BREATH:] - energy[:-_BREATH])) + _BREATH // 2
