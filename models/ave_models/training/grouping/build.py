"""Rebuilds the look's axes and the setup and scene models, and evaluates them on films that they haven't seen."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from ave_models.grouping.boundaries import SceneModel
from ave_models.head import Head
from ave_models.training.grouping.axes import fit_axes
from ave_models.training.grouping.corpus import (
    FILM_STILLS,
    WIDE_STILLS,
    Labelled,
    Restaged,
    read_reserved,
    read_strangers,
    read_training,
)
from ave_models.training.grouping.evaluate import Scores, as_edit, score_edit, score_setups, score_takes
from ave_models.training.grouping.pairs import SCENE_MIX, SETUP_MIX, Pairs, fit_pairs, measure_pairs
from ave_models.training.grouping.reels import Rhythm, fit_boundaries, make_reels, read_rhythms

FOLDS, REELS = 3, 400


def build(data: Path) -> str:
    fit_axes(data / "stills")
    corpus, rhythms = read_training(data), read_rhythms(data)
    pairs = measure_pairs(corpus, read_strangers(data))
    setup, scene = _fit(corpus, pairs, rhythms, REELS)
    setup.save("grouping-setup")
    scene.pair.save("grouping-scene")
    scene.boundary.save("grouping-boundary")

    report = _Report()
    for source, shots in groupby(read_reserved(data), lambda shot: shot.source):
        report.add(source, list(shots), setup, scene)
    films = sorted({each.shot.film for each in corpus})
    for fold in range(FOLDS):
        left_out = set(films[fold::FOLDS])
        setup, scene = _fit(corpus, pairs, rhythms, REELS // 3, left_out)
        unseen = [each for each in corpus if each.shot.film in left_out]
        clips = [each.shot for each in unseen if each.shot.source not in (FILM_STILLS, WIDE_STILLS)]
        report.add("Short clips", clips, setup, scene)
        report.add("Film stills", [each.shot for each in unseen if each.shot.source == FILM_STILLS], setup, scene)
        for reel in make_reels(unseen, rhythms, 30, seed=1):
            report.edits.add("Imitation films", score_edit(reel.shots, reel.scenes, scene))
    return str(report)


def _fit(
    corpus: Sequence[Restaged],
    pairs: Mapping[str, Pairs],
    rhythms: Sequence[Rhythm],
    reels: int,
    left_out: Collection[str] = (),
) -> tuple[Head, SceneModel]:
    pair = fit_pairs(pairs, SCENE_MIX, left_out)
    edited = make_reels([each for each in corpus if each.shot.film not in left_out], rhythms, reels)
    return fit_pairs(pairs, SETUP_MIX, left_out), SceneModel(pair, fit_boundaries(edited, pair))


class _Report:
    def __init__(self) -> None:
        self.setups, self.edits, self.takes = Scores("pairs"), Scores("boundaries"), Scores("pairs")

    def add(self, source: str, shots: Sequence[Labelled], setup: Head, scene: SceneModel) -> None:
        self.setups.add(source, score_setups(shots, setup))
        if source != "Film stills":  # Most of their scenes are one picture: they are no edit.
            self.edits.add(source, score_edit(as_edit(shots), [shot.scene for shot in shots], scene))
        self.takes.add(source, score_takes(shots, setup, scene, timed=False))
        self.takes.add(f"{source}, with times", score_takes(shots, setup, scene, timed=True))

    def __str__(self) -> str:
        parts = {"Setups": self.setups, "Scenes in an edited file": self.edits, "Scenes across takes": self.takes}
        return "\n\n".join(f"### {title}\n\n{scores}" for title, scores in parts.items())
