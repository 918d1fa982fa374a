"""When each word is spoken, from where Whisper's decoder listened as it wrote the word."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ave_models.arrays import Floats
from ave_models.sound.spectrum import SAMPLE_RATE

STEPS_A_SECOND = 50
_FULL_STOPS = tuple(".?!。？！؟।")
_CLOSERS = '"”»」)'
_LONG_PAUSE = 1.5
_STEP = SAMPLE_RATE // STEPS_A_SECOND
_FAINT = 0.01
"""The share of its greatest power below which a word's sound has ended."""
_PAUSE = 10
"""Steps. No word has so long a silence in it."""
_LONGEST_OPENING = 40
"""Steps of a sentence's first word."""


class Spoken(NamedTuple):
    text: str
    """With its punctuation, and the space before it in languages that have one."""
    start: float
    end: float
    """In seconds."""


def token_times(path: Sequence[tuple[int, int]], tokens: int) -> Floats:
    """A row for each token, with its start and end in seconds. `path` pairs tokens with steps, both rising."""
    places, steps = np.array(path).T
    edges = np.append(steps, steps[-1] + 1)[places.searchsorted(np.arange(tokens + 1))]
    return np.column_stack([edges[:-1], edges[1:]]) / STEPS_A_SECOND


def trimmed(words: Sequence[Spoken], samples: Floats) -> list[Spoken]:
    """The alignment shares every pause out among the words beside it. This takes them out again."""
    steps = np.diff(samples[: len(samples) // _STEP * _STEP], prepend=0).reshape(-1, _STEP)  # Less its rumble.
    power = (steps**2).mean(axis=1)
    floor = 3 * np.quantile(power, 0.1) if len(power) else 0

    def trim(word: Spoken, opens: bool) -> Spoken:
        first, last = (round(time * STEPS_A_SECOND) for time in word[1:])
        own = power[first:last]
        loud = first + np.flatnonzero(own > max(_FAINT * own.max(initial=0), floor))
        if not len(loud):
            return word
        runs = np.split(loud, np.flatnonzero(np.diff(loud) > _PAUSE) + 1)
        # Before a sentence's first word may lie a whole line that was left out.
        run = runs[-1][-_LONGEST_OPENING:] if opens else max(runs, key=len)
        return Spoken(word.text, int(run[0]) / STEPS_A_SECOND, int(run[-1] + 1) / STEPS_A_SECOND)

    return [trim(word, not place) for sentence in sentences(words) for place, word in enumerate(sentence)]


def timed_words(
    tokens: Sequence[int], times: Floats, decode: Callable[[Sequence[int]], str], spaced: bool
) -> list[Spoken]:
    """In a language that isn't `spaced`, each token that completes a character is a word, but for Latin letters."""
    words: list[Spoken] = []
    first = 0
    for last in range(1, len(tokens) + 1):
        piece = decode(tokens[first:last])
        if piece.endswith("\ufffd") and last - first < 4:  # Part of a character, which has four bytes at most.
            continue
        start, end, first = float(times[first, 0]), float(times[last - 1, 1]), last
        sounded, before = any(map(str.isalnum, piece)), words[-1].text[-1:] if words else ""
        apart = piece[:1] == " " or (sounded and not spaced and not (before + piece).isascii())
        if not words or (apart and _is_sounded(words[-1])):
            words.append(Spoken(piece, start, end))
        else:
            word = words.pop()
            start = word.start if _is_sounded(word) else start
            words.append(Spoken(word.text + piece, start, end if sounded else word.end))
    return list(filter(_is_sounded, words))


def sentences(words: Sequence[Spoken], longest_pause: float = _LONG_PAUSE) -> list[list[Spoken]]:
    """A long pause ends one too."""
    found: list[list[Spoken]] = []
    for before, word in zip([None, *words], words, strict=False):
        if (
            before is None
            or before.text.rstrip(_CLOSERS).endswith(_FULL_STOPS)
            or word.start - before.end > longest_pause
        ):
            found.append([])
        found[-1].append(word)
    return found


def _is_sounded(word: Spoken) -> bool:
    return any(map(str.isalnum, word.text))
