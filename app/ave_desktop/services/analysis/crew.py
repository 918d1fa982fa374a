"""Shares the machine's cores among files, and among the steps of one file."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from ave_desktop.services.analysis.messages import Bench
from ave_desktop.services.analysis.workshop import Workshop

MOST_LANES = 12
"""Further cores go to the decoders' threads, and to the picture model."""
_PLAIN = Bench()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Crew:
    """A lane is a thread that keeps one worker busy. Each file has a lane, and borrows those that no file wants."""

    def __init__(self, cores: int, stop: threading.Event, *, use_gpu: bool) -> None:
        self.lanes = min(cores, MOST_LANES)
        self._workshop, self._threads = Workshop(cores, stop, use_gpu=use_gpu), ThreadPoolExecutor(self.lanes)
        self._lock, self._lanes_wanted = threading.RLock(), 0

    def muster(self, files: int) -> None:
        self._workshop.muster(min(files, self.lanes))

    def close(self) -> None:
        """Once `stop` is set."""
        self._threads.shutdown(cancel_futures=True)
        self._workshop.close()

    def start[T](self, work: Callable[[], T]) -> Future[T]:
        """Runs `work` in a lane, from where it can call `do` and `share`."""
        self._want(1)
        started = self._threads.submit(work)
        started.add_done_callback(lambda _: self._want(-1))
        return started

    def do[T](self, step: Callable[..., T], *arguments: Any, bench: Bench = _PLAIN, frame_bytes: int = 0) -> T:
        """`step(bench, *arguments)` in a worker, with the cores that no other lane wants."""
        with self._lock:
            peers = min(self._lanes_wanted, self.lanes)
        return self._workshop.run(step, arguments, bench, frame_bytes, peers)

    def share[T](self, work: Callable[[Any], T], items: Sequence[Any]) -> list[T]:
        """`work(item)` for each, in this lane and in any that fall free. The first error stops the rest."""
        waiting, results = deque(enumerate(items)), {}

        def next_item() -> tuple[int, Any] | None:
            with suppress(IndexError):
                return waiting.popleft()
            return None

        def take_turns() -> None:
            try:
                for place, item in iter(next_item, None):
                    results[place] = work(item)
            finally:
                waiting.clear()

        with self._lock:  # Or the first would take the cores of all.
            helpers = [self.start(take_turns) for _ in range(min(len(items), self.lanes) - 1)]
        try:
            take_turns()
        finally:
            helpers = [helper for helper in helpers if not helper.cancel()]
            wait(helpers)
        for helper in helpers:
            helper.result()
        return [results[place] for place in range(len(items))]

    def _want(self, lanes: int) -> None:
        with self._lock:
            self._lanes_wanted += lanes
