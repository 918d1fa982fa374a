"""Trains a head on the frozen vectors of labelled films, and scores cuts with it."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ave_models.arrays import Floats
from ave_models.training.benchmarks.data.cache import Store
from ave_models.training.benchmarks.data.films import UNSCORED, Film, MovieNet, numbered
from ave_models.training.benchmarks.engine.batches import predict
from ave_models.training.benchmarks.engine.learner import Batch, Examples, Learner, Schedule
from ave_models.training.benchmarks.engine.loop import Trained, fit
from ave_models.training.benchmarks.protocols.scenes import average_precision, has_boundaries
from ave_models.training.benchmarks.run import Run
from ave_models.training.benchmarks.shotcol.heads import boundary_head
from ave_models.training.benchmarks.shotcol.settings import Settings

VECTORS = "vectors"
_BATCH = 1024


class Judge(Learner):
    """Keeps the weights of the epoch that `validate` rates highest, the last among equals."""

    weights: Tensor
    best_score: Tensor

    def __init__(self, network: nn.Module, weights: Tensor, validate: Callable[[Judge], float]) -> None:
        super().__init__()
        self.network, self.best, self._validate = network, deepcopy(network).requires_grad_(False), validate
        self.register_buffer("weights", weights)
        self.register_buffer("best_score", torch.tensor(-1.0))

    def losses(self, encoded: Batch) -> dict[str, Tensor]:
        each = nn.functional.cross_entropy(self.network(encoded["shots"]), encoded["boundary"], reduction="none")
        return {"boundary": (each * self.weights[encoded["boundary"]]).mean()}

    def answer(self, encoded: Batch) -> Batch:
        return {"probability": self.network(encoded["shots"]).float().softmax(dim=1)[:, 1]}

    def finish_epoch(self, losses: Mapping[str, float]) -> None:
        if (score := self._validate(self)) >= self.best_score:
            self.best_score.fill_(score)
            self.best.load_state_dict(self.network.state_dict())


@dataclass(frozen=True)
class Cuts:
    """Reads the shots around a cut from disk, a sense after the other."""

    stores: Sequence[Store]
    context: int

    def around(self, film: Film, cut: int) -> Floats:
        """The shots at the ends of a film stand in for those beyond."""
        shots = np.arange(cut + 1 - self.context, cut + 1 + self.context).clip(0, len(film) - 1)
        rows = slice(int(shots[0]), int(shots[-1]) + 1)
        vectors = np.hstack([store.read(film, VECTORS, rows) for store in self.stores])
        return vectors[shots - shots[0]].astype(np.float32)

    def examples(self, films: Sequence[Film], *, labelled: bool) -> Examples:
        cuts = numbered([(film.boundaries != UNSCORED) | (not labelled) for film in films])

        def load(place: int, _dice: np.random.Generator) -> dict[str, object]:
            film, cut = films[cuts[place, 0]], cuts[place, 1]
            return {"shots": self.around(film, cut)} | ({"boundary": int(film.boundaries[cut])} if labelled else {})

        return Examples(range(len(cuts)), load)

    def scores(self, run: Run, judge: Judge, films: Sequence[Film]) -> list[Floats]:
        scores = predict(run, "Scoring cuts", judge, self.examples(films, labelled=False), _BATCH)["probability"]
        return np.split(scores, np.cumsum([len(film) - 1 for film in films[:-1]], dtype=int))


def train_judge(run: Run, data: MovieNet, cuts: Cuts, settings: Settings) -> Trained[Judge]:
    training, validation = data.of("train"), data.of("validation")
    prefix = "sound_head" if settings.input == "sound" else "head"
    epochs, batch, rate, dropout = own = [
        getattr(settings, f"{prefix}_{n}") for n in ("epochs", "batch", "rate", "dropout")
    ]
    counts = torch.tensor([sum(int((film.boundaries == label).sum()) for film in training) for label in (0, 1)])
    weights = counts.sum() / 2 / counts.clamp(min=1) if settings.balanced else torch.ones(2)

    def validate(judge: Judge) -> float:
        return average_precision(validation, cuts.scores(run, judge, validation)) if has_boundaries(validation) else 0

    trained = fit(
        run,
        f"{settings.input} {settings.head}",
        lambda: Judge(boundary_head(settings, cuts.around(training[0], 0).shape[1], dropout), weights, validate),
        cuts.examples(training, labelled=True),
        Schedule(epochs, batch, torch.optim.SGD, lambda _: rate),
        key=([store.key for store in cuts.stores], cuts.context, own),
        validation=cuts.examples(validation, labelled=True),
    )
    trained.learner.network.load_state_dict(trained.learner.best.state_dict())
    return trained
