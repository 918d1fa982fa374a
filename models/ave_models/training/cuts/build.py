"""Rebuilds the shot boundary network."""

from pathlib import Path

from ave_models.cuts.network import WEIGHTS
from ave_models.shipped import save_weights
from ave_models.training.cuts.evaluate import evaluate
from ave_models.training.cuts.fit import fit_network
from ave_models.training.cuts.lessons import make_lessons
from ave_models.training.cuts.material import load_material

EPOCHS = 8


def build(data: Path) -> str:
    """Trains and saves the weights, and returns their evaluation as Markdown."""
    lessons = make_lessons(load_material(data))
    save_weights(WEIGHTS, fit_network(lessons, EPOCHS), {})
    return evaluate(data / "footage")
