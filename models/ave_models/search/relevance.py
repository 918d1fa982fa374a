"""How well a sampled frame answers a search, from stored vectors. Scores run from 0 to 1, and 0 is no match."""

import numpy as np

from ave_models.arrays import Floats
from ave_models.grouping.look import unpack

LEAST_COSINE = 0.07
LEAST_LIKENESS = 0.45


def caption(words: str) -> str:
    """What the text model is given for the words that were typed."""
    return f"a photo of {' '.join(words.lower().split())}."


def shows(pictures: Floats, phrases: Floats) -> Floats:
    """(pictures, phrases), from the embeddings of both."""
    cosines = pictures.astype(np.float32) @ phrases.T
    return np.where(cosines >= LEAST_COSINE, cosines, 0)


def resembles(looks: Floats, references: Floats) -> Floats:
    """(looks, references): alike in subject, surroundings and colour."""
    a, b = unpack(looks), unpack(references)
    likeness = 0.5 * a.gist @ b.gist.T + 0.3 * a.place @ b.place.T + 0.2 * a.palette @ b.palette.T
    return np.where(likeness >= LEAST_LIKENESS, likeness.clip(max=1), 0)
