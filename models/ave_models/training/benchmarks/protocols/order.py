"""Order (section 4.3): three consecutive shots, shuffled, to be put back."""

from collections.abc import Sequence
from itertools import permutations
from typing import ClassVar

import numpy as np

from ave_models.training.benchmarks.data.shots import VALUES, Ave
from ave_models.training.benchmarks.protocols.sequences import Shots, sequences
from ave_models.training.benchmarks.published import ORDER
from ave_models.training.benchmarks.results import Confusion, Figure, Result
from ave_models.training.metrics import confusion_counts

ORDERS = tuple(permutations(range(3)))
"""The six answers. (2, 0, 1) says that the last shot given comes first."""


class Order:
    published: ClassVar = ORDER["video-sound", "early"]

    def __init__(self, data: Ave, seed: int) -> None:
        self.data = data
        self.triplets = sequences(data, 3, seed)
        test = self.triplets["test"]
        self._truths = [ORDERS[drawn] for drawn in np.random.default_rng(seed).integers(len(ORDERS), size=len(test))]
        self.questions = list(map(shuffled, test, self._truths, strict=True))

    def score(self, answers: Sequence[Sequence[int]]) -> Result:
        """Each answer is one of ORDERS."""
        right = [tuple(answer) == truth for answer, truth in zip(answers, self._truths, strict=True)]
        names = [_name(order) for order in ORDERS]
        counts = confusion_counts([[_name(truth)] for truth in self._truths], list(map(_name, answers)), names)
        result = Result({"accuracy": Figure(float(np.mean(right)), len(right))}, {"order": Confusion(names, counts)})
        for name, belongs in (("insert", has_insert), ("intensify", intensifies)):
            if subset := [hit for hit, shots in zip(right, self.triplets["test"], strict=True) if belongs(shots)]:
                result.figures[f"accuracy, {name}"] = Figure(float(np.mean(subset)), len(subset))
        return result


def shuffled(triplet: Shots, order: Sequence[int]) -> Shots:
    """The question whose answer is `order`."""
    return tuple(triplet[order.index(place)] for place in range(3))


def has_insert(triplet: Shots) -> bool:
    """One insert, in the middle, which leaves two likely orders."""
    return ["insert" in shot.accepted("shot-type") for shot in triplet] == [False, True, False]


def intensifies(triplet: Shots) -> bool:
    """Each shot is one size closer than the last."""
    sizes = VALUES["shot-size"]
    steps = (zip(sizes[first : first + 3], triplet, strict=True) for first in range(len(sizes) - 2))
    return any(all(size in shot.accepted("shot-size") for size, shot in step) for step in steps)


def _name(order: Sequence[int]) -> str:
    return "".join("ABC"[place] for place in order)
