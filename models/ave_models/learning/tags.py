"""Adapts the last layer of a tag's head to an editor's corrections."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ave_models.arrays import Floats
from ave_models.head import Head, softmax
from ave_models.learning.attention import looked_at
from ave_models.learning.descent import Watcher, descend
from ave_models.learning.trial import FOLDS, Fitted, Mask, Tally, Trial, Whole, is_convincing

LEFT_ALONE = -1
LEAST_CHANGED = 10
AXES, MOST_FOR_AXES, LEAST_VARIETY = 128, 1000, 0.2
FREEDOM = (1.5, 0.5, 1.0)
"""How far logits may be expected to move: with the features, with the shipped logits, and for every shot alike."""
OVER_SHIPPED, OVER_LEARNED = 0.5, 1.0
"""Standard errors. Few over the shipped head, because the estimate of that gain errs on the low side already."""


@dataclass(frozen=True, eq=False)
class Material:
    """Shots, a row for each."""

    ids: Whole
    groups: Whole
    """Shots of one group may be near-duplicates."""
    counts: Floats
    """How many of the library's shots each stands for."""
    features: Floats
    """What the last layer is given, averaged over the shot."""

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        """The centre of the features, and a matrix that takes them to their main axes, at a length of about 1."""
        sample = self.features[:: -(-len(self.features) // MOST_FOR_AXES)]
        centre, spread = sample.mean(axis=0), sample.std(axis=0)
        spread += 0.1 * spread.mean() + 1e-6
        rows = (sample - centre) / spread
        variances, mixes = (each[..., -AXES:] for each in np.linalg.eigh(rows @ rows.T))
        axes = rows.T @ mixes / (variances.clip(0) + 1e-3 * variances[-1] + 1e-6) ** 0.5
        # A library of one kind of shot must not magnify its small differences, or other footage would be thrown far.
        length = max(np.linalg.norm(rows @ axes), LEAST_VARIETY * np.linalg.norm(sample / spread), 1) / len(rows) ** 0.5
        return centre, axes / spread[:, None] / length

    @cached_property
    def reduced(self) -> Floats:
        centre, axes = self.axes
        return self.features @ axes - centre @ axes


class Lessons:
    """One attribute of some shots: the shipped head's odds, and the place of the editor's value or LEFT_ALONE."""

    def __init__(self, shipped: Head, material: Material, odds: Floats, labels: Whole, among_work: Mask) -> None:
        self._shipped, self._material = shipped, material
        self._shown, self._base = odds.argmax(axis=1), np.log(odds + 1e-12).astype(np.float32)
        self._alone = labels == LEFT_ALONE
        self._wanted = np.where(self._alone, self._shown, labels)
        self._changed = self._wanted != self._shown
        self._confirmed = ~self._alone & ~self._changed
        self._odds, self._among_work = odds, among_work
        # Once one take of a setup is corrected, the same tag on its other takes is no longer a sign of approval.
        alike = material.groups * odds.shape[1] + self._shown
        self._counts = material.counts * ~(self._alone & np.isin(alike, alike[self._changed]))

    @property
    def count(self) -> int:
        """Of the tags that the editor has changed."""
        return round(self._counts @ self._changed)

    @property
    def lacking(self) -> int:
        """How many more it takes to learn anything, and to tell whether that has helped."""
        return max(LEAST_CHANGED - self.count, FOLDS - len(np.unique(self._material.groups[self._changed])), 0)

    def learn(self, incumbent: Fitted | None = None, watch: Watcher | None = None) -> Trial:
        ids, groups = self._material.ids, self._material.groups
        fitted = Fitted.of(ids, groups, self._changed * 1.0, self._fit, watch)
        answers = fitted.held_out(ids, groups, self._answers)
        earlier = incumbent.held_out(ids, groups, self._answers) if incumbent else self._shown
        before, after, gains = self._accuracy(earlier), self._accuracy(answers), self._gains(answers)
        better = after > before and is_convincing(gains, groups, OVER_SHIPPED)
        if incumbent:
            better &= is_convincing(gains - self._gains(earlier), groups, OVER_LEARNED)
        kinds = {"corrected": self._changed, "confirmed": self._confirmed, "left alone": self._alone}
        rights = (True, earlier == self._wanted, answers == self._wanted)
        tallies = {name: Tally(*(round(self._counts @ (own & r)) for r in rights)) for name, own in kinds.items()}
        return Trial(fitted, before, after, better, tallies)

    @cached_property
    def _seen(self) -> Floats:
        return looked_at(self._odds, self._changed, self._confirmed, self._counts, self._among_work)

    @cached_property
    def _design(self) -> tuple[Floats, Floats]:
        """What a shift of the logits may depend on: rows for the shots, and the matrix that makes them of features."""
        (centre, axes), matrix = self._material.axes, self._shipped.layers[-1][0]
        matrix = matrix - matrix.mean(axis=1, keepdims=True)
        logits = self._material.features @ matrix - centre @ matrix
        scale = FREEDOM[1] / max(logits.std(), 1)
        rows = np.column_stack([FREEDOM[0] * self._material.reduced, scale * logits, np.full(len(logits), FREEDOM[2])])
        return rows.astype(np.float32), np.column_stack([FREEDOM[0] * axes, scale * matrix])

    def _fit(self, chosen: Mask, watch: Watcher | None) -> Head:
        """A tag that was left alone either wasn't looked at or is right, and the loss says just that."""
        rows, base = self._design[0][chosen], self._base[chosen]
        counts, seen = self._counts[chosen], np.where(self._alone, self._seen, 1)[chosen]
        wanted = np.eye(base.shape[1], dtype=np.float32)[self._wanted[chosen]]

        def loss(weights: Floats) -> tuple[float, Floats]:
            odds = softmax(base + rows @ weights.astype(np.float32))
            right = seen * (np.einsum("ij,ij->i", odds, wanted) + 1e-30)
            likelihood = 1 - seen + right
            pull = (counts * right / likelihood).astype(np.float32)[:, None] * (odds - wanted)
            return float(np.vdot(weights, weights) / 2 - counts @ np.log(likelihood)), weights + rows.T @ pull

        weights = descend(loss, np.zeros((rows.shape[1], base.shape[1])), watch)
        matrix = self._design[1] @ weights[:-1]
        return self._shipped.shifted(matrix, FREEDOM[2] * weights[-1] - self._material.axes[0] @ matrix)

    def _answers(self, head: Head, chosen: Mask) -> Floats:
        matrix, bias = (new - old for new, old in zip(head.layers[-1], self._shipped.layers[-1], strict=True))
        return (self._base[chosen] + self._material.features[chosen] @ matrix + bias).argmax(axis=1)

    def _gains(self, answers: np.ndarray) -> Floats:
        """Tags put right less tags spoiled, among those that were looked at.

        An answer that differs from the shipped one spoils a tag, unless the editor has changed that tag too.
        """
        spared = self._changed * (1 + (answers == self._wanted))
        return self._counts * (answers != self._shown) * (spared - self._seen)

    def _accuracy(self, answers: np.ndarray) -> float:
        """Among the tags that were looked at. The estimate is held within what the editor's own values allow."""
        counts, right = self._counts, answers == self._wanted
        known = counts @ ~self._alone
        unspoken = np.clip(counts @ self._seen - known, 0, counts @ self._alone)
        estimate = counts @ self._confirmed + unspoken + self._gains(answers).sum()
        surely = counts @ (right & ~self._alone)
        return float(np.clip(estimate, surely, surely + unspoken) / (known + unspoken))
