"""When each word is spoken, from where Whisper's decoder listened as it wrote the word."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ave_models.arrays import Floats

STEPS_A_SECOND = 50
_FULL_STOPS = tuple(".?!。？！؟।")
_CLOSERS = '"”»」)'
_LONG_PAUSE = 1.5
_SMOOTHING = 7
_ONSET = 0.4
"""The share of its greatest attention at which a token begins."""
_IDLE = 0.5
"""The attention, in deviations from the mean, below which a moment counts for no token more than for another."""


class Spoken(NamedTuple):
    text: str
    """With its punctuation, and the space before it in languages that have one."""
    start: float
    end: float
    """In seconds."""


def token_times(attention: Floats) -> Floats:
    """A row for each token, with its start and end in seconds. `attention` is (heads, tokens, steps)."""
    mean, deviation = (measure(attention, axis=(1, 2), keepdims=True) for measure in (np.mean, np.std))
    padded = np.pad((attention - mean) / (deviation + 1e-9), ((0, 0), (0, 0), (_SMOOTHING // 2,) * 2), "edge")
    heed = np.median(sliding_window_view(padded, _SMOOTHING, axis=2), axis=3).mean(axis=0)
    idle = np.full(heed.shape[1], _IDLE)  # Before the first token and after the last. Any other may wait for its turn.
    edges = _best_path(np.vstack([idle, heed[0], np.maximum(heed[1:], _IDLE), idle]))
    times = []
    for own, (start, end) in zip(heed, pairwise(edges), strict=True):
        heeded = own[start:end] - own.min()  # The path gives a pause to the token after it.
        times.append((start + np.argmax(heeded >= _ONSET * heeded.max()), end))
    return np.array(times) / STEPS_A_SECOND


def _best_path(gains: Floats) -> list[int]:
    """The steps at which the most gainful path from the first row to the last moves down a row."""
    best, moved = np.full(len(gains), -np.inf), np.zeros(gains.shape, bool)
    best[0] = 0
    for step, column in enumerate(gains.T):
        arriving = np.append(-np.inf, best[:-1])
        moved[:, step] = arriving > best
        best = np.maximum(arriving, best) + column
    edges: list[int] = []
    for step in reversed(range(gains.shape[1])):
        if moved[-1 - len(edges), step]:
            edges.append(step)
    return edges[::-1]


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


def sentences(words: Sequence[Spoken]) -> list[list[Spoken]]:
    """A long pause ends one too."""
    found: list[list[Spoken]] = []
    for before, word in zip([None, *words], words, strict=False):
        if (
            before is None
            or before.text.rstrip(_CLOSERS).endswith(_FULL_STOPS)
            or word.start - before.end > _LONG_PAUSE
        ):
            found.append([])
        found[-1].append(word)
    return found


def _is_sounded(word: Spoken) -> bool:
    return any(map(str.isalnum, word.text))
