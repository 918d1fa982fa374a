"""Constructs shots: a sound source, then a mix and a view that are plausible for it.

The shares are assumptions about ordinary footage, not measurements. They include what no model of this kind can get
right, such as a voice over a silent listener, so that the confidence allows for it.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ave_models.arrays import Floats
from ave_models.sound.network import listen
from ave_models.sound.spectrum import SAMPLE_RATE, mel_power, network_input
from ave_models.sound.tags import VIEWS
from ave_models.training.sound.listener import EXCERPT_LENGTHS
from ave_models.training.sound.mixes import Mixer, Recipe

SOURCES = ("on-screen", "off-screen", "external-narration", "external-music")


class Situation(NamedTuple):
    source: str
    share: float
    recipes: dict[Recipe, float]
    views: tuple[float, ...]
    """The share of each of VIEWS."""


SITUATIONS = (
    Situation(
        "on-screen",
        0.33,
        {"dry": 0.15, "dry natural": 0.28, "dry music": 0.09, "room": 0.15, "room natural": 0.25, "room music": 0.08},
        (0.86, 0.1, 0.03, 0.01, 0),
    ),
    Situation("on-screen", 0.18, {"natural": 0.9, "natural music": 0.1}, (0.35, 0.06, 0.12, 0.45, 0.02)),
    Situation(
        "off-screen",
        0.13,
        {"dry": 0.04, "dry natural": 0.18, "room": 0.23, "room natural": 0.47, "room music": 0.08},
        (0.25, 0.1, 0.06, 0.53, 0.06),
    ),
    Situation(
        "external-narration",
        0.17,
        {"dry": 0.34, "dry music": 0.41, "dry natural": 0.25},
        (0.2, 0.05, 0.17, 0.37, 0.21),
    ),
    Situation("external-music", 0.19, {"music": 1}, (0.35, 0.07, 0.12, 0.31, 0.15)),
)


class Shots(NamedTuple):
    sources: list[str]
    recipes: list[Recipe]
    heard: Floats
    """The network's logits."""
    views: Floats
    """What a picture tagger would say."""


def _tagged_view(rng: Generator, view: int) -> Floats:
    """Simulates a calibrated tagger that is right about nine times in ten."""
    evidence = np.exp(2.7 * (rng.standard_normal(len(VIEWS)) + 2.7 * (np.arange(len(VIEWS)) == view)))
    odds = evidence * np.sum([np.multiply(situation.views, situation.share) for situation in SITUATIONS], axis=0)
    return odds / odds.sum()


def construct_shots(rng: Generator, mixer: Mixer, count: int) -> Shots:
    sources, recipes, heard, views = [], [], [], []
    for i in rng.choice(len(SITUATIONS), count, p=[situation.share for situation in SITUATIONS]):
        situation = SITUATIONS[i]
        recipe = str(rng.choice(list(situation.recipes), p=list(situation.recipes.values())))
        mix = mixer.mix(rng, recipe, int(rng.choice(EXCERPT_LENGTHS) * SAMPLE_RATE))
        sources.append(situation.source)
        recipes.append(recipe)
        heard.append(listen(network_input(mel_power(mix))))
        views.append(_tagged_view(rng, int(rng.choice(len(VIEWS), p=situation.views))))
    return Shots(sources, recipes, np.stack(heard), np.stack(views))
