"""Shows that a camera file is one unbroken take, while decoding a fraction of it.

Every key frame is decoded, and the top of the frames between. A stretch is decoded in full if anything hints at a
change of picture, or if camera motion is due another close look. The first cut found ends the skim: a file with one
cut may have subtler ones, so all of it is then decoded.
"""

from collections import deque
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from ave_desktop.core.errors import DamagedError
from ave_desktop.media.peek import TOP_DOWN_CODECS, peek
from ave_desktop.media.pictures import Developer
from ave_desktop.media.reader import FrameReader
from ave_desktop.media.survey import Survey
from ave_models.arrays import GLIMPSE_SIZE, Glimpse
from ave_models.cuts.detector import CutDetector
from ave_models.hints import look_continuous, look_dissolving, packet_spikes, strips_jump

LEAST_BITS_A_SECOND = 4e6
"""Below this, decoding everything is cheap enough."""
LEAST_SECONDS = 3
LONGEST_STRIDE = 2.2
"""Seconds between key frames, beyond which two of them say too little about what lies between."""
INTRA_STRIDE = 3
"""Where every frame is a key frame, packet sizes hint at nothing, and one frame in this many is decoded."""
LONGEST_UNSEEN = 4
"""Frames between two whose tops were seen."""
BURST_EVERY = 16
"""Seconds between the stretches, of a second each, that are decoded for camera motion."""


class NotOneTakeError(Exception):
    """The file has to be decoded in full after all."""


def worth_skimming(survey: Survey, codec: str) -> bool:
    index = survey.index
    if len(index.keys) < len(index) and codec not in TOP_DOWN_CODECS:
        return False
    seconds = float(index.seconds(len(index)))
    if seconds < LEAST_SECONDS or survey.sizes.sum() * 8 / seconds < LEAST_BITS_A_SECOND:
        return False
    return len(index.keys) > 1 and index.keys[0] == 0 and seconds / len(index.keys) <= LONGEST_STRIDE


def skim(path: Path, survey: Survey, threads: int) -> Iterator[tuple[float, Glimpse]]:
    """Some of the frames, with their times, in order. Raises NotOneTakeError if the file holds a cut or a fault."""
    try:
        with FrameReader(path, survey.index, threads, rough=True) as reader:
            yield from _skim(path, survey, reader)
    except DamagedError as error:
        raise NotOneTakeError from error


def _skim(path: Path, survey: Survey, reader: FrameReader) -> Iterator[tuple[float, Glimpse]]:
    index, developer = survey.index, Developer()
    rate, count = float(index.rate(None)), len(index)
    intra = len(index.keys) == count
    anchors: list[int] = index.keys[:: INTRA_STRIDE if intra else 1].tolist()
    stride, spikes = float(np.median(np.diff(anchors))), packet_spikes(survey.sizes, index.keys)
    peeks = ((developer.rough(key, GLIMPSE_SIZE), strips) for key, strips in peek(path, index, anchors))
    burst, seen = min(BURST_EVERY, float(index.seconds(count)) - 1) / 2, 0
    recent: deque[Glimpse] = deque(maxlen=3)
    across = CutDetector(rate / stride)
    run: CutDetector | None = None  # Spans neighbouring stretches, so that a slow dissolve is seen whole.
    for (start, peeked), (end, upcoming) in pairwise(chain(zip(anchors, peeks, strict=True), [(count, None)])):
        assert peeked
        (first, strips), following = peeked, upcoming[0] if upcoming else None
        yield float(index.seconds(start)), first
        recent.append(first)
        if intra:
            across.push(first)
        elif len(recent) == 3 and look_dissolving(*recent):
            raise NotOneTakeError
        if due := index.seconds(start) >= burst:
            seen += end - start
            if seen >= 0.9 * rate:
                burst, seen = burst + BURST_EVERY, 0
        # An encoder breaks its rhythm of key frames where it sees a cut.
        calm = following is not None and end - start == stride and not spikes[start:end].any()
        calm = calm and np.diff(list(strips)).max() <= LONGEST_UNSEEN and not strips_jump(list(strips.values()))
        if calm and not due and following is not None and look_continuous(first, following):
            _settle(run)
            run = None
            continue
        if run is None:
            run = CutDetector(rate)
            run.push(first)
        for number in range(start + 1, end):
            glimpse = developer.rough(reader.frame(number), GLIMPSE_SIZE)
            run.push(glimpse)
            yield float(index.seconds(number)), glimpse
        if following is not None:
            run.push(following)
    _settle(run)
    _settle(across if intra else None)


def _settle(run: CutDetector | None) -> None:
    if run and run.finish():
        raise NotOneTakeError
