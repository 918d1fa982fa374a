"""Turns free words into vectors that can be compared with pictures. Nothing is loaded until the first words."""

import threading
from contextlib import suppress
from functools import cached_property
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Protocol

from ave_desktop.core.analysis import Vector
from ave_desktop.core.errors import AveError, CancelledError
from ave_desktop.core.progress import Report, unreported
from ave_desktop.services.loading import fetch_reporting
from ave_desktop.services.processes import spawn
from ave_models.errors import WeightsUnavailableError
from ave_models.pretrained import SIGLIP2_BASE
lazy from ave_models.search.phrases import PhraseEmbedder


class WordModel(Protocol):
    def encode(self, text: str) -> Vector:
        """Raises AveError if the model can't be had."""


class LocalWordModel:
    """Runs in the caller's process."""

    def __init__(self, report: Report = unreported) -> None:
        self._report = report

    @cached_property
    def _embedder(self) -> PhraseEmbedder:
        try:
            weights = fetch_reporting(SIGLIP2_BASE, self._report)
        except WeightsUnavailableError as error:
            raise AveError(str(error)) from error
        return PhraseEmbedder(weights)

    def encode(self, text: str) -> Vector:
        return self._embedder.describe(text)


class BackgroundWordModel:
    """Runs in a process of its own, so that loading never holds the window's interpreter. Any thread may call it."""

    def __init__(self) -> None:
        self._turn, self._state = threading.Lock(), threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    def encode(self, text: str) -> Vector:
        """Blocks. Raises CancelledError once the model is closed."""
        with self._turn:
            try:
                pipe = self._pipe()
                pipe.send(text)
                answer = pipe.recv()
            except (EOFError, OSError) as error:
                self._stop()
                raise CancelledError if self._closed else AveError("The picture search model stopped.") from error
        if isinstance(answer, AveError):
            raise answer
        return answer

    def close(self) -> None:
        """At once, even while another thread waits for an answer."""
        self._closed = True
        self._stop()

    def _pipe(self) -> Connection:
        with self._state:
            if self._closed:
                raise CancelledError
            if self._running is None or not self._running[0].is_alive():
                self._running = spawn(_serve, daemon=True)
            return self._running[1]

    def _stop(self) -> None:
        with self._state:
            if self._running:
                self._running[0].kill()
                self._running[0].join()
            self._running = None


def _serve(pipe: Connection) -> None:
    model = LocalWordModel()
    with suppress(EOFError, OSError):  # The window has gone.
        while True:
            text = pipe.recv()
            try:
                pipe.send(model.encode(text))
            except AveError as error:
                pipe.send(error)
