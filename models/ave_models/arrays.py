"""The array types that pass in and out of the models."""

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""RGB, (height, width, 3), upright and with square pixels."""

Glimpse = NDArray[np.uint8]
"""An upright RGB frame squeezed to GLIMPSE_SIZE, whatever its shape: all that cuts and motion get to see."""

GLIMPSE_SIZE = (128, 72)
"""Width and height."""

Floats = NDArray[np.floating]

Odds = dict[str | None, float]
"""The probability of each value of one attribute. The key None stands for "does not apply"."""
