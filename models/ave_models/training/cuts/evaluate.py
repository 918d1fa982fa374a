"""Scores the shipped detector on footage that it was not trained on."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from ave_models.arrays import Glimpse
from ave_models.cuts.detector import CutDetector
from ave_models.training.cuts.dice import Dice
from ave_models.training.cuts.material import TRAINING_FOOTAGE, clean_shots
from ave_models.training.cuts.trials import SHOT_FRAMES, make_trials
from ave_models.training.footage import RESERVED, load_truth, read_glimpses
from ave_models.training.metrics import count_hits, f1, table

PAIRS = 100


def evaluate(folder: Path) -> str:
    """Markdown tables: whole files by source, then single edits by kind."""
    scores: dict[str, np.ndarray] = {}
    shots = []
    for name, label in load_truth(folder).items():
        if name not in TRAINING_FOOTAGE:
            frames = read_glimpses(folder / name)
            source = _source(name, label)
            scores[source] = scores.get(source, 0) + np.array(score_file(_detect(frames, label["fps"]), label))
            shots += [shot[:SHOT_FRAMES].copy() for shot in clean_shots(frames, label, SHOT_FRAMES)]
    rows = [
        [source, true, hits, found - hits, f"{f1(hits, found, true):.3f}"]
        for source, (hits, found, true) in scores.items()
    ]
    return table(["Source", "Boundaries", "Found", "False", "F1"], rows) + "\n\n" + score_trials(shots)


def score_file(found: list[int], label: dict[str, Any]) -> tuple[int, int, int]:
    """Hits, found and true boundaries. A cut must be on its frame, a gradual transition anywhere within its range."""

    def is_clear(frame: int) -> bool:
        return not any(first <= frame <= last + 1 for first, last in label["unclear"])

    spans = [(cut, cut) for cut in label["cuts"]] + [(first, last + 1) for first, last in label["gradual"]]
    spans, found = [span for span in spans if is_clear(span[0])], list(filter(is_clear, found))
    return count_hits(found, spans), len(found), len(spans)


def score_trials(shots: list[Glimpse]) -> str:
    dice, right = Dice(0), Counter[str]()
    for _ in range(PAIRS):
        first, second = dice.choice(len(shots), 2, replace=False)
        for name, frames, spans in make_trials(dice, shots[first], shots[second]):
            found = _detect(np.rint(frames, dtype=np.float32).astype(np.uint8), 25)
            right[name] += len(found) == len(spans) == count_hits(found, spans)
    return table([f"Edit, from {len(shots)} shots", f"Wholly right, of {PAIRS}"], right.items())


def _source(name: str, label: dict[str, Any]) -> str:
    if label["fps"] < 10 and label["cuts"]:
        return "Clips at 3 frames a second"
    return name if name in RESERVED or label["cuts"] else "Single takes"


def _detect(frames: Glimpse, rate: float) -> list[int]:
    detector = CutDetector(rate)
    for frame in frames:
        detector.push(frame)
    return [boundary.frame for boundary in detector.finish()]
