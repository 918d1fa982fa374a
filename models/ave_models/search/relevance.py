"""Whether a picture shows what some words say, from the stored vectors of both."""

import numpy as np

from ave_models.arrays import Floats

GENERALITY = 0.235
"""General words, such as "car", are further from the pictures that show them than "city skyline" is from its own."""
LEAST_EVIDENCE = 0.287


def shows(pictures: Floats, phrases: Floats) -> Floats:
    """(pictures, phrases), from `PictureEmbedder.embed` and `PhraseEmbedder.describe`: 0, or 0.5 to 1 for a match."""
    margins = pictures.astype(np.float32) @ phrases[:, :-1].T + GENERALITY * phrases[:, -1] - LEAST_EVIDENCE
    return np.where(margins >= 0, 0.5 + 0.5 * np.tanh(20 * margins), 0)
