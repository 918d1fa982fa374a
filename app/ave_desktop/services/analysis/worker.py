"""A process that decodes, so that a decoder which crashes or hangs costs one file."""

import os
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any

lazy import cv2

from ave_desktop.core.errors import AveError, CancelledError, DamagedError, InternalError
from ave_desktop.services.analysis.messages import Bench
from ave_desktop.services.processes import spawn
lazy from ave_desktop.media.container import explained

PATIENCE = 120
"""Seconds without a sign of life."""
_POLL = 0.1
_BEAT, _PIECE, _RESULT, _ERROR = range(4)

_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # Left to itself, glibc would keep a finished decoder's frames for the next: half a gigabyte in 4K.
    "MALLOC_MMAP_THRESHOLD_": "3000000",
    "MALLOC_TRIM_THRESHOLD_": "24000000",
}
"""Read as a process starts, so a worker can only inherit it."""


class Worker:
    def __init__(self) -> None:
        os.environ.update(_ENVIRONMENT)
        self._process, self._pipe = spawn(_serve, daemon=True)

    @property
    def alive(self) -> bool:
        return not self._pipe.closed

    def run(self, step: Callable[..., Any], arguments: tuple, bench: Bench, stop: threading.Event) -> Any:
        """`step(bench, *arguments)`, there. The bench's `beat` and `send` are called here."""
        try:
            self._pipe.send((step, arguments, bench.threads, bench.may_use_gpu))
            kind, content = self._next(stop)
            while kind in (_BEAT, _PIECE):
                (bench.beat if kind == _BEAT else bench.send)(content)
                kind, content = self._next(stop)
        except (EOFError, OSError) as error:
            self.close()
            raise DamagedError("The decoder crashed on this file. A transcoded copy may work.") from error
        except AveError:
            self.close()  # It is still in the middle of the step.
            raise
        if kind == _ERROR:
            raise content
        return content

    def _next(self, stop: threading.Event) -> tuple[int, Any]:
        for _ in range(round(PATIENCE / _POLL)):  # Counted, not timed: a laptop may sleep in between.
            if stop.is_set():
                raise CancelledError
            if self._pipe.poll(_POLL):
                return self._pipe.recv()
        raise DamagedError("The decoder stopped responding on this file. Check the drive, or try a transcoded copy.")

    def close(self) -> None:
        self._pipe.close()
        self._process.kill()
        self._process.join(5)


def _serve(pipe: Connection) -> None:
    last_beat = monotonic()

    def beat(share: float) -> None:
        nonlocal last_beat
        if monotonic() - last_beat > 0.2:
            last_beat = monotonic()
            pipe.send((_BEAT, share))

    with suppress(EOFError, OSError):
        while True:
            request = pipe.recv_bytes()
            try:
                cv2.setNumThreads(1)
                step, arguments, threads, may_use_gpu = pickle.loads(request)  # This imports the step, which may fail.
                with explained():
                    bench = Bench(threads, may_use_gpu, beat, lambda piece: pipe.send((_PIECE, piece)))
                    answer = (_RESULT, step(bench, *arguments))
            except AveError as error:
                answer = (_ERROR, error)
            except Exception as error:
                answer = (_ERROR, InternalError.of(error))
            pipe.send(answer)
