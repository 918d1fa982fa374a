"""Downloads one file so that it can be stopped at any moment, and resumed. The hub's own function does neither."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from huggingface_hub import constants, get_session

_POLL = 0.1
"""Seconds."""
_PARTIAL_CONTENT = 206


class ChecksumError(Exception):
    """The file arrived damaged."""


def download(url: str, path: Path, size: int, sha256: str, progress: Callable[[int], None]) -> str | None:
    """Gives the cause if it fails. `progress` gets the bytes received, and stops the download by raising.

    Until it is whole and has that checksum, the file is `NAME.part`, which the next call carries on from.
    """
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set"
    transfer, done = _Transfer(url, path, size, sha256), Future[str | None]()

    def run() -> None:
        try:
            transfer.run()
        except Exception as error:  # The client lets errors of several HTTP libraries through.
            done.set_result(getattr(error, "strerror", None) or type(error).__name__)
        else:
            done.set_result(None)

    threading.Thread(target=run, daemon=True).start()  # A connection that has stalled can't be interrupted.
    try:
        while wait([done], _POLL).not_done:
            progress(transfer.received)
    finally:
        transfer.stop.set()
    return done.result()


class _Transfer:
    def __init__(self, url: str, path: Path, size: int, sha256: str) -> None:
        self._url, self._path, self._size, self._sha256 = url, path, size, sha256
        self._part = path.with_name(f"{path.name}.part")
        self.received, self.stop = 0, threading.Event()

    def run(self) -> None:
        """Two programs that want one file take turns, and the second finds it there."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(Path(constants.HF_HUB_CACHE, ".locks", "ave-desktop.lock"))
        while not self.stop.is_set():
            with suppress(Timeout), lock.acquire(_POLL):
                if not (self._path.exists() and self._is_right(self._path)):
                    self._complete()
                return

    def _complete(self) -> None:
        self.received = self._part.stat().st_size if self._part.exists() else 0
        while self.received < self._size:
            before = self.received
            try:
                self._receive()
            except Exception:
                if self.received <= before:  # A connection that drops is tried again for as long as it gets further.
                    raise
            if self.stop.is_set():
                return
            if self.received <= before:
                break
        if not self._is_right(self._part):
            self._part.unlink()
            raise ChecksumError
        self._part.replace(self._path)

    def _receive(self) -> None:
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={self.received}-"} if self.received else {})
        patience = constants.HF_HUB_DOWNLOAD_TIMEOUT
        with get_session().stream("GET", self._url, headers=headers, timeout=patience, follow_redirects=True) as reply:
            reply.raise_for_status()
            with self._part.open("ab" if reply.status_code == _PARTIAL_CONTENT else "wb") as part:
                for piece in reply.iter_bytes():
                    if self.stop.is_set() or part.tell() >= self._size:
                        return
                    part.write(piece)
                    part.flush()
                    self.received = part.tell()

    def _is_right(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self._sha256
