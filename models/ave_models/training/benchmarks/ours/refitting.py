"""Refits the last layer of a shipped head on a training split. The result lives in the work folder alone."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ave_models.arrays import Floats
from ave_models.grouping.linking import spread
from ave_models.head import Head
from ave_models.training.benchmarks.engine.learner import Batch, Examples, Learner, Schedule
from ave_models.training.benchmarks.engine.loop import fit
from ave_models.training.benchmarks.results import Curves, Result
from ave_models.training.benchmarks.run import Run
from ave_models.training.benchmarks.settings import variant

LEAST_LESSONS = 32
EPOCHS, RATE = 6, 0.02
FREEDOM = 3.0
"""How far logits may be expected to move from the shipped ones. So few lessons change little, and many a lot."""
_MOST_FOR_SCALING = 2000


@dataclass(frozen=True)
class Settings:
    heads: Literal["refitted", "shipped"] = variant("refitted")

    @property
    def refits(self) -> bool:
        return self.heads == "refitted"


class Lesson(NamedTuple):
    """A choice among options, whose logits are sums of the head's outputs."""

    hidden: Floats
    """Rows of what the head's last layer is given."""
    right: NDArray[np.bool_]
    """For each option."""


class _Shift(Learner):
    """Learns what to add to the last layer, in units of each feature's spread."""

    matrix: Tensor
    bias: Tensor
    centre: Tensor
    spread: Tensor
    options: Tensor
    prior: Tensor

    def __init__(self, head: Head, sample: Floats, options: Floats, prior: Floats, lessons: int) -> None:
        super().__init__()
        (matrix, bias), deviations = head.layers[-1], sample.std(axis=0)
        scaling = {"centre": sample.mean(axis=0), "spread": deviations + 0.1 * deviations.mean() + 1e-6}
        for name, array in ({"matrix": matrix, "bias": bias, "options": options, "prior": prior} | scaling).items():
            self.register_buffer(name, torch.tensor(array, dtype=torch.float32))
        self.slopes, self.offsets = nn.Parameter(torch.zeros(matrix.shape)), nn.Parameter(torch.zeros(bias.shape))
        self._lessons = lessons

    def added(self) -> tuple[Tensor, Tensor]:
        matrix = self.slopes / self.spread[:, None] / len(self.spread) ** 0.25
        return matrix, self.offsets - self.centre @ matrix

    def losses(self, encoded: Batch) -> dict[str, Tensor]:
        matrix, bias = self.added()
        outputs = encoded["hidden"] @ (self.matrix + matrix) + self.bias + bias
        odds = (outputs.flatten(1) @ self.options.T + self.prior).log_softmax(dim=1)
        return {"choice": -odds.masked_fill(~encoded["right"], -math.inf).logsumexp(dim=1).mean()}

    def combine(self, losses: Any) -> Tensor:
        straying = self.slopes.square().sum() * len(self.spread) ** 0.5 + self.offsets.square().sum()
        return losses["choice"] + straying / (2 * FREEDOM**2 * self._lessons)


class Refitter:
    """Remembers what it did to each head, for the report."""

    def __init__(self, run: Run, settings: Settings) -> None:
        self._run, self._settings = replace(run, mixed_precision=False), settings
        self._curves: Curves = {}
        self._done: dict[str, list[str]] = defaultdict(list)

    def refit[T](
        self,
        name: str,
        head: Head,
        items: Sequence[T],
        lesson: Callable[[T], Lesson],
        options: Floats,
        *,
        key: object,
        counts: Sequence[int] | None = None,
    ) -> Head:
        """`options` has a row for each option, which weighs the outputs for all of a lesson's rows.

        Given the `counts` of the options, the head learns to answer as if all that occur were equally common.
        """
        if not self._settings.refits or len(items) < LEAST_LESSONS:
            few = f", with fewer than {LEAST_LESSONS} training examples" if self._settings.refits else ""
            self._done[f"Shipped heads, not refitted{few}"].append(name)
            return head
        sample = np.concatenate([lesson(items[i]).hidden for i in spread(len(items), _MOST_FOR_SCALING)])
        prior = np.zeros(len(options)) if counts is None else np.log([count or max(counts) for count in counts])

        def load(item: T, _dice: np.random.Generator) -> dict[str, NDArray]:
            hidden, right = lesson(item)
            return {"hidden": hidden.astype(np.float32), "right": right}

        batch = min(max(len(items) // 40, 16), 256)
        schedule = Schedule(EPOCHS, batch, torch.optim.Adam, lambda done: RATE * (1 - done / EPOCHS))
        shift, curves = fit(
            self._run,
            name,
            lambda: _Shift(head, sample.astype(np.float32), options, prior, len(items)),
            Examples(items, load),
            schedule,
            key=(key, EPOCHS, RATE, FREEDOM),
        )
        self._curves |= curves
        self._done["Heads refitted on the training split"].append(f"{name} ({len(items):,} examples)")
        return head.shifted(*(part.detach().cpu().numpy() for part in shift.added()))

    def reported(self, result: Result) -> Result:
        result.curves |= self._curves
        result.notes += [f"{what}: {', '.join(names)}." for what, names in self._done.items()]
        return result
