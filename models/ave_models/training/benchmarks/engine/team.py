"""The processes that torchrun starts, and what they pass between them. A team of one passes nothing."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import torch
from torch import Tensor, distributed

_PATIENCE = timedelta(hours=12)
"""One process may finish its share of the decoding long before another."""
FAILING_TOGETHER = timedelta(minutes=2)


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1
    local_rank: int = 0
    local_size: int = 1
    store: distributed.Store | None = None

    @property
    def leads(self) -> bool:
        """The leader alone writes checkpoints and reports."""
        return self.rank == 0

    def part(self, count: int) -> slice:
        """This process's stretch of so many things."""
        return slice(count * self.rank // self.size, count * (self.rank + 1) // self.size)

    def collect[T](self, value: T) -> list[T]:
        """Every process's value, by rank. It returns once all have called it."""
        values: list[Any] = [value] * self.size
        if self.size > 1:
            distributed.all_gather_object(values, value)
        return values

    def from_leader[T](self, value: T) -> T:
        box = [value]
        if self.size > 1:
            distributed.broadcast_object_list(box)
        return box[0]

    def all_fail(self, what: str) -> bool:
        """Called on a failure. If it is this process's alone, the others wait for it, and the team can't go on."""
        if self.store is None:
            return True
        self.store.set(f"failed/{what}/{self.rank}", "")
        try:
            self.store.wait([f"failed/{what}/{rank}" for rank in range(self.size)], FAILING_TOGETHER)
        except RuntimeError:
            return False
        return True

    def join(self, rows: Tensor, count: int) -> Tensor:
        """All `count` rows of a batch from each process's part of them. Gradients flow back to their owners."""
        if self.size == 1:
            return rows
        wide = rows.float() if rows.is_floating_point() else rows.long()
        whole = wide.new_zeros((count, *rows.shape[1:]))
        whole[self.part(count)] = wide
        return summed(whole).to(rows.dtype)

    def divide[T](self, things: Sequence[T], work: Callable[[Sequence[T]], None]) -> None:
        """Divides work that leaves its result on disk, and skips what is there already.

        The second round finds nothing to do where the machines share a disk, and fills each one's own otherwise.
        """
        work(things[self.rank :: self.size])
        self.collect(None)
        if self.local_size < self.size:
            work(things[self.local_rank :: self.local_size])
            self.collect(None)


class _Summed(torch.autograd.Function):
    @staticmethod
    def forward(_context: Any, tensor: Tensor) -> Tensor:
        total = tensor.clone(memory_format=torch.contiguous_format)
        distributed.all_reduce(total)
        return total

    @staticmethod
    def backward(_context: Any, *gradients: Tensor) -> Tensor:
        return summed(gradients[0])


def summed(tensor: Tensor) -> Tensor:
    """Over all processes, with gradients."""
    return _Summed.apply(tensor)


@contextmanager
def assembled(device: torch.device) -> Iterator[tuple[Team, torch.device]]:
    """Joins the processes that torchrun's variables name, if any, and takes this one's own GPU."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "LOCAL_WORLD_SIZE" not in os.environ:
        yield Team(), device
        return
    rank, size, local_rank, local_size = (
        int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE")
    )
    if device.type == "cuda":
        device = torch.device("cuda", local_rank)
        torch.cuda.set_device(device)
    else:  # Apple's GPU can't be shared between processes.
        device = torch.device("cpu")
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    try:
        assert distributed.group.WORLD
        yield Team(rank, size, local_rank, local_size, distributed.group.WORLD.get_group_store()), device
    finally:
        distributed.destroy_process_group()
