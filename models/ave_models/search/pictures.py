"""The picture half of SigLIP 2."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from ave_models.arrays import Floats, Picture
from ave_models.device import choose_precision
from ave_models.picture.prepare import prepare
from ave_models.search.loading import load_network

SIDE = 224


class PictureEmbedder:
    def __init__(self, weights: Path, device: torch.device) -> None:
        self._device, self._precision = device, choose_precision(device)
        self._network = load_network("SiglipVisionModel", weights, device)

    @torch.inference_mode()
    def embed(self, pictures: Sequence[Picture]) -> Floats:
        """A row of unit length for each. The network was trained on pictures squeezed to a square."""
        squares = [cv2.resize(prepare(picture), (SIDE, SIDE), interpolation=cv2.INTER_AREA) for picture in pictures]
        pixels = torch.from_numpy(np.stack(squares)).permute(0, 3, 1, 2) / 127.5 - 1
        pooled = self._network(pixel_values=pixels.to(self._device, self._precision)).pooler_output
        return functional.normalize(pooled.float()).cpu().numpy()
