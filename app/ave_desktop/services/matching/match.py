"""What the kinds of matching have in common."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ave_desktop.core.analysis import Vector
from ave_desktop.library.embeddings import Block


class Match(NamedTuple):
    score: float = 1.0
    """From 0 to 1. What is written or said in so many words scores 1."""
    frame: int | None = None


Matches = dict[int, Match]
"""By shot id."""


def best_of(alternatives: Iterable[Matches]) -> Matches:
    """Each shot that is in any of them, with its best match, or the first of equals."""
    best: Matches = {}
    for matches in alternatives:
        best |= {id_: match for id_, match in matches.items() if id_ not in best or match.score > best[id_].score}
    return best


def best_samples(blocks: Iterable[Block], score: Callable[[Vector], Vector], count: int) -> list[Matches]:
    """Each shot's best sample, for each of the `count` columns that `score` gives. Zero is no match."""
    found: list[Matches] = [{} for _ in range(count)]
    for block in blocks:
        for matches, scores in zip(found, score(block.vectors).T, strict=True):
            rows = np.flatnonzero(scores)
            for id_, frame, value in zip(
                *(c[rows].tolist() for c in (block.shot_ids, block.frames, scores)), strict=True
            ):
                if id_ not in matches or value > matches[id_].score:
                    matches[id_] = Match(value, frame)
    return found
