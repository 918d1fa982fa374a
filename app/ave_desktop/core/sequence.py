"""Numbered pictures that are the frames of one clip. Such a clip's path is like `sh010.[1001-1048].dpx`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

_NAME = re.compile(r"(.*)\[([0-9]{1,9})-([0-9]{1,9})\](\.\w+)", re.DOTALL)


class PictureSequence(NamedTuple):
    folder: Path
    prefix: str
    suffix: str
    digits: int
    """Shorter numbers are padded with zeros."""
    numbers: range

    @classmethod
    def named(cls, path: str | Path) -> Self | None:
        """None for any other path, and for a real file that happens to have such a name."""
        if "]." not in (text := os.fspath(path)) or not (match := _NAME.fullmatch(Path(text).name)):
            return None
        prefix, first, last, suffix = match.groups()
        if int(first) >= int(last) or os.path.lexists(text):
            return None
        return cls(Path(text).parent, prefix, suffix, len(first), range(int(first), int(last) + 1))

    @property
    def path(self) -> Path:
        first, last = (f"{number:0{self.digits}}" for number in (self.numbers[0], self.numbers[-1]))
        return self.folder / f"{self.prefix}[{first}-{last}]{self.suffix}"

    def file(self, frame: int) -> Path:
        return self.folder / f"{self.prefix}{self.numbers[frame]:0{self.digits}}{self.suffix}"

    def files(self) -> Iterator[Path]:
        return map(self.file, range(len(self.numbers)))


def files_of(path: Path) -> Iterator[Path]:
    """The file itself, or each picture of the sequence."""
    return sequence.files() if (sequence := PictureSequence.named(path)) else iter([path])
