"""Runs long work in a process of its own, so that the window shares neither its interpreter nor its crashes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ave_desktop.core.errors import AveError, CancelledAgainError, CancelledError, InternalError
from ave_desktop.core.progress import Progress
from ave_desktop.library.library import Library
from ave_desktop.services.processes import lower_priority, spawn


@dataclass(frozen=True)
class Outcome:
    result: str | None = None
    error: str | None = None
    cancelled: bool = False


class BackgroundWork:
    """Calls `service(library, report=..., **arguments)`.

    The service is given as `module:function`, so that the caller need not load what it imports.
    """

    def __init__(self, library: Library, service: str, **arguments: Any) -> None:
        self._process, self._pipe = spawn(_run, library.folder, service, arguments, daemon=False)

    def news(self) -> Iterator[Progress | Outcome]:
        """Whatever has arrived, without waiting. The Outcome comes last."""
        try:
            while self._pipe.poll():
                yield (message := self._pipe.recv())
                if isinstance(message, Outcome):
                    return
        except EOFError, OSError:
            yield Outcome(error="The background work stopped unexpectedly. What it had finished is kept.")

    def cancel(self) -> None:
        with suppress(OSError):
            self._pipe.send(None)

    def close(self, patience: float = 0) -> None:
        """Ends it if it hasn't stopped in so many seconds, which is safe: the library only ever holds whole steps."""
        self.end(patience)
        self._process.join()

    def end(self, patience: float = 0) -> None:
        """The same, without waiting while the system takes its memory back."""
        self._pipe.close()
        self._process.join(patience)
        self._process.kill()


def _run(pipe: Connection, folder: Path, service: str, arguments: dict[str, Any]) -> None:
    cancels = 0

    def report(progress: Progress) -> None:
        nonlocal cancels
        try:
            pipe.send(progress)
            while pipe.poll():
                pipe.recv()
                cancels += 1
        except (EOFError, OSError) as error:  # The window has gone.
            raise CancelledAgainError from error
        if cancels:
            raise CancelledError if cancels == 1 else CancelledAgainError

    lower_priority()  # A thread of the window that is kept waiting may hold the lock that all the others need.
    try:
        with Library(folder) as library:
            result = resolve_name(service)(library, report=report, **arguments)
        outcome = Outcome(None if result is None else str(result), getattr(result, "unfinished", None))
    except CancelledError:
        outcome = Outcome(cancelled=True)
    except AveError as error:
        outcome = Outcome(error=str(error))
    except Exception as error:
        outcome = Outcome(error=str(InternalError.of(error)))
    with suppress(OSError):
        pipe.send(outcome)
