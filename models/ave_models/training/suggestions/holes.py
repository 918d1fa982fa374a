"""Trains the guesser by hiding each annotated shot in turn, and evaluates it with folds by film."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from ave_models.arrays import Floats
from ave_models.head import Head
from ave_models.suggestions.missing import REACH, Guesser, Hole, length_features, size_features, value_features
from ave_models.suggestions.pieces import SIZE, SIZES, Piece, paces
from ave_models.training.metrics import confusion_table, mean_per_class, reliability_table, table
from ave_models.training.suggestions.annotations import Run, by_fold

SIZE_STRENGTH = 0.003
"""The inverse of the weight decay."""
BALANCE = 0.95
"""The strength of logit adjustment. More of it names extreme sizes, which are one shot in fifty, too readily."""
SHORT_REACHES = (0, 1, 1, 2, 4, 8)
"""A cut in the making is short, so each hole is also shown with only so many shots on a side."""
SHORT_WEIGHT = 0.3

Vocabulary = Mapping[str, Sequence[str]]


class Hidden(NamedTuple):
    hole: Hole
    piece: Piece

    def within(self, left: int, right: int) -> Hidden:
        return Hidden(Hole(self.hole.left[:left], self.hole.right[:right]), self.piece)


class Examples(NamedTuple):
    features: Floats
    targets: Floats
    weights: Floats


def hide(runs: Iterable[Run]) -> list[Hidden]:
    """Every shot that has one on each side."""
    return [
        Hidden(Hole.between(run.pieces[max(i - REACH, 0) : i], run.pieces[i + 1 : i + 1 + REACH]), run.pieces[i])
        for run in runs
        for i in range(1, len(run.pieces) - 1)
    ]


def _examples(hidden: Sequence[Hidden], vocabulary: Vocabulary) -> list[Examples]:
    """For size, for the other tags, and for length."""
    rng = np.random.default_rng(0)
    shown = [(each, 1.0) for each in hidden]
    shown += [(each.within(*rng.choice(SHORT_REACHES, 2)), SHORT_WEIGHT) for each in hidden]
    sizes, tags, lengths = [], [], []
    others = [name for name in vocabulary if name != SIZE]
    for number, ((hole, piece), weight) in enumerate(shown):
        if (size := piece.tags[SIZE]) and hole.tells_of(SIZE):
            sizes.append((size_features(hole), SIZES.index(size), weight))
        name = others[number % len(others)]
        if piece.tags[name] and hole.tells_of(name):
            rows = zip(value_features(hole, name, vocabulary[name]), vocabulary[name], strict=True)
            tags += [(row, value == piece.tags[name], weight) for row, value in rows]
        lengths.append((length_features(hole.left[::-1], [piece])[0], paces([piece])[0], weight))
    return [Examples(*map(np.array, zip(*rows, strict=True))) for rows in (sizes, tags, lengths)]


def _linear(model: LogisticRegression | Ridge, examples: Examples, labels: Sequence[str]) -> Head:
    centre, spread = examples.features.mean(axis=0), examples.features.std(axis=0) + 1e-4
    model.fit((examples.features - centre) / spread, examples.targets, examples.weights)
    matrix = np.atleast_2d(model.coef_).T / spread[:, None]
    return Head(tuple(labels), ((matrix, model.intercept_ - centre @ matrix),))


def _fit(folds: Sequence[list[Examples]]) -> Guesser:
    sizes, tags, lengths = (Examples(*map(np.concatenate, zip(*own, strict=True))) for own in zip(*folds, strict=True))
    return Guesser(
        _linear(LogisticRegression(C=SIZE_STRENGTH), sizes, SIZES),
        -BALANCE * np.log(np.bincount(sizes.targets.astype(int)) / len(sizes.targets)),
        _linear(LogisticRegression(), tags, ["fits"]),
        _linear(Ridge(), lengths, ["pace"]),
    )


def build_guesser(runs: Sequence[Run]) -> tuple[Guesser, str]:
    """The model trained on every film, and the evaluation of models that each lacked a fold."""
    pieces = [piece for run in runs for piece in run.pieces]
    vocabulary = {name: sorted({value for piece in pieces if (value := piece.tags[name])}) for name in pieces[0].tags}
    folds = [hide(own) for own in by_fold(runs)]
    examples = [_examples(hidden, vocabulary) for hidden in folds]
    trials = [(_fit(examples[:i] + examples[i + 1 :]), hidden) for i, hidden in enumerate(folds)]
    return _fit(examples), "\n\n".join(_report(trials, vocabulary))


def _report(trials: Sequence[tuple[Guesser, list[Hidden]]], vocabulary: Vocabulary) -> Iterator[str]:
    answers: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
    ratios = []
    for model, hidden in trials:
        for each in hidden:
            guesses = model.tags(each.hole, vocabulary)
            near = model.tags(each.within(1, 1).hole, {SIZE: SIZES})
            for title, found in (("{}", guesses), ("{}, from one shot on each side", near)):
                for name, guess in found.items():
                    if truth := each.piece.tags[name]:
                        answers[title.format(name)].append((truth, *guess))
            ratios.append(model.seconds(each.hole.left[::-1], [each.piece])[0] / max(each.piece.seconds, 0.04))
    rows = []
    for title, own in sorted(answers.items()):
        truths, given, _ = zip(*own, strict=True)
        commonest = Counter(truths).most_common(1)[0][1] / len(own)
        scores = mean_per_class([[t] for t in truths], given), fmean(t == g for t, g, _ in own), commonest
        rows.append([title, f"{len(own):,}", len(set(truths)), *(f"{score:.3f}" for score in scores)])
    yield table(["Attribute", "Shots", "Classes", "Mean per class", "Accuracy", "Always the commonest"], rows)
    truths, given, confidences = zip(*answers[SIZE], strict=True)
    yield confusion_table([[t] for t in truths], given, SIZES)
    yield reliability_table(confidences, [t == g for t, g in zip(truths, given, strict=True)])
    yield f"The suggested length is off by a median factor of {np.exp(median(abs(np.log(ratios)))):.2f}."
