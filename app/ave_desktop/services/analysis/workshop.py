"""Runs steps in worker processes, as many at once as memory allows."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ave_desktop.core.errors import DamagedError, InternalError
from ave_desktop.services.analysis.messages import Bench
from ave_desktop.services.analysis.worker import Worker

MEMORY = 1_900_000_000
"""Bytes, for all workers together. With large frames fewer decoders run, and each has more threads."""
WORKER_MEMORY = 95_000_000
FRAMES_HELD, FRAMES_A_THREAD = 8, 1.5
MOST_THREADS = 8
"""Of one decoder. More don't make it quicker."""
GPU_DECODERS = 2
"""A GPU has one or two, and the cores are better used beside them than waiting for them."""


class Workshop:
    def __init__(self, cores: int, stop: threading.Event, *, use_gpu: bool) -> None:
        self._cores, self._stop = cores, stop
        self._gpu_decoders = GPU_DECODERS if use_gpu else 0
        self._idle: list[Worker] = []
        self._busy: dict[Worker, int] = {}
        """With the memory that each has been granted."""
        self._on_gpu: set[Worker] = set()
        """Always the same few, since a process keeps what the driver has allocated."""
        self._changed = threading.Condition()

    def muster(self, workers: int) -> None:
        """Starts them ahead of their steps, since they take a while to load."""
        with self._changed:
            self._idle += [Worker() for _ in range(workers)]

    def close(self) -> None:
        """Once no step is running."""
        while self._idle:
            self._idle.pop().close()

    def run[T](
        self, step: Callable[..., T], arguments: tuple[Any, ...], bench: Bench, frame_bytes: int, peers: int
    ) -> T:
        """`peers` is how many steps want to run just now. One that fails on the GPU is done again on the CPU."""
        fitting = MEMORY // (WORKER_MEMORY + frame_bytes * (FRAMES_HELD + FRAMES_A_THREAD))
        at_once = max(min(peers, fitting), 1)
        affordable = ((MEMORY / at_once - WORKER_MEMORY) / max(frame_bytes, 1) - FRAMES_HELD) / FRAMES_A_THREAD
        threads = max(int(min(self._cores / at_once, affordable, MOST_THREADS)), 1)
        needed = min(WORKER_MEMORY + int(frame_bytes * (FRAMES_HELD + FRAMES_A_THREAD * threads)), MEMORY)
        if bench.may_use_gpu and self._gpu_decoders:
            with self._worker(needed, wants_gpu=True) as worker:
                if worker not in self._on_gpu:
                    return worker.run(step, arguments, bench._replace(threads=threads, may_use_gpu=False), self._stop)
                with suppress(DamagedError, InternalError):
                    return worker.run(step, arguments, bench._replace(threads=threads), self._stop)
        with self._worker(needed, wants_gpu=False) as worker:
            return worker.run(step, arguments, bench._replace(threads=threads, may_use_gpu=False), self._stop)

    @contextmanager
    def _worker(self, needed: int, *, wants_gpu: bool) -> Iterator[Worker]:
        with self._changed:
            self._changed.wait_for(lambda: sum(self._busy.values()) + needed <= MEMORY)
            self._idle.sort(key=lambda idle: (idle in self._on_gpu) == wants_gpu)
            worker = self._idle.pop() if self._idle else Worker()
            self._busy[worker] = needed
            while sum(self._busy.values()) + WORKER_MEMORY * len(self._idle) > MEMORY:
                self._idle.pop(0).close()
            self._on_gpu = {each for each in self._on_gpu if each.alive}
            if wants_gpu and len(self._on_gpu) < self._gpu_decoders:
                self._on_gpu.add(worker)
        try:
            yield worker
        finally:
            with self._changed:
                del self._busy[worker]
                self._idle += [worker] * worker.alive
                self._changed.notify_all()
