"""Prepares shots for searches with free words, from their stored thumbnails: no footage is read."""

from dataclasses import dataclass
from functools import partial
from time import monotonic

import numpy as np
lazy import cv2

from ave_desktop.core.progress import Progress, Report, seconds_left, unreported
from ave_desktop.core.words import counted
from ave_desktop.library.library import Library
from ave_desktop.services.loading import device_for, fetch_reporting
from ave_desktop.services.searching.matching.vectors import make_shelves
from ave_models.errors import WeightsUnavailableError
from ave_models.pretrained import SIGLIP2_BASE
lazy from ave_models.runner import Runner
lazy from ave_models.search.pictures import PictureEmbedder

CPU_BATCH, GPU_BATCH = 4, 64


@dataclass
class IndexSummary:
    pictures: int = 0
    unfinished: str | None = None
    """Why the pictures could not be indexed, if they couldn't."""

    def __str__(self) -> str:
        if self.pictures or self.unfinished:
            return f"{counted(self.pictures, 'picture')} indexed for search."
        return "Every picture is indexed for search."


def index_pictures(library: Library, *, report: Report = unreported, device: str = "auto") -> IndexSummary:
    """Saves as it goes, so it can stop anywhere and resume."""
    summary, total = IndexSummary(), library.embeddings.count_waiting()
    if not total:
        return summary
    try:
        weights = fetch_reporting(SIGLIP2_BASE, report)
    except WeightsUnavailableError as error:
        summary.unfinished = f"{error} Until it is, free words find only names, notes, keywords and speech."
        return summary
    runner = Runner(partial(PictureEmbedder, weights), device_for(device), gpu_batch=GPU_BATCH, cpu_batch=CPU_BATCH)
    started, last = monotonic(), None
    while batch := library.embeddings.waiting(runner.batch, last):
        pictures = [cv2.imdecode(np.frombuffer(each.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB) for each in batch]
        vectors = runner.each(PictureEmbedder.embed, [np.asarray(picture, np.uint8) for picture in pictures])
        library.embeddings.store(batch, np.array(vectors))
        summary.pictures, last = summary.pictures + len(batch), batch[-1]
        total = max(total, summary.pictures)  # An import may be adding more.
        share, doing = summary.pictures / total, f"Indexing pictures for search: {summary.pictures:,} of {total:,}"
        report(Progress(doing, share, seconds_left(monotonic() - started, share), stored=True))
    make_shelves(library, report)
    return summary
