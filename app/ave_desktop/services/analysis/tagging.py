"""From a shot's features to its eight tags."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from ave_desktop.core.analysis import AnalysedShot, Prediction
from ave_desktop.core.shot import Moment
from ave_desktop.core.vocabulary import ATTRIBUTES, MOTION, SOUND
from ave_models.arrays import Odds
from ave_models.motion.tags import tag_motion
from ave_models.picture.tags import tag_pictures
from ave_models.sound.tags import tag_sound

SURE_OF_A_MOMENT = 0.7


def tag_shots(shots: Sequence[AnalysedShot]) -> None:
    """Fills in predictions and moments, and drops the samples that show a slate, bars or black before the content."""
    contents = [sample.content for shot in shots for sample in shot.samples if sample.content is not None]
    answers = iter(tag_pictures(np.array(contents)))
    for shot in shots:
        _tag(shot, [next(answers) for sample in shot.samples if sample.content is not None])


def _tag(shot: AnalysedShot, seen: list[dict[str, Odds]]) -> None:
    leaders = [_likeliest(odds["leader"]).value for odds in seen]
    kept = [i for i, leader in enumerate(leaders) if leader is None] or [
        i for i, x in enumerate(leaders) if x == "slate"
    ]
    blank = bool(seen) and not kept
    picture: dict[str, Odds] = {}
    if kept:
        shot.samples, seen = [shot.samples[i] for i in kept], [seen[i] for i in kept]
        for name in (name for name in ATTRIBUTES if name in seen[0]):
            picture[name] = {value: fmean(odds[name][value] for odds in seen) for value in seen[0][name]}
            shot.moments += _moments(name, picture[name], [odds[name] for odds in seen], shot)
    odds = dict(picture)
    if shot.motion is not None and not blank:
        odds[MOTION.name] = tag_motion(shot.motion)
    if shot.sound is not None:
        odds[SOUND.name] = tag_sound(shot.sound, picture)
    shot.predictions = {name: _likeliest(each) for name, each in odds.items()}


def _moments(name: str, overall: Odds, along: list[Odds], shot: AnalysedShot) -> list[Moment]:
    """Nothing, unless some part of the shot is clearly not what the whole is tagged as."""
    first: dict[str, int] = {}
    for sample, odds in zip(shot.samples, along, strict=True):
        value, confidence = _likeliest(odds)
        if value is not None and confidence >= SURE_OF_A_MOMENT:
            first.setdefault(value, sample.frame)
    changes = first.keys() - {_likeliest(overall).value}
    return [Moment(name, value, frame) for value, frame in first.items()] if changes else []


def _likeliest(odds: Odds) -> Prediction:
    value = max(odds, key=lambda value: odds[value])
    return Prediction(value, round(odds[value], 3))
