"""Rebuilds the camera-motion head."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ave_models.arrays import Floats
from ave_models.head import Head
from ave_models.motion.tags import MOTIONS, WEIGHTS
from ave_models.training.fit import best_temperature, fit_head, tempered
from ave_models.training.motion.evaluate import MADE, Example, real_examples, report
from ave_models.training.motion.plates import Props
from ave_models.training.motion.props import gather_props
from ave_models.training.motion.shots import make_shot

TRAINING_SHOTS = 28_000
HELD_OUT_SHOTS = 2_000


def made_examples(props: Props, count: int, seed: int) -> list[Example]:
    examples = []
    for number in range(count):
        shot = make_shot(np.random.default_rng([seed, number]), props)
        examples.append(Example(shot.tracker.features(0, np.inf), (shot.motion,), MADE, shot.skimmed))
    return examples


def _arrays(examples: Sequence[Example]) -> tuple[Floats, Floats]:
    targets = np.array([[motion == example.accepted[0] for motion in MOTIONS] for example in examples], np.float32)
    return np.stack([example.features for example in examples]), targets


def train(training: Sequence[Example], calibration: Sequence[Example]) -> Head:
    features, targets = _arrays(training)
    head = fit_head(features, 0.98 * targets + 0.004, MOTIONS, (192, 96), epochs=30, decay=0.1, dropout=0.15, balance=0)
    features, targets = _arrays(calibration)
    return tempered(head, best_temperature(head.logits(features), targets))


def build(data: Path) -> str:
    seen, unseen = gather_props(data)
    head = train(made_examples(seen, TRAINING_SHOTS, seed=0), made_examples(unseen, HELD_OUT_SHOTS, seed=1))
    head.save(WEIGHTS)
    return report(head, made_examples(unseen, HELD_OUT_SHOTS, seed=2) + real_examples(data))
