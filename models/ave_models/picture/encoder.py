"""Turns pictures into the features that the library stores."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ave_models.arrays import Picture
from ave_models.grouping.look import describe_look
from ave_models.picture.backbone import PATCH, WIDTH, Backbone, fit_to_patches
from ave_models.picture.features import PictureFeatures
from ave_models.picture.prepare import prepare

PATCHES = 230
BATCH = 8


class PictureEncoder:
    """Keeps no state between calls, so threads may share one."""

    def __init__(self, weights: Path, device: torch.device) -> None:
        self._backbone = Backbone(weights, device)

    def encode(self, pictures: Sequence[Picture]) -> list[PictureFeatures]:
        prepared = [prepare(picture) for picture in pictures]
        fitted = [fit_to_patches(picture, PATCHES) for picture in prepared]
        by_shape = defaultdict(list)
        for index, picture in enumerate(fitted):
            by_shape[picture.shape].append(index)
        features = {}
        for (height, width, _), indices in by_shape.items():
            for start in range(0, len(indices), BATCH):
                batch = indices[start : start + BATCH]
                (last,) = self._backbone.tokens(np.stack([fitted[index] for index in batch]))
                for index, tokens in zip(batch, last.cpu().numpy(), strict=True):
                    content = np.concatenate([tokens[0], tokens[1:].mean(axis=0)])
                    patches = tokens[1:].reshape(height // PATCH, width // PATCH, WIDTH)
                    look = describe_look(prepared[index], tokens[0], patches)
                    features[index] = PictureFeatures(content.astype(np.float16), look.astype(np.float16))
        return [features[index] for index in range(len(pictures))]
