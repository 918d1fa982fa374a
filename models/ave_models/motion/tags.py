"""The shot-motion tag."""

from ave_models.arrays import Floats, Odds
from ave_models.head import Head

WEIGHTS = "motion"
MOTIONS = ("locked", "pan", "tilt", "zoom", "handheld")
"""A truck counts as a pan, a pedestal as a tilt and a dolly as a zoom."""


def tag_motion(features: Floats) -> Odds:
    """For one shot, from CameraTracker.features."""
    return Head.load(WEIGHTS).odds(features[None])[0]
