"""A small classifier over stored features, run in NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ave_models.arrays import Floats, Odds
from ave_models.shipped import load_weights, save_weights


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def sigmoid(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2


@dataclass(frozen=True)
class Head:
    """Linear layers with ReLU between them. Input scaling and calibration are folded into the weights."""

    labels: tuple[str | None, ...]
    layers: tuple[tuple[Floats, Floats], ...]
    """Each layer's (inputs, outputs) matrix and its bias."""

    def hidden(self, features: Floats) -> Floats:
        """What the last layer is given."""
        values: Floats = np.asarray(features, np.float32)
        for matrix, bias in self.layers[:-1]:
            values = np.maximum(values @ matrix + bias, 0)
        return values

    def logits(self, features: Floats) -> Floats:
        matrix, bias = self.layers[-1]
        return self.hidden(features) @ matrix + bias

    def shifted(self, matrix: Floats, bias: Floats | float = 0.0) -> Head:
        """With those added to its last layer."""
        own_matrix, own_bias = self.layers[-1]
        last = (own_matrix + matrix).astype(np.float32), (own_bias + bias).astype(np.float32)
        return Head(self.labels, (*self.layers[:-1], last))

    def probabilities(self, features: Floats) -> Floats:
        return softmax(self.logits(features))

    def odds(self, features: Floats) -> list[Odds]:
        """One answer for each row of features."""
        return [dict(zip(self.labels, row, strict=True)) for row in self.probabilities(features).tolist()]

    def arrays(self) -> dict[str, Floats]:
        arrays: dict[str, Floats] = {}
        for i, (matrix, bias) in enumerate(self.layers):
            arrays[f"matrix.{i}"], arrays[f"bias.{i}"] = matrix.astype(np.float32), bias.astype(np.float32)
        return arrays

    @classmethod
    def of_arrays(cls, labels: Sequence[str | None], arrays: Mapping[str, Floats]) -> Self:
        return cls(tuple(labels), tuple((arrays[f"matrix.{i}"], arrays[f"bias.{i}"]) for i in range(len(arrays) // 2)))

    @classmethod
    def load(cls, name: str) -> Self:
        arrays, about = load_weights(name)
        return cls.of_arrays(about["labels"], arrays)

    def save(self, name: str) -> None:
        save_weights(name, self.arrays(), {"labels": self.labels})


@dataclass(frozen=True, eq=False)
class Heads:
    """Every head, by the name of its weights: the one learned from an editor if there is one, else the shipped one."""

    learned: Mapping[str, Head] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Head:
        return self.learned.get(name) or Head.load(name)


SHIPPED = Heads()
