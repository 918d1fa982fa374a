"""Rebuilds the sound network and the sound-source head."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from ave_models.head import Head
from ave_models.shipped import save_weights
from ave_models.sound import network, tags
from ave_models.training.fit import fit_head
from ave_models.training.sound.listener import train_listener
from ave_models.training.sound.mixes import Mixer
from ave_models.training.sound.real_shots import load_real_shots
from ave_models.training.sound.recordings import load_recordings
from ave_models.training.sound.report import report_constructed, report_real
from ave_models.training.sound.shots import SOURCES, construct_shots

STEMS = 900
BATCHES = 2000
HEAD_SHOTS = 8000
HEAD_REPEATS = 4

MISHEARING = 1.5
"""Noise on the logits that the head learns from: the network errs more on real sound than on its own mixes."""

UNRECOGNISED = 0.15
"""The share of natural sound that the network is made to miss, so that a sound it doesn't know counts as natural."""


def fit_source_head(rng: Generator, mixer: Mixer) -> Head:
    shots = construct_shots(rng, mixer, HEAD_SHOTS)
    rows = np.repeat(np.arange(HEAD_SHOTS), HEAD_REPEATS)
    heard = rng.normal(shots.heard[rows], MISHEARING)
    missed = (np.array(shots.recipes)[rows] == "natural") & (rng.random(len(rows)) < UNRECOGNISED)
    heard[missed, network.HEARD.index("natural")] *= -1
    targets = (np.array(shots.sources)[rows, None] == np.array(SOURCES)).astype(np.float32)
    return fit_head(tags.head_input(heard, shots.views[rows]), targets, SOURCES, (24,), epochs=12, balance=0)


def build(data: Path) -> str:
    stems, lessons, shots, test = np.random.default_rng(0).spawn(4)
    mixer = Mixer.for_training(stems, load_recordings(data, held_out=False), STEMS)
    save_weights(network.WEIGHTS, train_listener(lessons, mixer, BATCHES), {"heard": network.HEARD})
    fit_source_head(shots, mixer).save(tags.WEIGHTS)
    constructed = report_constructed(test, load_recordings(data, held_out=True))
    return f"{constructed}\n\n{report_real(list(load_real_shots(data)))}"
