"""Keeps the workers and the picture model busy, and hands back each file as it is finished."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

from ave_desktop.core.analysis import AnalysedClip, AnalysedShot, Sample
from ave_desktop.core.clip import Clip
from ave_desktop.core.errors import AveError
from ave_desktop.services.analysis.messages import Gathered, Job, Watching
from ave_desktop.services.analysis.seeing import Seeing, Seen
from ave_desktop.services.analysis.tagging import tag_shots
from ave_desktop.services.analysis.version import analysis_version
from ave_desktop.services.analysis.worker import Worker

MOST_WORKERS = 8
"""More would only make a drive seek."""
WATCHING_SHARE = 0.55
"""About how much of a file's time goes on the first pass."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(eq=False)
class Underway:
    job: Job
    examined: Future[Clip] = field(default_factory=Future)
    watched: float = 0.0
    shots: list[AnalysedShot] = field(default_factory=list)
    sightings: list[tuple[Sample, Seen]] = field(default_factory=list)
    seen: int = 0
    """How many of the sightings, from the first, have their features."""

    def catch_up(self) -> bool:
        """Collects the features that have arrived. True once there is nothing more to wait for."""
        examined = self.examined.done()
        while self.seen < len(self.sightings) and self.sightings[self.seen][1].done():
            sample, seen = self.sightings[self.seen]
            if features := seen.result():
                sample.content, sample.look = features
            self.seen += 1
        return examined and self.seen == len(self.sightings)

    @property
    def share(self) -> float:
        if not self.sightings:
            return WATCHING_SHARE * self.watched
        return WATCHING_SHARE + (1 - WATCHING_SHARE) * self.watched * self.seen / len(self.sightings)


class Pipeline:
    def __init__(self, device: str) -> None:
        self._cores = usable_cores()
        self._lanes = min(self._cores, MOST_WORKERS)
        self._stop, self._news = threading.Event(), threading.Event()
        self._threads = ThreadPoolExecutor(self._lanes)
        self._own = threading.local()
        self._workers: list[Worker] = []
        self._device = device
        self.seeing: Seeing | None = None
        self.underway: list[Underway] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()
        if self.seeing:
            self.seeing.join()

    @property
    def has_room(self) -> bool:
        """Files may queue for the picture model, but only a few for the workers."""
        decoding = sum(not task.examined.done() for task in self.underway)
        return decoding < 2 * self._lanes and len(self.underway) < 64

    def submit(self, job: Job, files_left: int) -> None:
        """The last few files get the decoder threads that other files no longer need."""
        self.seeing = self.seeing or Seeing(self._device, self._cores, self._stop)
        task, threads = Underway(job), min(max(self._cores // min(files_left, self._lanes), 1), 8)
        task.examined = self._threads.submit(self._examine, task, self.seeing, threads)
        task.examined.add_done_callback(lambda _: self._news.set())
        self.underway.append(task)

    def finished(self, wait: float) -> Iterator[tuple[Job, AnalysedClip | AveError]]:
        self._news.wait(wait)
        self._news.clear()
        if self.seeing and self.seeing.fault:
            raise AveError(f"The picture model can't run: {self.seeing.fault}") from self.seeing.fault
        for task in [task for task in self.underway if task.catch_up()]:
            self.underway.remove(task)
            try:
                clip = task.examined.result()
            except AveError as error:
                yield task.job, error
                continue
            tag_shots(task.shots)
            complete = all(sample.content is not None for sample, _ in task.sightings)
            yield task.job, AnalysedClip(clip, task.shots, analysis_version(), complete)

    def _examine(self, task: Underway, seeing: Seeing, threads: int) -> Clip:
        def receive(message: Watching | Gathered) -> None:
            if isinstance(message, Watching):
                task.watched = message.share
                return
            shot, pictures, task.watched = message
            sightings = [(sample, seeing.submit(p)) for sample, p in zip(shot.samples, pictures, strict=False)]
            for _, seen in sightings[-1:]:
                seen.add_done_callback(lambda _: self._news.set() if task.examined.done() else None)
            task.sightings += sightings
            if task.shots and task.shots[-1].span == shot.span:
                task.shots[-1].samples += shot.samples
            else:
                task.shots.append(shot)

        worker: Worker | None = getattr(self._own, "worker", None)
        if worker is None or not worker.alive:
            worker = self._own.worker = Worker()
            self._workers.append(worker)
        return worker.examine(task.job, threads, receive, self._stop)
