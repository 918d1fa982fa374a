"""Finds the stretches of sound that hold speech. Whisper is given nothing else, since it invents words for music."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats
from ave_models.search.alignment import Spoken, sentences
from ave_models.sound.features import SAMPLE_RATE, sound_features
from ave_models.sound.tags import speech_probability

LONGEST = 30 * SAMPLE_RATE
"""What Whisper hears at once."""
WINDOW, HOP = 3 * SAMPLE_RATE, SAMPLE_RATE
LEAST_SPEECH = 0.5
LONGEST_PAUSE = 3 * SAMPLE_RATE
SHORTEST_LINE = SAMPLE_RATE
_BREATH = SAMPLE_RATE // 4
_CLEARANCE = SAMPLE_RATE // 5
"""Kept on each side of a word, whose times may be a little off."""
_OPENING_WORDS, _ODD_PAUSE = 4, 0.8
"""The pause is in seconds."""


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


def left_out(words: Sequence[Spoken], samples: Floats) -> Iterator[tuple[int, int]]:
    """The stretches without words that sound like speech. Whisper may stop early, or pass over a quiet voice."""
    ends = [0, *(round(word.end * SAMPLE_RATE) + _CLEARANCE for word in words)]
    starts = [*(round(word.start * SAMPLE_RATE) - _CLEARANCE for word in words), len(samples)]
    for first, last in zip(ends, starts, strict=True):
        if last - first >= SHORTEST_LINE and next(_spoken_windows(samples[first:last]), None) is not None:
            yield first, last


def scattered(words: Sequence[Spoken], length: int) -> Iterator[tuple[list[Spoken], tuple[int, int, int]]]:
    """The sentences whose first words stand apart, as they do when they have been timed to a line that was left out.

    Each comes with the samples at which the one before ends, at which it pauses, and at which the one after begins.
    """
    whole = sentences(words, longest_pause=np.inf)
    for before, sentence, after in zip([None, *whole], whole, [*whole[1:], None], strict=False):
        opening = pairwise(sentence[: _OPENING_WORDS + 1])
        pauses = [word.end for word, next_ in opening if next_.start - word.end > _ODD_PAUSE and word.text[-1] != ","]
        if pauses:
            first = round(before[-1].end * SAMPLE_RATE) if before else 0
            last = round(after[0].start * SAMPLE_RATE) if after else length
            yield sentence, (first, round(pauses[-1] * SAMPLE_RATE) + _CLEARANCE, last)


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
