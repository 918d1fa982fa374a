"""Scores the head on real labelled shots and on made-up ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from ave_models.arrays import Floats
from ave_models.head import Head
from ave_models.motion.tags import MOTIONS
from ave_models.motion.tracker import CameraTracker
from ave_models.training.footage import RESERVED, load_truth, read_glimpses, read_rows
from ave_models.training.metrics import confusion_table, mean_per_class, reliability_table, table
from ave_models.training.motion.shots import skim

MADE, TEST, DEVELOPMENT, OWN = "Made-up moves", "Reserved films", "Development files", "Development, own labels"
OWN_LABELS = Path(__file__).with_name("development.csv")
"""Model-labelled from frame strips, for shots that truth.json leaves open. `a|b` accepts either."""
SHORTEST_SKIMMED = 2.0


class Example(NamedTuple):
    features: Floats
    accepted: tuple[str, ...]
    source: str
    skimmed: bool


def real_examples(data: Path) -> list[Example]:
    truth = load_truth(data / "footage")
    labels: dict[Path, list[tuple[int, str, str]]] = defaultdict(list)
    for name, file in truth.items():
        for shot in file["shots"]:
            if shot["shot-motion"]:
                source = TEST if name in RESERVED else DEVELOPMENT
                labels[data / "footage" / name].append((shot["start"], shot["shot-motion"], source))
    for row in read_rows(OWN_LABELS):
        labels[data / row["file"]].append((int(row["start"]), row["motion"], OWN))
    return [
        example
        for video, shots in labels.items()
        if video.exists()
        for example in _track(video, shots, [shot["start"] for shot in truth.get(video.name, {}).get("shots", [])])
    ]


def _track(video: Path, shots: Sequence[tuple[int, str, str]], cuts: Sequence[int]) -> Iterator[Example]:
    """Each shot as seen in one pass over the file, and again as a skimmed take with a key frame every second."""
    with av.open(str(video)) as container:
        stream = container.streams.video[0]
        aspect, fps = stream.cctx.width / stream.cctx.height, float(stream.average_rate or 25)
    glimpses = read_glimpses(video)

    def tracked(numbers: Sequence[int]) -> CameraTracker:
        tracker = CameraTracker(aspect)
        for number in numbers:
            tracker.push(number / fps, glimpses[number])
        return tracker

    whole = tracked(range(len(glimpses)))
    for start, label, source in shots:
        end = min((cut for cut in cuts if cut > start), default=len(glimpses))
        accepted, seconds = tuple(label.split("|")), (end - start) / fps
        yield Example(whole.features(start / fps, end / fps), accepted, source, skimmed=False)
        if seconds >= SHORTEST_SKIMMED:
            numbers = start + skim(end - start, fps, key_gap=1, burst_at=min(seconds, 10) / 2 - 0.5)
            yield Example(tracked(numbers.tolist()).features(0, np.inf), accepted, source, skimmed=True)


def report(head: Head, examples: Sequence[Example]) -> str:
    def answered(sources: Sequence[str], skimmed: bool) -> tuple[list[tuple[str, ...]], list[str], list[float]]:
        chosen = [example for example in examples if example.source in sources and example.skimmed == skimmed]
        odds = [head.probabilities(example.features) for example in chosen]
        return [e.accepted for e in chosen], [MOTIONS[o.argmax()] for o in odds], [float(o.max()) for o in odds]

    groups = {source: [source] for source in (TEST, DEVELOPMENT, OWN, MADE)}
    groups["Reserved and development files together"] = [TEST, DEVELOPMENT]
    rows, details = [], []
    for name, sources in groups.items():
        for skimmed in (False, True):
            truths, answers, confidences = answered(sources, skimmed)
            right = [answer in truth for truth, answer in zip(truths, answers, strict=True)]
            score = mean_per_class(truths, answers, least=3)
            rows.append([name, "skimmed" if skimmed else "every frame", len(right), sum(right), f"{score:.2f}"])
            if not skimmed and sources[0] in {TEST, MADE}:
                details += [f"{name}, every frame:", confusion_table(truths, answers, MOTIONS)]
                details.append(reliability_table(confidences, right))
    return "\n\n".join([table(["Shots", "Fed", "Count", "Right", "Mean per class"], rows), *details])
