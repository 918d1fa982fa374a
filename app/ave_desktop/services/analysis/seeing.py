"""Runs the picture model for all the workers. It loads in the background while they decode."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from ave_desktop.core.errors import CancelledError, HaltError
from ave_models.arrays import Picture
from ave_models.errors import WeightsUnavailableError
from ave_models.picture.features import PictureFeatures
from ave_models.pretrained import DINOV2_SMALL, fetch
lazy from ave_models.device import choose_device, keep_to_one_core
lazy from ave_models.picture.encoder import PictureEncoder, encoder_runner

if TYPE_CHECKING:
    from ave_models.runner import Runner

MOST_WAITING = 192
"""Pictures. Past this the workers wait, which keeps memory flat."""
MOST_THREADS = 12
_PATIENCE = 0.2

Seen = Future[PictureFeatures | None]
"""None if the model's weights are unavailable."""


class Seeing:
    def __init__(self, device: str, cores: int, stop: threading.Event) -> None:
        self.download: tuple[int, int] | None = None
        """Bytes received and expected, while weights are being downloaded."""
        self.unavailable: str | None = None
        self._fault: Exception | None = None
        self._cores, self._stop = min(cores, MOST_THREADS), stop
        self._waiting: SimpleQueue[tuple[Picture, Seen] | None] = SimpleQueue()
        self._room = threading.Semaphore(MOST_WAITING)
        self._threads: list[threading.Thread] = []
        self._add_thread(self._start, device)

    def submit(self, picture: Picture) -> Seen:
        while not self._room.acquire(timeout=_PATIENCE):
            self._check()
        seen: Seen = Future()
        self._waiting.put((picture, seen))
        return seen

    def wait_for(self, seen: Seen) -> PictureFeatures | None:
        while True:
            with suppress(TimeoutError):
                return seen.result(_PATIENCE)
            self._check()

    def join(self) -> None:
        """Once `stop` is set. A download that has stalled is not waited for."""
        for _ in range(self._cores):
            self._waiting.put(None)
        for thread in self._threads:
            while thread.is_alive() and not self.download:
                thread.join(0.05)

    def _check(self) -> None:
        if self._stop.is_set():
            raise CancelledError
        if self._fault:
            raise HaltError(f"The picture model can't run: {self._fault}") from self._fault

    def _add_thread(self, work: Callable[[Any], None], argument: object) -> None:
        def guarded() -> None:
            try:
                work(argument)
            except Exception as error:
                self.download, self._fault = None, error

        self._threads.append(thread := threading.Thread(target=guarded, daemon=True))
        thread.start()

    def _start(self, device: str) -> None:
        try:
            self.download = (0, 0)
            weights = fetch(DINOV2_SMALL, self._downloaded)
        except WeightsUnavailableError as error:
            self.download, self.unavailable = None, str(error)
            self._serve(None)
            return
        self.download = None
        keep_to_one_core()
        runner = encoder_runner(weights, choose_device(device))
        while not runner.on_cpu and self._serve_batch(runner):
            pass
        for _ in range(self._cores - 1):
            self._add_thread(self._serve, runner)
        self._serve(runner)

    def _downloaded(self, received: int, expected: int) -> None:
        self._check()
        self.download = (received, expected)

    def _serve(self, runner: Runner[PictureEncoder] | None) -> None:
        while self._serve_batch(runner):
            pass

    def _serve_batch(self, runner: Runner[PictureEncoder] | None) -> bool:
        """False once it is time to stop."""
        if self._stop.is_set():
            return False
        batch = [self._waiting.get()]
        with suppress(Empty):
            while runner and len(batch) < runner.batch:
                batch.append(self._waiting.get_nowait())
        asked = [item for item in batch if item]
        pictures = [picture for picture, _ in asked]
        features = runner.each(lambda encoder, some: encoder.encode(some), pictures) if runner else [None] * len(asked)
        for (_, seen), result in zip(asked, features, strict=True):
            seen.set_result(result)
            self._room.release()
        return True
