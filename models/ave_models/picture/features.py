"""What is kept of a picture once the backbone has seen it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class PictureFeatures(NamedTuple):
    content: NDArray[np.float16]
    """Feeds the tags. It begins with the backbone's class token."""
    look: NDArray[np.float16]
    """Compares setups and scenes."""
