"""Runs work off the window's thread, and brings its result back."""

import threading
import traceback
from collections import deque
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ave_desktop.core.errors import AveError, CancelledError


class Lane(QObject):
    """One thread, whose tasks run in order. Their callbacks run on the window's thread."""

    failed = Signal(str)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks: deque[tuple[Callable[[], Any], Callable[[Any], object] | None, int]] = deque()
        self._changed = threading.Condition()
        self._era, self._unanswered, self._closed = 0, 0, False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._unanswered > 0

    def run[T](self, task: Callable[[], T], then: Callable[[T], object] | None = None) -> None:
        with self._changed:
            self._tasks.append((task, then, self._era))
            self._unanswered += 1
            self._changed.notify()

    def run_instead[T](self, task: Callable[[], T], then: Callable[[T], object]) -> None:
        """Whatever was asked before no longer matters: it is dropped, and its result too if it has begun."""
        self.drop()
        self.run(task, then)

    def drop(self) -> None:
        with self._changed:
            self._unanswered -= len(self._tasks)
            self._tasks.clear()
            self._era += 1

    def close(self, patience: float | None = 5) -> None:
        """Waits for the tasks that have not been dropped. No more callbacks are made."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(patience)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks or self._closed)
                if not self._tasks:
                    return
                task, then, era = self._tasks.popleft()
            try:
                result = task()
            except Exception as error:
                result = error
            if not self._closed:
                self._finished.emit(then, [result], era)

    def _deliver(self, then: Callable[[Any], object] | None, boxed: list[Any], era: int) -> None:
        self._unanswered -= 1
        (result,) = boxed
        if self._closed or era != self._era or isinstance(result, CancelledError):
            return
        if isinstance(result, AveError):
            self.failed.emit(str(result))
        elif isinstance(result, Exception):
            traceback.print_exception(result)
            self.failed.emit(f"Something went wrong: {type(result).__name__}: {result}")
        elif then:
            then(result)
