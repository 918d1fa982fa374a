"""Edits imitation films out of the training pictures, to the rhythm of real ones, and learns their scene boundaries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ave_models.arrays import Floats
from ave_models.grouping.boundaries import describe_cuts
from ave_models.grouping.look import Look, pack, unit, unpack
from ave_models.grouping.shots import SeenShot
from ave_models.head import Head
from ave_models.training.fit import fit_head
from ave_models.training.grouping.corpus import Restaged

Rhythm = list[list[float]]
"""The seconds of each shot of each scene of a film."""

FRAME_RATE = 24


class Reel(NamedTuple):
    shots: list[SeenShot]
    scenes: list[int]


class _Set(NamedTuple):
    """The pictures of one scene, as the looks of each setup."""

    film: str
    real: list[Floats]
    made: list[Floats]


def read_rhythms(data: Path) -> list[Rhythm]:
    """MovieNet's label 1 marks the last shot of a scene."""
    rhythms = []
    for path in sorted((data / "labels/movienet/label318").glob("*.txt")):
        frames = np.loadtxt(data / "labels/movienet/shot_movie318" / path.name)
        ends = np.flatnonzero(np.loadtxt(path)[:, 1] == 1) + 1
        scenes = np.split((frames[:, 1] - frames[:, 0] + 1) / FRAME_RATE, ends)
        # Labelled scenes of a shot or two are mostly montage, which an editor would keep in one bin.
        rhythms.append([scene.tolist() for scene in scenes if len(scene) > 2])
    return rhythms


def make_reels(corpus: Sequence[Restaged], rhythms: Sequence[Rhythm], count: int, seed: int = 0) -> list[Reel]:
    rng = np.random.default_rng(seed)
    sets = _gather(corpus)
    parts = [unpack(np.concatenate(each.real)) for each in sets]
    centres = unit(np.stack([np.hstack([part.gist, part.place, part.palette]).mean(axis=0) for part in parts]))
    films = np.array([each.film for each in sets])
    kinship = centres @ centres.T + 0.3 * (films[:, None] == films)
    reels = []
    for _ in range(count):
        rhythm = rhythms[int(rng.integers(len(rhythms)))]
        scene_count = rng.choice([1, 2, 4, 8, 12])
        first = rng.integers(len(rhythm) - scene_count + 1)
        longest = rng.choice([8, 16, 32])
        lengths = [scene[: longest // 2] + scene[longest // 2 :][-longest // 2 :] for scene in rhythm[first:]]
        kin = kinship[rng.integers(len(sets))] + rng.normal(0, rng.choice([0.02, 0.1, 0.5]), len(sets))
        reels.append(_edit([sets[i] for i in np.argsort(-kin)[: 2 * scene_count + 4]], lengths[:scene_count], rng))
    return reels


def fit_boundaries(reels: Sequence[Reel], pair: Head) -> Head:
    features = np.concatenate([describe_cuts(reel.shots, pair) for reel in reels])
    begins = np.concatenate([np.diff(reel.scenes) for reel in reels])
    features += 0.25 * features.std(axis=0) * np.random.default_rng(0).standard_normal(features.shape, np.float32)
    labels = ("within", "boundary")
    return fit_head(features, np.eye(2)[begins], labels, (48,), epochs=10, decay=0.3, dropout=0.3, balance=0)


def _gather(corpus: Sequence[Restaged]) -> list[_Set]:
    scenes = defaultdict(list)
    for each in corpus:
        scenes[each.shot.film, each.shot.scene].append(each)
    return [
        _Set(
            film,
            [np.concatenate([each.shot.looks, each.retakes]) for each in members],
            [look[None] for each in members for look in each.others],
        )
        for (film, _), members in scenes.items()
    ]


def _edit(sets: list[_Set], lengths: Rhythm, rng: Generator) -> Reel:
    """Long scenes get the sets with the most setups. The sets left over supply cutaways and second places."""
    sets = sorted(sets, key=lambda each: -len(each.real) * rng.lognormal(0, 0.5))
    spare = sets[len(lengths) :]
    ranks = np.argsort(np.argsort([-len(scene) for scene in lengths]))
    returns, cutaways = rng.uniform(0, 0.6), rng.uniform(0, 0.15)
    style, share = unpack(spare[0].real[0][0]), max(rng.uniform(-0.3, 0.45), 0)
    reel = Reel([], [])
    for scene, (rank, seconds) in enumerate(zip(ranks, lengths, strict=True)):
        places = [_setups(sets[rank], rng)]
        if len(seconds) > 7 and rng.random() < 0.3:
            places.append(_setups(spare.pop(), rng))
        used: list[Floats] = []
        for length in seconds:
            if 0 < len(used) < len(seconds) - 1 and rng.random() < cutaways:
                setup = next(_setups(spare[rng.integers(len(spare))], rng))
            elif len(used) > 1 and rng.random() < returns:
                setup = used[-min(rng.geometric(0.6) + 1, len(used))]
            else:
                setup = next(places[rng.integers(len(places))])
            used.append(setup)
            look = _restyle(unpack(setup[rng.integers(len(setup))]), style, share)
            reel.shots.append(SeenShot(0, look[None], length, "cut"))
            reel.scenes.append(scene)
    return reel


def _setups(place: _Set, rng: Generator) -> Iterator[Floats]:
    """Without end, the real ones tending to come first."""
    setups = [*place.real, *place.made]
    while True:
        yield from (
            setups[i] for i in np.argsort(rng.random(len(setups)) + 0.7 * (np.arange(len(setups)) >= len(place.real)))
        )


def _restyle(look: Look, style: Look, share: float) -> Floats:
    """Pulls all but the layout towards one picture, as one cast and one art direction do to a whole film."""
    mixed = Look(*((1 - share) * own + share * common for own, common in zip(look, style, strict=True)))
    return pack(
        look._replace(
            gist=unit(mixed.gist),
            place=unit(mixed.place),
            palette=unit(mixed.palette),
            cells=look.cells + (mixed.cells - look.cells).mean(axis=0),
            colour=look.colour + (mixed.colour - look.colour).mean(axis=0),
        )
    )
