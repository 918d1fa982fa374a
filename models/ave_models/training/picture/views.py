"""Everything that the networks are trained on: the labelled pictures, and what can be made of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ave_models.picture.prepare import prepare, trim_mattes
from ave_models.training.picture import cutouts, framings, graphics
from ave_models.training.picture.labels import ATTRIBUTES, TEST, Example, Labels
from ave_models.training.picture.looks import restyle
from ave_models.training.picture.people import choose_people, find_people

JOINS, REGROUPINGS, FLAT_LAYS = 1300, 1400, 100
TITLE: Labels = {"shot-subject": ("text",), "shot-type": ("insert",), "num-people": ("0",), "leader": (None,)}
GRAPHICS = (
    (graphics.title, 200, TITLE),
    (graphics.slate, 300, {"leader": ("slate",)}),
    (graphics.colour_bars, 80, {"leader": ("bars",)}),
    (graphics.blank, 120, {"leader": ("black",)}),
)


def locate_people(examples: Sequence[Example]) -> list[Example]:
    """Trimmed of their mattes, and with people's boxes on those that are trained on."""
    located = [replace(example, picture=trim_mattes(example.picture)) for example in examples]
    wanted = []
    for index, example in enumerate(located):
        if example.likeliest("num-people") == "0":
            located[index] = replace(example, people=np.zeros((0, 4)))
        elif example.fold != TEST and not example.derived and example.likeliest("shot-size") != "extreme-close-up":
            wanted.append(index)
    for index, found in zip(wanted, find_people([prepare(examples[index].picture) for index in wanted]), strict=True):
        people = choose_people(found, int(examples[index].likeliest("num-people") or 0))
        located[index] = replace(located[index], people=people)
    return located


def make_views(examples: Sequence[Example], data: Path, rng: Generator) -> Iterator[Example]:
    """The examples themselves, then views of those not kept for testing. A view has its picture's fold and source."""
    yield from examples
    training = [example for example in examples if example.fold != TEST]
    whole = [example for example in training if not example.derived]
    for made in (_reframed(training, rng), _joined(whole, rng), _staged(whole, data, rng)):
        yield from (restyle(view, rng) for view in made)
    yield from make_graphics(whole, rng)
    yield from (restyle(view, rng) for view in _regrouped(whole, rng))


def make_graphics(backgrounds: Sequence[Example], rng: Generator) -> Iterator[Example]:
    for draw, count, labels in GRAPHICS:
        for index in rng.integers(len(backgrounds), size=count).tolist():
            example = backgrounds[index]
            behind = np.asarray(cv2.resize(example.picture, cutouts.FRAMES[index % len(cutouts.FRAMES)]), np.uint8)
            drawn = Example(example.file, example.fold, draw(behind, rng), dict(labels), derived=True)
            yield restyle(drawn, rng) if rng.random() < 0.5 else drawn


def _reframed(examples: Sequence[Example], rng: Generator) -> Iterator[Example]:
    """More views of a picture the rarer its rarest label is."""
    counts = Counter((name, example.likeliest(name)) for example in examples for name in ATTRIBUTES)
    for example in examples:
        rarest = min(counts[name, example.likeliest(name)] for name in ATTRIBUTES if name in example.labels)
        copies = 15 if example.source == "aerial" else int(np.clip(round(36 / rarest**0.5), 1, 7))
        yield from (framings.nudge(example, rng) for _ in range(min(copies, 3) if example.derived else copies))
        for _ in range(3 if example.likeliest("num-people") in ("3", "4", "5") else int(rng.random() < 0.6)):
            if not example.derived and (view := framings.narrow(example, rng)):
                yield view


def _joined(examples: Sequence[Example], rng: Generator) -> Iterator[Example]:
    alike = defaultdict(list)
    for example in examples:
        size, kind = example.likeliest("shot-size"), example.likeliest("shot-type")
        featured = size in ("wide", "medium") and kind in framings.TYPE_OF_COUNT[1:4]
        if featured and example.people is not None and 0 < len(example.people) < 4:
            alike[example.fold, example.source, size].append(example)
    pools = [pool for pool in alike.values() if len(pool) >= 5 for _ in pool]
    made = 0
    while made < JOINS:
        pool = pools[rng.integers(len(pools))]
        parts = [pool[index] for index in rng.permutation(len(pool))[: rng.choice([2, 3, 3, 4, 4])]]
        if view := framings.join(parts, rng):
            made += 1
            yield view


def _regrouped(examples: Sequence[Example], rng: Generator) -> Iterator[Example]:
    pool = [
        example
        for example in examples
        if example.people is not None
        and len(example.people)
        and example.likeliest("shot-type") == framings.TYPE_OF_COUNT[min(len(example.people), 4)]
        for _ in range(min(len(example.people), 3) ** 2)
    ]
    for count in rng.choice([1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5], REGROUPINGS).tolist():
        while not (view := framings.regroup(pool[rng.integers(len(pool))], count, rng)):
            pass
        yield view


def _staged(examples: Sequence[Example], data: Path, rng: Generator) -> Iterator[Example]:
    places = [
        example
        for example in examples
        if (example.likeliest("num-people"), example.likeliest("shot-subject")) == ("0", "location")
        and example.likeliest("shot-angle") != "aerial"
    ]
    things = cutouts.load_cutouts(data, "object")
    for cutout in cutouts.load_cutouts(data, "animal") * 3:
        yield cutouts.animals(places[rng.integers(len(places))], cutout, rng)
    for cutout in things * 2:
        yield cutouts.thing(places[rng.integers(len(places))], cutout, rng)
    for _ in range(FLAT_LAYS):
        yield cutouts.flat_lay(places[rng.integers(len(places))], things, rng)
