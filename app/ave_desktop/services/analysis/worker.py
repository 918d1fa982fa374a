"""A process that decodes, so that a decoder which crashes or hangs costs one file."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError, CancelledError, DamagedError
from ave_desktop.services.analysis.messages import Gathered, Job, Watching

PATIENCE = 120
"""Seconds without a sign of life."""
_POLL = 0.1


class Worker:
    def __init__(self) -> None:
        # One core each. NumPy's BLAS reads this as it loads, and the new process inherits it.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True, name="ave-desktop decoder")
        self._process.start()
        theirs.close()

    @property
    def alive(self) -> bool:
        return not self._pipe.closed

    def examine(
        self, job: Job, threads: int, receive: Callable[[Watching | Gathered], None], stop: threading.Event
    ) -> Clip:
        try:
            self._pipe.send((job, threads))
            while True:
                message = self._next(stop)
                if isinstance(message, Clip):
                    return message
                if isinstance(message, AveError):
                    raise message
                receive(message)
        except (EOFError, OSError) as error:
            self.close()
            raise DamagedError("The decoder crashed on this file. A transcoded copy may work.") from error

    def _next(self, stop: threading.Event) -> Watching | Gathered | Clip | AveError:
        for _ in range(round(PATIENCE / _POLL)):  # Counted, not timed: a laptop may sleep in between.
            if stop.is_set():
                raise CancelledError
            if self._pipe.poll(_POLL):
                return self._pipe.recv()
        self.close()
        raise DamagedError("The decoder stopped responding on this file. Check the drive, or try a transcoded copy.")

    def close(self) -> None:
        self._pipe.close()
        self._process.kill()
        self._process.join(5)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the importing process to handle.
    import cv2

    from ave_desktop.services.analysis.examine import examine

    cv2.setNumThreads(1)
    with suppress(EOFError, OSError):
        while True:
            job, threads = pipe.recv()
            try:
                pipe.send(examine(job, threads, pipe.send))
            except AveError as error:
                pipe.send(error)
            except Exception as error:
                pipe.send(DamagedError(f"The file could not be analysed ({type(error).__name__}: {error})."))
