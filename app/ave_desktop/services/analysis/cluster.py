"""Analyses files on a Dask cluster whose machines see them at the same paths. Each runs a Studio of its own."""

import logging
import multiprocessing
import os
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from socket import gethostname
from uuid import uuid4

import distributed

from ave_desktop.core.analysis import AnalysedClip
from ave_desktop.core.errors import AveError, DamagedError, HaltError
from ave_desktop.core.sequence import files_of
from ave_desktop.services.analysis.messages import Job
from ave_desktop.services.analysis.studio import Studio, Underway
from ave_desktop.services.analysis.version import analysis_version

CONNECT_SECONDS = 10
FILES_A_THREAD = 4


class Cluster:
    def __init__(self, address: str, device: str) -> None:
        self._address, self._terms = address, (device, _program(), uuid4().hex)
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # What matters reaches the user as an AveError.
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, AssertionError) as error:
            raise HaltError(f"No Dask scheduler answers at {address}. `dask scheduler` prints its address.") from error
        self._threads = 0

    def close(self) -> None:
        self._client.close()

    @property
    def room(self) -> int:
        return FILES_A_THREAD * max(self._threads, 16)

    @property
    def waiting_for(self) -> str | None:
        """Asking also notices machines that have joined, and a scheduler that has gone."""
        try:
            self._threads = sum(self._client.nthreads().values())
        except (OSError, AttributeError, RuntimeError) as error:
            raise self._lost() from error
        return None if self._threads else f"Waiting for a worker to join {self._address}"

    def submit(self, job: Job, files_left: int) -> Underway:
        analysed: Future[AnalysedClip] = Future()
        try:
            remote = self._client.get_executor(pure=False).submit(_analyse, job, *self._terms)
        except (OSError, RuntimeError, distributed.client.ClosedClientError) as error:
            raise self._lost() from error
        remote.add_done_callback(partial(self._pass_on, analysed))
        return Underway(job, analysed)

    def _pass_on(self, analysed: Future[AnalysedClip], remote: Future[AnalysedClip | AveError]) -> None:
        error = self._lost() if remote.cancelled() else remote.exception()
        if isinstance(error, distributed.KilledWorker):
            error = DamagedError("Each of the cluster's workers that was given this file stopped.")
        elif error:
            is_lost = isinstance(error, HaltError | OSError | CancelledError)
            error = self._lost() if is_lost else HaltError(f"A worker of the cluster failed: {error!r}.")
        outcome = error or remote.result()
        if isinstance(outcome, AnalysedClip):
            analysed.set_result(outcome)
        else:
            analysed.set_exception(outcome)

    def _lost(self) -> HaltError:
        return HaltError(f"The cluster at {self._address} has gone. What was finished is kept; import again to resume.")


def _program() -> str:
    return f"{version('ave-desktop')} with models {analysis_version()}"


_studios: dict[str, Studio] = {}
_at_work: Counter[str] = Counter()
"""Both by the import that they are for."""
_lock = threading.Lock()


def _analyse(job: Job, device: str, program: str, import_id: str) -> AnalysedClip | AveError:
    """Runs on a worker. Errors are returned, since Dask would log those that are raised as its own."""
    if _program() != program:
        return HaltError(f"{gethostname()} runs ave-desktop {_program()}, and this is {program}. Install the same.")
    if not os.access(next(files_of(job.file.path)), os.R_OK):
        return HaltError(
            f"{gethostname()} can't read {job.file.path}. Each machine of the cluster needs the footage at that path."
        )
    try:
        with _studio(import_id, device) as studio:
            return studio.submit(job, files_left=1).analysed.result()
    except HaltError as error:
        return HaltError(f"On {gethostname()}: {error}")
    except AveError as error:
        return error


@contextmanager
def _studio(import_id: str, device: str) -> Iterator[Studio]:
    """One serves all of an import's files, so that its processes and the picture model are started once."""
    with _lock:
        # Dask starts its workers as daemons, which may have no children. Ours end when their pipe closes.
        multiprocessing.current_process().daemon = False
        for earlier in [id_ for id_ in _studios if id_ != import_id and not _at_work[id_]]:
            _studios.pop(earlier).close()
        if import_id not in _studios:
            _studios[import_id] = Studio(device, distributed.get_worker().state.nthreads)
        _at_work[import_id] += 1
    try:
        yield _studios[import_id]
    finally:
        with _lock:
            _at_work[import_id] -= 1
