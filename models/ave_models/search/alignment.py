"""When each word is spoken, from where Whisper's decoder listened as it wrote the word."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ave_models.arrays import Floats

STEPS_A_SECOND = 50
_FULL_STOPS = tuple(".?!。？！؟।")
_LONG_PAUSE = 1.5
_SMOOTHING = 7
_IDLE = 0.5
"""The attention, in deviations from the mean, below which the time before and after the words belongs to none."""


class Spoken(NamedTuple):
    text: str
    """With its punctuation, and the space before it in languages that have one."""
    start: float
    end: float
    """In seconds."""


def token_edges(attention: Floats) -> Floats:
    """The second at which each token starts, then the last one's end. `attention` is (heads, tokens, steps)."""
    standard = (attention - attention.mean(axis=(1, 2), keepdims=True)) / (
        attention.std(axis=(1, 2), keepdims=True) + 1e-9
    )
    padded = np.pad(standard, ((0, 0), (0, 0), (_SMOOTHING // 2, _SMOOTHING // 2)), "edge")
    heed = np.median(sliding_window_view(padded, _SMOOTHING, axis=2), axis=3).mean(axis=0)
    heed = np.pad(heed, ((1, 1), (0, 0)), constant_values=_IDLE)
    # The best path that stays on a token or moves to the next at each step.
    best, moved = np.full(len(heed), -np.inf), np.zeros(heed.shape, bool)
    best[0] = 0
    for step, gains in enumerate(heed.T):
        arriving = np.append(-np.inf, best[:-1])
        moved[:, step] = arriving > best
        best = np.maximum(arriving, best) + gains
    edges, row = np.zeros(len(heed)), len(heed) - 1
    for step in reversed(range(heed.shape[1])):
        if moved[row, step]:
            edges[row], row = step, row - 1
    return edges[1:] / STEPS_A_SECOND


def timed_words(
    tokens: Sequence[int], edges: Floats, decode: Callable[[Sequence[int]], str], spaced: bool
) -> list[Spoken]:
    """In a language that isn't `spaced`, each token that completes a character counts as a word."""
    words: list[Spoken] = []
    first = 0
    for last in range(1, len(tokens) + 1):
        piece = decode(tokens[first:last])
        if piece.endswith("\ufffd") and last - first < 4:  # Part of a character, which has four bytes at most.
            continue
        start, end, first = float(edges[first]), float(edges[last]), last
        sounded = any(map(str.isalnum, piece))
        if not words or ((piece[:1] == " " or (sounded and not spaced)) and _is_sounded(words[-1])):
            words.append(Spoken(piece, start, end))
        else:
            word = words.pop()
            start = word.start if _is_sounded(word) else start
            words.append(Spoken(word.text + piece, start, end if sounded else word.end))
    return [_without_pause(word) for word in words if _is_sounded(word)]


def sentences(words: Sequence[Spoken]) -> list[list[Spoken]]:
    """A long pause ends one too."""
    found: list[list[Spoken]] = []
    for before, word in zip([None, *words], words, strict=False):
        if before is None or before.text.endswith(_FULL_STOPS) or word.start - before.end > _LONG_PAUSE:
            found.append([])
        found[-1].append(word)
    return found


def _is_sounded(word: Spoken) -> bool:
    return any(map(str.isalnum, word.text))


def _without_pause(word: Spoken) -> Spoken:
    """The path gives a pause to the word after it."""
    return word._replace(start=max(word.start, word.end - 0.4 - 0.1 * len(word.text.encode())))
