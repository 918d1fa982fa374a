"""Tells the numbered frames of a render or a scan from numbered photographs and slides."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ave_desktop.core.sequence import PictureSequence
lazy from ave_desktop.media.likeness import are_neighbours

LEAST_FRAMES = 12
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})(\.(?:dpx|exr|png|tga|tiff?|bmp|jpe?g|webp))", re.IGNORECASE | re.DOTALL)
_ALWAYS_FRAMES = (".dpx", ".exr")
_NEVER_FRAMES = re.compile(r"(img|_?dsc[fn]?|_mg|dji|gopr|g|p|.*(slide|page)|(.*[\W_])?v)[_ -]?", re.IGNORECASE)
"""How cameras, presentations and versions begin their names."""
_PAIRS_COMPARED = 5


def find_sequences(paths: Iterable[Path], known: Container[Path] = ()) -> Iterator[PictureSequence]:
    """A missing number ends one. Those that are `known` aren't looked at again."""
    named = defaultdict(list)
    for path in paths:
        if match := _NUMBERED.fullmatch(path.name):
            named[path.parent, match[1], match[3]].append(match[2])
    for (folder, prefix, suffix), numbers in named.items():
        numbers.sort(key=int)
        for _, places in groupby(enumerate(numbers), lambda pair: int(pair[1]) - pair[0]):
            run = [number for _, number in places]
            sequence = PictureSequence(folder, prefix, suffix, len(run[0]), range(int(run[0]), int(run[-1]) + 1))
            evenly_padded = len(run) > 1 and all(number == f"{int(number):0{sequence.digits}}" for number in run)
            if evenly_padded and (sequence.path in known or _is_footage(sequence)):
                yield sequence


def _is_footage(sequence: PictureSequence) -> bool:
    frames = len(sequence.numbers)
    if _NEVER_FRAMES.fullmatch(sequence.prefix):
        return False
    if sequence.suffix.lower() in _ALWAYS_FRAMES:
        return frames >= LEAST_FRAMES or sequence.digits >= 3
    if frames < LEAST_FRAMES:
        return False
    firsts = ((frames - 1) * (2 * pair + 1) // (2 * _PAIRS_COMPARED) for pair in range(_PAIRS_COMPARED))
    unlike = (first for first in firsts if not are_neighbours(sequence.file(first), sequence.file(first + 1)))
    return next(unlike, None) is None or next(unlike, None) is None  # One pair may lie across a cut.
