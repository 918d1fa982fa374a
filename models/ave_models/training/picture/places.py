"""Learns indoors from outdoors, from the labels and from SigLIP 2, which is too slow to run on every shot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from ave_models.arrays import Floats, Picture
from ave_models.head import Head
from ave_models.picture.tags import VALUES
from ave_models.pretrained import SIGLIP2_BASE, fetch
from ave_models.search.phrases import PhraseEmbedder
from ave_models.search.pictures import PictureEmbedder
from ave_models.training.picture.labels import TEST, Example
from ave_models.training.picture.learn import targets
from ave_models.training.picture.samples import Sample

INDOORS = (
    "a film still of an indoor scene.",
    "a photo taken indoors, inside a room.",
    "a person indoors.",
    "inside a car.",
)
OUTDOORS = (
    "a film still of an outdoor scene.",
    "a photo taken outdoors, in the open air.",
    "a person outdoors.",
    "on the street.",
)
BATCH = 16
LOCATION = "shot-location"
TEACHER_SHARE, RIDGE, GAIN = 0.5, 3000, 4


def _outdoors(pictures: Sequence[Picture]) -> Floats:
    """For each picture, how much better the outdoor phrases fit it than the indoor ones."""
    weights = fetch(SIGLIP2_BASE)
    phrases, embedder = PhraseEmbedder(weights), PictureEmbedder(weights, torch.device("cpu"))
    indoors, outdoors = (np.mean([phrases.embed(text) for text in texts], axis=0) for texts in (INDOORS, OUTDOORS))
    batches = (pictures[start : start + BATCH] for start in range(0, len(pictures), BATCH))
    return np.concatenate([embedder.embed(batch) @ (outdoors - indoors) for batch in batches])


def judge_places(examples: Sequence[Example]) -> list[Example]:
    """With `outdoors` on the whole pictures that are trained on."""
    wanted = [index for index, example in enumerate(examples) if example.fold != TEST and not example.derived]
    scores = _outdoors([examples[index].picture for index in wanted])
    judged = dict(zip(wanted, (scores / scores.std()).tolist(), strict=True))
    return [replace(example, outdoors=judged.get(index)) for index, example in enumerate(examples)]


def fit_location(samples: Sequence[Sample]) -> Head:
    """Ridge regression on the pooled features. The teacher says how plain a case is, and fills in blank labels."""
    labelled, judged = targets(samples, LOCATION), np.array([s.outdoors is not None for s in samples])
    label_weights, teacher_weights = (1 - TEACHER_SHARE) * labelled.any(axis=1), TEACHER_SHARE * judged
    sums = label_weights * (labelled @ (-1, 1)) + teacher_weights * np.array([s.outdoors or 0 for s in samples])
    known = label_weights + teacher_weights > 0
    wanted = sums[known] / (label_weights + teacher_weights)[known]
    features = torch.stack([sample.pooled for sample in samples]).numpy()[known]
    centre, spread = features.mean(axis=0), features.std(axis=0) + 1e-4
    inputs = (features - centre) / spread
    direction = np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(len(centre)), inputs.T @ wanted) / spread
    sides = np.array([-GAIN, GAIN], np.float64)
    return Head(VALUES[LOCATION], ((np.outer(direction, sides), (wanted.mean() - centre @ direction) * sides),))
