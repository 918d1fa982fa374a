"""New framings of labelled pictures, with the labels that follow from the cut."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ave_models.arrays import Floats
from ave_models.training.picture.labels import Example, Labels
from ave_models.training.picture.people import CROWD

TYPE_OF_COUNT = (None, "single", "two-shot", "three-shot", "group-shot")


def crop(example: Example, left: float, top: float, right: float, bottom: float) -> Example:
    """Edges are shares of the picture. The labels are left as they were."""
    height, width = example.picture.shape[:2]
    picture = example.picture[round(top * height) : round(bottom * height), round(left * width) : round(right * width)]
    people = example.people
    if people is not None:
        people = ((people - (left, top) * 2) / ((right - left, bottom - top) * 2)).clip(0, 1)
        people = people[(people[:, 2:] - people[:, :2] > 0.005).all(axis=1)]
    return replace(example, picture=picture, people=people)


def only(labels: Labels, *names: str) -> Labels:
    return {name: labels[name] for name in (*names, "leader") if name in labels}


def nudge(example: Example, rng: Generator) -> Example:
    """A little tighter. Much tighter on an empty place or a detail, which stay what they are."""
    loose = example.likeliest("num-people") == "0" and example.likeliest("shot-subject") in ("location", "object")
    far = 0.25 if example.source == "aerial" else 0.14 if loose else 0.035
    left, top, right, bottom = rng.uniform(0, far, 4)
    nudged = crop(example, left, top, 1 - right, 1 - bottom)
    if example.likeliest("shot-angle") == "overhead" or example.source == "aerial":
        return replace(nudged, picture=np.rot90(nudged.picture, int(rng.integers(4))), people=None)
    return nudged


def _counted(people: Floats) -> Labels:
    """The number of people, and the shot type too if they are all of a size, so that all are featured."""
    labels: Labels = {"num-people": (str(min(len(people), CROWD)),)}
    heights = people[:, 3] - people[:, 1]
    if len(people) and heights.min() > max(0.55 * float(heights.max()), 0.3):
        labels["shot-type"] = (TYPE_OF_COUNT[min(len(people), 4)],)
    return labels


def _inside(people: Floats, left: float, right: float) -> NDArray[np.bool_] | None:
    """Who is between those edges, or None if an edge cuts through somebody."""
    starts, ends = people[:, 0], people[:, 2]
    shares = (ends.clip(left, right) - starts.clip(left, right)) / (ends - starts).clip(0.01, right - left)
    return None if ((shares > 0.05) & (shares < 0.75)).any() else shares >= 0.75


def narrow(example: Example, rng: Generator) -> Example | None:
    """An upright or square slice that takes each person in or leaves them out; None if there is no such slice."""
    height, width = example.picture.shape[:2]
    if example.people is None:
        return None
    for _ in range(20):
        share = min(rng.choice([9 / 16, 9 / 16, 1, 4 / 3]) * height / width, 0.85)
        left = rng.uniform(0, 1 - share)
        inside = _inside(example.people, left, left + share)
        if share * width < height / 2 or inside is None:
            continue
        kept = replace(example, people=example.people[inside])
        if inside.all():
            return crop(kept, left, 0, left + share, 1)
        labels = only(example.labels, "shot-angle", "shot-location") | _counted(example.people[inside])
        if example.likeliest("shot-type") == "over-the-shoulder":
            labels.pop("shot-type", None)
        return replace(crop(kept, left, 0, left + share, 1), labels=labels)
    return None


def regroup(example: Example, count: int, rng: Generator) -> Example | None:
    """A window on `count` people in the picture and its reflections, with no seams to count them by; or None.

    Everyone in the picture must be featured.
    """
    assert example.people is not None
    first = rng.uniform(0, 1) * example.people[:, 0].min()
    last = 1 - rng.uniform(0, 1) * (1 - example.people[:, 2].max())
    strip = crop(example, float(first), 0, float(last), 1)
    assert strip.people is not None
    mirrored, across = strip.people[:, [2, 1, 0, 3]] * (-1, 1, -1, 1), np.array([1, 0, 1, 0])
    people = np.concatenate([mirrored + across, strip.people + across, mirrored + 3 * across])
    people, height, width = people / (3, 1, 3, 1), len(strip.picture), 3 * strip.picture.shape[1]
    for _ in range(40):
        top, bottom = rng.uniform(0, 0.8) * people[:, 1].min(), 1 - rng.uniform(0, 0.8) * (1 - people[:, 3].max())
        share = rng.choice([4 / 3, 16 / 9, 16 / 9, 2.35]) * (bottom - top) * height / width
        left = rng.uniform(0, 1) * (1 - share)
        inside = _inside(people, left, left + share)
        if share < 1 and bottom - top > 0.45 and inside is not None and inside.sum() == count:
            picture = np.concatenate([strip.picture[:, ::-1], strip.picture, strip.picture[:, ::-1]], axis=1)
            labels = only(example.labels, "shot-location") | {
                "num-people": (str(min(count, CROWD)),),
                "shot-type": (TYPE_OF_COUNT[min(count, 4)],),
            }
            whole = replace(example, picture=picture, people=people[inside], labels=labels)
            return crop(whole, left, top, left + share, bottom)
    return None


def join(parts: list[Example], rng: Generator) -> Example | None:
    """The people of several pictures side by side, since threes and fours are rare. None if they don't fit."""
    height, start, strips, boxes = 240, 0, [], []
    for part in parts:
        assert part.people is not None
        margins = rng.uniform(-0.01, 0.05, 2)
        left, right = part.people[:, 0].min() - margins[0], part.people[:, 2].max() + margins[1]
        strip = crop(part, max(0, min(left, right - 0.1)), 0, min(1, max(right, left + 0.1)), 1)
        assert strip.people is not None
        width = round(strip.picture.shape[1] * height / len(strip.picture))
        boxes.append(strip.people * (width, 1, width, 1) + (start, 0, start, 0))
        start += width
        strips.append(cv2.resize(strip.picture, (width, height)))
    picture = np.concatenate(strips, axis=1, dtype=np.uint8)
    if not 1 < picture.shape[1] / height < 2.6:
        return None
    people = np.concatenate(boxes) / (picture.shape[1], 1, picture.shape[1], 1)
    labels = only(parts[0].labels, "shot-size") | _counted(people)
    return replace(parts[0], picture=picture, people=people, outdoors=None, labels=labels)
