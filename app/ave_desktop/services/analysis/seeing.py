"""Runs the picture model for all the workers. It loads in the background while they decode."""

import threading
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from ave_desktop.core.errors import CancelledError
from ave_models.arrays import Picture
from ave_models.errors import WeightsUnavailableError
from ave_models.picture.features import PictureFeatures
from ave_models.pretrained import DINOV2_SMALL, fetch

if TYPE_CHECKING:
    from ave_models.picture.encoder import PictureEncoder

MOST_WAITING = 192
"""Pictures. Past this the workers wait, which keeps memory flat."""
CPU_BATCH, GPU_BATCH = 2, 32

Seen = Future[PictureFeatures | None]
"""None if the model's weights are unavailable."""


class Seeing:
    def __init__(self, device: str, cores: int, stop: threading.Event) -> None:
        self.download: tuple[int, int] | None = None
        """Bytes received and expected, while weights are being downloaded."""
        self.unavailable: str | None = None
        self.fault: Exception | None = None
        """Set if the model failed, after which nothing more is seen."""
        self._stop = stop
        self._waiting: SimpleQueue[tuple[Picture, Seen]] = SimpleQueue()
        self._room = threading.Semaphore(MOST_WAITING)
        self._threads = [threading.Thread(target=self._start, args=(device, cores), daemon=True)]
        self._threads[0].start()

    def submit(self, picture: Picture) -> Seen:
        while not self._room.acquire(timeout=0.1):
            if self._stop.is_set():
                raise CancelledError
        seen: Seen = Future()
        self._waiting.put((picture, seen))
        return seen

    def join(self) -> None:
        """Once `stop` is set. A download that has stalled is not waited for."""
        for thread in self._threads:
            while thread.is_alive() and not self.download:
                thread.join(0.05)

    def _start(self, wanted: str, cores: int) -> None:
        try:
            self.download = (0, 0)
            weights = fetch(DINOV2_SMALL, self._downloaded)
        except WeightsUnavailableError as error:
            self.download, self.unavailable = None, str(error)
            self._serve(None, GPU_BATCH)
            return
        self.download = None
        try:
            from ave_models.device import choose_device, keep_to_one_core
            from ave_models.picture.encoder import PictureEncoder

            keep_to_one_core()
            device = choose_device(wanted)
            encoder = PictureEncoder(weights, device)
        except Exception as error:
            self.fault = error
            return
        on_cpu = device.type == "cpu"
        for _ in range(cores - 1 if on_cpu else 0):
            thread = threading.Thread(target=self._serve, args=(encoder, CPU_BATCH), daemon=True)
            thread.start()
            self._threads.append(thread)
        self._serve(encoder, CPU_BATCH if on_cpu else GPU_BATCH)

    def _downloaded(self, received: int, expected: int) -> None:
        if self._stop.is_set():
            raise CancelledError
        self.download = (received, expected)

    def _serve(self, encoder: "PictureEncoder | None", most: int) -> None:
        while not self._stop.is_set():
            batch = []
            with suppress(Empty):
                batch.append(self._waiting.get(timeout=0.02))
                while len(batch) < most:
                    batch.append(self._waiting.get_nowait())
            if not batch:
                continue
            try:
                features = encoder.encode([picture for picture, _ in batch]) if encoder else [None] * len(batch)
            except Exception as error:
                self.fault = error
                return
            for (_, seen), result in zip(batch, features, strict=True):
                seen.set_result(result)
                self._room.release()
