"""What an edit returns, so that it can be taken back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from ave_desktop.core.errors import AveError
from ave_desktop.library.library import Library


class Undoable(Protocol):
    def undo(self) -> None: ...

    def redo(self) -> None: ...


@dataclass(frozen=True)
class Swap:
    """An edit that is a value put in place of another."""

    put: Callable[[Any, Any], None]
    """Takes the value that should be there, and the one that replaces it."""
    before: Any
    after: Any

    def undo(self) -> None:
        self.put(self.after, self.before)

    def redo(self) -> None:
        self.put(self.before, self.after)

    def made(self) -> Swap:
        self.redo()
        return self


def set_value(library: Library, get: Callable[[], Any], put: Callable[[Any], None], value: object) -> Undoable:
    """Undo and redo refuse to replace what another program has put there since."""

    def swap(old: object, new: object) -> None:
        with library.writing():
            if get() not in (old, new):
                raise AveError("This has been changed elsewhere since then, so it was left as it is.")
            put(new)

    with library.writing():
        return Swap(swap, get(), value).made()
