"""Where the people are in a training picture, according to a detector that is too slow to ship."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torchvision.ops import nms
lazy from transformers import DetrForObjectDetection

from ave_models.arrays import Floats, Picture
from ave_models.device import choose_precision
from ave_models.picture.backbone import DEVIATION, MEAN

DETECTOR = "facebook/detr-resnet-50"
REVISION = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
PERSON = 1
SIDE = 384
CROWD = 5
HEIGHTS = (0.2, 0.55, 0.9)
"""Of a small, a middling and a large person, in shares of the frame."""


@torch.no_grad()
def find_people(pictures: Sequence[Picture]) -> list[Floats]:
    """For each picture, rows of left, top, right and bottom in shares of its size, and confidence; surest first."""
    precision = choose_precision(torch.device("cpu"))
    detector = DetrForObjectDetection.from_pretrained(DETECTOR, revision=REVISION).eval().to(precision)
    found = []
    for picture in pictures:
        scale = SIDE / (picture.shape[0] * picture.shape[1]) ** 0.5
        pixels = (cv2.resize(picture, None, fx=scale, fy=scale) / 255 - np.array(MEAN)) / np.array(DEVIATION)
        output = detector(torch.from_numpy(pixels)[None].permute(0, 3, 1, 2).to(precision))
        confidence = output.logits[0].float().softmax(dim=1)[:, PERSON]
        centre, size = output.pred_boxes[0].float().split(2, dim=1)
        rows = torch.cat([centre - size / 2, centre + size / 2, confidence[:, None]], dim=1).clamp(0, 1)
        found.append(rows[confidence.argsort(descending=True)[: int((confidence > 0.3).sum())]].numpy())
    return found


def choose_people(found: Floats, count: int) -> Floats | None:
    """The boxes of the `count` people whom the label says are there, or None if the detector saw otherwise."""
    kept = found[nms(torch.from_numpy(found[:, :4]), torch.from_numpy(found[:, 4]), 0.6).numpy()]
    sure = int((kept[:, 4] > 0.8).sum())
    if count == CROWD:
        count = max(count, sure)
    return kept[:count, :4] if sure - 1 <= count <= len(kept) else None


def density(people: Floats, rows: int, columns: int) -> Floats:
    """(row, column, size of person). Each person adds up to 1, spread around where the head should be."""
    ys, xs = (np.arange(rows)[:, None] + 0.5) / rows, (np.arange(columns) + 0.5) / columns
    maps = np.zeros((rows, columns, len(HEIGHTS)), np.float32)
    for left, top, right, bottom in people:
        width, height = right - left, bottom - top
        across = (xs - (left + right) / 2) / max(width / 5, 0.5 / columns)
        down = (ys - top - 0.3 * height) / max(height / 6, 0.5 / rows)
        spot = np.exp(-(across**2 + down**2) / 2)
        maps += spot[..., None] / spot.sum() * [np.interp(height, HEIGHTS, row) for row in np.eye(len(HEIGHTS))]
    return maps
