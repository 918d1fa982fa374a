"""Runs a network in batches, and carries on when a GPU's memory runs out: with smaller ones, and then on the CPU."""

from collections.abc import Callable, Iterable, Sequence

import torch

_CPU = torch.device("cpu")
_OUT_OF_MEMORY = ("out of memory", "_ALLOC_FAILED", "_ALLOCATION_FAILED")
"""Only CUDA's allocator has an error class for it. Its driver, its libraries and Apple's GPU have words."""


class Runner[Network]:
    """On a GPU, for one thread. On the CPU, for as many as the network allows."""

    def __init__(
        self, load: Callable[[torch.device], Network], device: torch.device, *, gpu_batch: int = 1, cpu_batch: int = 1
    ) -> None:
        self._load, self._device, self._cpu_batch = load, device, cpu_batch
        self._network: Network | None = None
        self.batch = cpu_batch if self.on_cpu else gpu_batch
        self.run(lambda _: None)

    @property
    def on_cpu(self) -> bool:
        return self._device == _CPU

    def run[Answer](self, work: Callable[[Network], Answer]) -> Answer:
        while True:
            try:
                if self._network is None:
                    self._network = self._load(self._device)
                return work(self._network)
            except RuntimeError as error:
                if self.on_cpu or not any(words in str(error) for words in _OUT_OF_MEMORY):
                    raise
            self._give_way()

    def each[Item, Answer](
        self, work: Callable[[Network, Sequence[Item]], Iterable[Answer]], items: Sequence[Item]
    ) -> list[Answer]:
        """`work` is given a batch, and has an answer for each of its items."""
        answers: list[Answer] = []
        while len(answers) < len(items):
            answers.extend(self.run(lambda network: work(network, items[len(answers) :][: self.batch])))
        return answers

    def _give_way(self) -> None:
        if self._network is not None and self.batch > 1:
            self.batch //= 2
        else:
            self._network, self._device, self.batch = None, _CPU, self._cpu_batch
        torch.cuda.empty_cache()
