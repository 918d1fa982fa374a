"""The training loop. Every random number follows from the seed and the step, so a checkpoint need hold none."""

import math
import pickle
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ave_models.training.benchmarks.engine.batches import Places, in_batches, loaded
from ave_models.training.benchmarks.engine.learner import Batch, Examples, Learner, Schedule, weights_digest
from ave_models.training.benchmarks.engine.norms import share_batch_norms
from ave_models.training.benchmarks.engine.team import Team
from ave_models.training.benchmarks.errors import BenchmarkError, SettingError
from ave_models.training.benchmarks.files import digest, sweep_drafts, whole_file
from ave_models.training.benchmarks.results import Curves
from ave_models.training.benchmarks.run import Point, Run


class Trained[L: Learner](NamedTuple):
    learner: L
    curves: Curves


def fit[L: Learner](
    run: Run,
    name: str,
    build: Callable[[], L],
    examples: Examples,
    schedule: Schedule,
    *,
    key: object,
    validation: Examples | None = None,
) -> Trained[L]:
    """Trains, resumes, or loads what is trained already.

    `key` is whatever decides the outcome beside the name, the data, the seed and the first weights: usually the
    recipe's settings, and the keys of the stores that its examples read.
    """
    count = len(examples.items)
    smallest = min(map(len, in_batches(np.arange(count), schedule.batch_size)), default=0)
    if count < 2:
        raise BenchmarkError(f"{name} has {count} examples to train on, which is too few.")
    if smallest < max(2, run.team.size):
        raise SettingError(f"{name} has batches of {smallest}. They need two examples, and one for each process.")
    torch.manual_seed(run.seed)
    torch.backends.cudnn.deterministic = True
    learner = build()
    if run.device.type == "cpu" and any(weight.requires_grad and weight.ndim > 2 for weight in learner.parameters()):
        # In bfloat16, oneDNN gives wrong gradients for the kernels of convolutions over small maps, such as R3D's last.
        run = replace(run, mixed_precision=False)
    training = _Training(run, name, learner, schedule, digest(name, key, run.data, run.seed, run.precision))
    training.complete(examples, validation)
    learner.zero_grad()
    return Trained(learner.eval(), training.place.curves)


@dataclass
class _Place:
    """How far training has come."""

    epoch: int = 0
    step: int = 0
    sums: dict[str, float] = field(default_factory=dict)
    curves: Curves = field(default_factory=dict)


class _WholeBatch(nn.Module):
    def __init__(self, learner: Learner, team: Team) -> None:
        super().__init__()
        self.learner, self.team = learner, team

    def forward(self, part: Batch, count: int, seed: int) -> dict[str, Tensor]:
        torch.manual_seed(seed)
        encoded = {name: self.team.join(rows, count) for name, rows in self.learner.encode(part).items()}
        torch.manual_seed(seed + 1)
        return self.learner.losses(encoded)


class _Training:
    def __init__(self, run: Run, name: str, learner: Learner, schedule: Schedule, key: str) -> None:
        self.run, self.name, self.learner, self.schedule = run, name, learner, schedule
        self.file = run.work / "checkpoints" / f"{digest(key, weights_digest(learner))}.pt"
        learner.to(run.device)
        self.network: nn.Module = _WholeBatch(learner, run.team)
        if run.team.size > 1:
            share_batch_norms(learner, run.device)
            # Without find_unused_parameters, gradients are summed in another order in the first step after a resume.
            self.network = nn.parallel.DistributedDataParallel(
                self.network, find_unused_parameters=True, forward_sync_buffers=False
            )
        self.optimiser = schedule.optimiser([weight for weight in learner.parameters() if weight.requires_grad])
        self.scaler = torch.amp.GradScaler(run.device.type, enabled=run.precision == torch.float16)
        self.place = _Place()
        self.saved_at = monotonic()
        self.worth_saving = False
        """False until there is something new, and in the middle of a step."""
        self._resume()

    def complete(self, examples: Examples, validation: Examples | None) -> None:
        try:
            while self.place.epoch < self.schedule.epochs:
                self._epoch(examples, validation)
        finally:
            self._save()

    def _epoch(self, examples: Examples, validation: Examples | None) -> None:
        run, place = self.run, self.place
        if place.step == 0:
            self.learner.start_epoch(place.epoch)
        order = np.random.default_rng([run.seed, place.epoch]).permutation(len(examples.items))
        batches = in_batches(order, self.schedule.batch_size)
        self.network.train()
        for part in loaded(run, examples, self._parts(batches[place.step :]), place.epoch):
            self.worth_saving = False
            self._step(part, len(batches[place.step]), place.epoch + place.step / len(batches))
            place.step += 1
            self.worth_saving = True
            self._pause(place.epoch + place.step / len(batches))
        means = {name: total / len(batches) for name, total in place.sums.items()}
        losses = {f"{self.name}, training": sum(means.values()) / len(means)}
        if validation and len(validation.items) >= max(2, run.team.size):
            losses[f"{self.name}, validation"] = self._validate(validation)
        self.worth_saving = False
        self.learner.finish_epoch(means)
        for curve, loss in losses.items():
            place.curves.setdefault(curve, []).append((place.epoch + 1, loss))
        self.place = _Place(place.epoch + 1, curves=place.curves)
        self.worth_saving = True
        for curve, loss in losses.items():
            self._pause(self.place.epoch, (curve, self.place.epoch, loss))

    def _parts(self, batches: Sequence[Places]) -> list[Places]:
        return [batch[self.run.team.part(len(batch))] for batch in batches]

    def _step(self, part: Batch, count: int, epochs: float) -> None:
        for group in self.optimiser.param_groups:
            group["lr"] = self.schedule.rate(epochs)
        seed = np.random.SeedSequence([self.run.seed, self.place.epoch, self.place.step]).generate_state(1)[0]
        with self.run.autocast():
            losses = self.network(part, count, int(seed))
        self.optimiser.zero_grad()
        self.scaler.scale(self.learner.combine(losses)).backward()
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.learner.finish_step()
        for name, loss in losses.items():
            self.place.sums[name] = self.place.sums.get(name, 0.0) + loss.item()
        if not all(map(math.isfinite, self.place.sums.values())):
            raise BenchmarkError(f"{self.name} diverged in epoch {self.place.epoch + 1}. Lower the learning rate.")

    def _validate(self, examples: Examples) -> float:
        count = len(examples.items)
        order = np.random.default_rng(self.run.seed).permutation(count)
        batches = np.array_split(order, max(1, count // self.schedule.batch_size))
        network, total = _WholeBatch(self.learner, self.run.team).eval(), 0.0
        for batch, part in zip(batches, loaded(self.run, examples, self._parts(batches)), strict=True):
            with torch.no_grad(), self.run.autocast():
                total += torch.stack(list(network(part, len(batch), 0).values())).mean().item() * len(batch)
            self._pause(self.place.epoch + 1)
        return total / count

    def _pause(self, epochs: float, point: Point | None = None) -> None:
        """Reports, and stops all processes at the same step if one is told to."""
        stop: BaseException | None = None
        doing = f"{self.name}: epoch {math.ceil(epochs)} of {self.schedule.epochs}"
        try:
            self.run.tell(doing, epochs / self.schedule.epochs, point)
        except Exception as error:
            stop = error
        if any(self.run.team.collect(stop is not None)):
            raise stop or KeyboardInterrupt
        if monotonic() - self.saved_at >= self.run.checkpoint_seconds:
            self._save()

    def _stateful(self) -> dict[str, Any]:
        """Once training is over, the weights alone, which take half the room."""
        unfinished = {"optimiser": self.optimiser, "scaler": self.scaler}
        return {"learner": self.learner} | (unfinished if self.place.epoch < self.schedule.epochs else {})

    def _save(self) -> None:
        if self.worth_saving and self.run.team.leads:
            state = {name: part.state_dict() for name, part in self._stateful().items()}
            with whole_file(self.file) as draft, draft.open("wb") as file:
                torch.save(state | {"place": asdict(self.place)}, file)
        self.worth_saving, self.saved_at = False, monotonic()

    def _resume(self) -> None:
        state = None
        if self.run.team.leads:
            sweep_drafts(self.file.parent)
            try:
                state = torch.load(self.file, "cpu", weights_only=True) if self.file.exists() else None
            except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
                raise BenchmarkError(f"The checkpoint {self.file} is damaged. Delete it to start again.") from error
        if state := self.run.team.from_leader(state):
            self.place = _Place(**state["place"])
            for name, part in self._stateful().items():
                part.load_state_dict(state[name])
            for curve, points in self.place.curves.items():
                for epoch, loss in points:
                    self._pause(self.place.epoch, (curve, epoch, loss))
