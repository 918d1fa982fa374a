"""Scores the shipped weights, as Markdown."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ave_models.arrays import Odds
from ave_models.head import Head
from ave_models.picture.tags import tag_pictures
from ave_models.sound import tags
from ave_models.sound.features import sound_features
from ave_models.sound.network import HEARD
from ave_models.training.footage import RESERVED
from ave_models.training.metrics import confusion_table, mean_per_class, reliability_table, table
from ave_models.training.sound.mixes import Mixer, is_heard
from ave_models.training.sound.real_shots import RealShot
from ave_models.training.sound.recordings import FOOTAGE_NATURAL, FOOTAGE_SPEECH, Recordings
from ave_models.training.sound.shots import SOURCES, construct_shots

STEMS = 150
SHOTS = 3000


class Verdict(NamedTuple):
    accepted: list[str]
    answer: str | None
    confidence: float


def _summary(title: str, verdicts: Sequence[Verdict]) -> str:
    truths, answers, confidences = zip(*verdicts, strict=True)
    right = [verdict.answer in verdict.accepted for verdict in verdicts]
    score = mean_per_class(truths, answers, least=1)
    headline = f"**{title}:** {len(right)} shots, {np.mean(right):.2f} right, {score:.2f} mean per class."
    return "\n\n".join([headline, confusion_table(truths, answers, SOURCES), reliability_table(confidences, right)])


def report_constructed(rng: Generator, held_out: Recordings) -> str:
    shots = construct_shots(rng, Mixer.for_testing(rng, held_out, STEMS), SHOTS)
    odds = Head.load(tags.WEIGHTS).probabilities(tags.head_input(shots.heard, shots.views))
    verdicts = [Verdict([s], SOURCES[row.argmax()], row.max()) for s, row in zip(shots.sources, odds, strict=True)]
    truth, found = np.array([is_heard(recipe) for recipe in shots.recipes]), shots.heard > 0
    rows = []
    for i, name in enumerate(HEARD):
        scored = truth[:, HEARD.index("speech")] | (name != "room")
        present, absent = found[scored & truth[:, i], i], found[scored & ~truth[:, i], i]
        rows.append([name, f"{present.mean():.2f} of {len(present)}", f"{absent.mean():.2f} of {len(absent)}"])
    heard = table(["Network alone", "Found where present", "Found where absent"], rows)
    return f"{_summary('Constructed', verdicts)}\n\n{heard}"


def _use(file: str) -> str:
    if file in FOOTAGE_SPEECH | FOOTAGE_NATURAL:
        return "trained on"
    return "evaluation only" if Path(file).name in RESERVED else "development"


def report_real(shots: Sequence[RealShot]) -> str:
    verdicts, speech = defaultdict(list), defaultdict(list)
    for shot, picture in zip(shots, tag_pictures(np.stack([shot.content for shot in shots])), strict=True):
        features = sound_features(shot.samples, shot.activity)
        odds: Odds = {None: 1.0} if features is None else tags.tag_sound(features, picture)
        answer = max(odds, key=odds.__getitem__)
        group = (shot.file if shot.file.startswith("footage") else "camera/*", _use(shot.file))
        verdicts[group].append(Verdict(shot.accepted, answer, odds[answer]))
        speech[group].append((shot.speech, features is not None and tags.speech_probability(features) > 0.5))

    def tally(marks: Sequence[bool]) -> str:
        return f"{sum(marks)} of {len(marks)}" if marks else "-"

    rows = [
        [
            *group,
            tally([verdict.answer in verdict.accepted for verdict in verdicts[group]]),
            *(tally([found for spoken, found in speech[group] if spoken is wanted]) for wanted in (True, False)),
        ]
        for group in sorted(verdicts, key=lambda group: group[::-1])
    ]
    unheard = [verdict for (_, use), some in verdicts.items() if use != "trained on" for verdict in some]
    by_source = table(["Source", "Use", "Tag right", "Speech found", "Speech imagined"], rows)
    return f"{_summary('Real, from files not trained on', unheard)}\n\n{by_source}"
