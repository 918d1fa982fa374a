"""Joins readers and linear heads, each trained without one fold, into the calibrated heads that ship."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize

from ave_models.arrays import Floats
from ave_models.head import Head, softmax
from ave_models.picture.reader import Reader
from ave_models.picture.tags import VALUES
from ave_models.training.fit import best_temperature, fit_head
from ave_models.training.picture.labels import ATTRIBUTES
from ave_models.training.picture.learn import BALANCE, WIDTHS, fit_reader, summarise, targets
from ave_models.training.picture.places import LOCATION, fit_location
from ave_models.training.picture.samples import Sample

POOLED_EPOCHS, POOLED_DECAY = 6, 2
OFFSET = ("shot-type", "num-people")
"""Made-up views fill their rare classes and are easier than real ones, so the heads alone offer those too seldom."""
FEW, RESTRAINT = 10, 0.002
"""Keep a class of few pictures from deciding the blend, and the offsets from straying."""
NULL_WEIGHT = 0.4
"""A type given to an empty place costs an editor less than a shot that a search for its type misses."""


class Member(NamedTuple):
    reader: Reader
    on_summary: dict[str, Head]
    on_pooled: dict[str, Head]


class Blend(NamedTuple):
    """How much of each head's logits goes into an answer."""

    summary: float
    pooled: float
    offsets: tuple[float, ...] = (0,)
    """Added to the classes' logits."""


def _pooled(samples: Sequence[Sample]) -> Floats:
    return torch.stack([sample.pooled for sample in samples]).numpy()


def fit_pooled(samples: Sequence[Sample]) -> dict[str, Head]:
    heads, features = {LOCATION: fit_location(samples)}, _pooled(samples)
    for name, values in VALUES.items():
        if name in heads:
            continue
        wanted = targets(samples, name)
        known = wanted.any(axis=1)
        heads[name] = fit_head(
            features[known], wanted[known], values, epochs=POOLED_EPOCHS, decay=POOLED_DECAY, balance=BALANCE[name]
        )
    return heads


def fit_member(samples: Sequence[Sample], seed: int) -> Member:
    reader, output = fit_reader(samples, seed)
    layers = zip(VALUES, output.weight.split(WIDTHS), output.bias.split(WIDTHS), strict=True)
    on_summary = {name: Head(VALUES[name], ((matrix.numpy().T, bias.numpy()),)) for name, matrix, bias in layers}
    return Member(reader, on_summary, fit_pooled(samples))


def contents(members: Sequence[Member], samples: Sequence[Sample]) -> Floats:
    """As the encoder stores them."""
    summaries = [summarise(member.reader, samples).numpy() for member in members]
    return np.concatenate([_pooled(samples), *summaries], axis=1).astype(np.float16)


def join_heads(members: Sequence[Member], blends: dict[str, Blend]) -> dict[str, Head]:
    """Averaging linear heads gives a linear head, over the members' `contents`."""
    heads = {}
    for name, blend in blends.items():
        summary_matrices, summary_biases = zip(*(member.on_summary[name].layers[0] for member in members), strict=True)
        pooled_matrices, pooled_biases = zip(*(member.on_pooled[name].layers[0] for member in members), strict=True)
        matrix = np.concatenate([blend.pooled * sum(pooled_matrices), *(blend.summary * m for m in summary_matrices)])
        bias = blend.pooled * np.sum(pooled_biases, axis=0) + blend.summary * np.sum(summary_biases, axis=0)
        heads[name] = Head(VALUES[name], ((matrix / len(members), bias / len(members) + blend.offsets),))
    return heads


def fit_blends(members: Sequence[Member], unseen: Sequence[Sequence[Sample]]) -> dict[str, Blend]:
    """From each member's answers on pictures that it never saw: the best mix, at an honest confidence."""
    stored = [contents([member], samples) for member, samples in zip(members, unseen, strict=True)]
    blends = {"leader": Blend(1, 0)}  # Pooled features take title cards for blanks.
    for name in ATTRIBUTES:
        wanted = targets([sample for samples in unseen for sample in samples], name)
        known = wanted.any(axis=1)
        summary, pooled = (
            np.concatenate([join_heads([m], {name: b})[name].logits(x) for m, x in zip(members, stored, strict=True)])
            for b in (Blend(1, 0), Blend(0, 1))
        )
        blends[name] = _best_blend(name, summary[known], pooled[known], wanted[known])
    return {name: blends[name] for name in VALUES}


def _best_blend(name: str, summary: Floats, pooled: Floats, wanted: Floats) -> Blend:
    worth = np.array([1 if value else NULL_WEIGHT for value in VALUES[name]])
    weights = (worth / (wanted.sum(axis=0) + FEW))[wanted.argmax(axis=1)]

    def logits(numbers: Floats) -> Floats:
        return numbers[0] * summary + numbers[1] * pooled + numbers[2:]

    def surprise(numbers: Floats) -> float:
        right = (softmax(logits(numbers)) * (wanted > 0)).sum(axis=1)
        return float(np.average(-np.log(right + 1e-3), weights=weights) + RESTRAINT * numbers[2:] @ numbers[2:])

    classes, reach = len(worth), 4 if name in OFFSET else 0
    best = minimize(surprise, np.r_[0.5, 0.5, np.zeros(classes)], bounds=[(0, 3)] * 2 + [(-reach, reach)] * classes).x
    summary_share, pooled_share, *offsets = (best / best_temperature(logits(best), wanted)).tolist()
    return Blend(summary_share, pooled_share, tuple(offsets))
