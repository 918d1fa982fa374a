"""Changes to a picture that leave its framing alone."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from ave_models.arrays import Picture
from ave_models.training.picture.graphics import caption
from ave_models.training.picture.labels import Example, shrink


def regrade(picture: Picture, rng: Generator) -> Picture:
    """As another camera or colourist might have left it: tinted, grey, flat, underexposed, soft or compressed."""
    if rng.random() < 0.3:
        picture = shrink(picture, rng.uniform(80, 220) ** 2)
    values = picture.astype(np.float32) / 255
    values = values ** np.float32(np.exp(rng.normal(0, 0.2))) * rng.normal(1, 0.05, 3).astype(np.float32)
    grey = values @ np.full((3, 3), 1 / 3, np.float32)
    look = rng.random()
    if look < 0.13:
        values = grey
    elif look < 0.28:
        values = 0.1 + rng.uniform(0.5, 0.75) * np.log1p(2 * (values + grey)) / np.log(5)
    elif look < 0.35:
        values = values * rng.uniform(0.2, 0.6)
    else:
        values = grey + (values - grey) * rng.uniform(0.7, 1.4)
    graded = (values * 255).clip(0, 255).astype(np.uint8)
    _, packed = cv2.imencode(".jpg", graded, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 98))])
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)


def restyle(example: Example, rng: Generator) -> Example:
    """Regraded, mirrored half of the time, and now and then captioned."""
    picture, people = example.picture, example.people
    if rng.random() < 0.5 and example.likeliest("shot-subject") != "text" and not example.likeliest("leader"):
        picture = picture[:, ::-1]
        people = None if people is None else people[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (1, 0, 1, 0)
    if rng.random() < 0.07 and not example.likeliest("leader"):
        picture = caption(picture, rng)
    return replace(example, picture=regrade(picture, rng), people=people, derived=True)
