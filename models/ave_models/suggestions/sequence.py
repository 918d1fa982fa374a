"""Scores how well shots follow each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ave_models.arrays import Floats
from ave_models.head import Head
from ave_models.suggestions.grammar import outlines, tag_pairs
from ave_models.suggestions.pieces import Piece


@dataclass(frozen=True)
class Sequencer:
    grammar: Head
    opener: Head

    @classmethod
    def load(cls) -> Self:
        return cls(Head.load("suggestions-grammar"), Head.load("suggestions-opener"))

    def fits(self, earlier: Sequence[Piece], later: Sequence[Piece]) -> Floats:
        """(earlier, later, LAGS): logits, which add up along a sequence."""
        return self.grammar.logits(tag_pairs(earlier, later))

    def openings(self, pieces: Sequence[Piece]) -> Floats:
        """The logit of beginning a scene."""
        logits = self.opener.logits(outlines(pieces))
        return logits[:, 1] - logits[:, 0]
