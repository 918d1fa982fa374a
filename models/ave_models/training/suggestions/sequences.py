"""Trains the sequencer, and asks it the paper's two questions about films that it has not seen."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from ave_models.head import Head
from ave_models.learning.ordering import CANDIDATES, GIVEN, ORDERED, Window, fit_orders, windows
from ave_models.suggestions.pairs import pair_features
from ave_models.suggestions.pieces import Piece, traits
from ave_models.suggestions.search import first_scores
from ave_models.suggestions.sequence import Sequencer
from ave_models.training.metrics import table
from ave_models.training.suggestions.annotations import Run, by_fold

DECAY = 1.0
STRETCH = 40
"""Long runs are taken this many shots at a time, since every pair in a stretch is measured."""


class Corpus(NamedTuple):
    annotated: Sequence[Run]
    edits: Sequence[Run]
    stills: Sequence[Run]
    recuts: Sequence[Run]

    def without(self, films: set[str]) -> Corpus:
        return Corpus(*([run for run in source if run.film not in films] for source in self))


WEIGHTS = (0.05, 1.0, 0.5, 0.3)
"""Of a window from each source. Only the edits show tags, pictures and sound together, so they count most."""
STRIDES = (3, 1, 1, 1)
"""A third of the annotated stretches is plenty for the few weights that they inform."""


def _windows(corpus: Corpus) -> Iterator[Window]:
    for source, weight, stride in zip(corpus, WEIGHTS, STRIDES, strict=True):
        stretches = [run.pieces[i : i + STRETCH] for run in source for i in range(0, len(run.pieces), STRETCH)]
        for pieces in stretches[::stride]:
            yield from windows(pair_features(pieces, pieces), weight)


def fit_sequencer(corpus: Corpus) -> Sequencer:
    pieces = [piece for run in corpus.annotated for piece in run.pieces]
    opens = [place in run.openers for run in corpus.annotated for place in range(len(run.pieces))]
    opener = LogisticRegression(C=0.1).fit(traits(pieces), opens)
    return Sequencer(fit_orders(_windows(corpus), DECAY), Head(("opens",), ((opener.coef_.T, np.zeros(1)),)))


class Answers(NamedTuple):
    """Whether each was right."""

    next_alone: list[bool]
    next_shot: list[bool]
    order: list[bool]


def ask(trials: Iterable[tuple[Sequencer, Sequence[Piece]]]) -> Answers:
    """The shots are shuffled, so that a tie can't fall the right way."""
    rng, answers = np.random.default_rng(0), Answers([], [], [])
    for model, run in trials:
        for start in range(GIVEN, len(run) - CANDIDATES + 1):
            places = rng.permutation(CANDIDATES)
            pieces = [run[start + place] for place in places.tolist()]
            lead = model.lead(run[start - GIVEN : start], pieces)
            answers.next_alone.append(places[lead[0].argmax()] == 0)
            answers.next_shot.append(places[first_scores(lead, model.fits(pieces, pieces)).argmax()] == 0)
        for start in range(len(run) - ORDERED + 1):
            places = rng.permutation(ORDERED)
            answers.order.append(
                places[model.order([run[start + p] for p in places.tolist()])].tolist() == sorted(places)
            )
    return answers


def cross_validate(corpus: Corpus) -> dict[str, Answers]:
    """A clip is held out together with the recuts of its soundtrack."""
    pictured = by_fold([*corpus.edits, *corpus.stills, *corpus.recuts])
    models: dict[str, Sequencer] = {}
    for runs in zip(by_fold(corpus.annotated), pictured, strict=True):
        films = {run.film for own in runs for run in own}
        models |= dict.fromkeys(films, fit_sequencer(corpus.without(films)))
    titles = ("AdA films, tags and lengths alone", "Short edited clips", "Film stills in order", "Recut soundtracks")
    return {
        title: ask((models[run.film], run.pieces) for run in source)
        for title, source in zip(titles, corpus, strict=True)
    }


def answer_table(results: dict[str, Answers]) -> str:
    def share(right: list[bool]) -> str:
        return f"{fmean(right):.2f} ({len(right):,})" if right else "-"

    header = ("Held out", "Next, each candidate alone", "Next, with look-ahead", "Order")
    return table(header, ([title, *map(share, answers)] for title, answers in results.items()))
