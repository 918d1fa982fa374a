"""A small classifier over stored features, run in NumPy."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ave_models.arrays import Floats, Odds
from ave_models.shipped import load_weights, save_weights


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Head:
    """Linear layers with ReLU between them. Input scaling and calibration are folded into the weights."""

    labels: tuple[str | None, ...]
    layers: tuple[tuple[Floats, Floats], ...]
    """Each layer's (inputs, outputs) matrix and its bias."""

    def logits(self, features: Floats) -> Floats:
        values: Floats = np.asarray(features, np.float32)
        for matrix, bias in self.layers[:-1]:
            values = np.maximum(values @ matrix + bias, 0)
        matrix, bias = self.layers[-1]
        return values @ matrix + bias

    def probabilities(self, features: Floats) -> Floats:
        return softmax(self.logits(features))

    def odds(self, features: Floats) -> list[Odds]:
        """One answer for each row of features."""
        return [dict(zip(self.labels, row, strict=True)) for row in self.probabilities(features).tolist()]

    @classmethod
    def load(cls, name: str) -> Self:
        arrays, about = load_weights(name)
        layers = tuple((arrays[f"matrix.{i}"], arrays[f"bias.{i}"]) for i in range(len(arrays) // 2))
        return cls(tuple(about["labels"]), layers)

    def save(self, name: str) -> None:
        arrays = {}
        for i, (matrix, bias) in enumerate(self.layers):
            arrays[f"matrix.{i}"], arrays[f"bias.{i}"] = matrix.astype(np.float32), bias.astype(np.float32)
        save_weights(name, arrays, {"labels": self.labels})
