"""A quick first guess at which file this is, from a sample of its bytes."""

import hashlib
from pathlib import Path

from ave_desktop.core.sequence import PictureSequence

PIECES, PIECE_BYTES = 16, 131072


def sample_hash(path: Path) -> str:
    """Of the size and of pieces spread from the first byte to the last; of everything, up to 2 MiB."""
    if sequence := PictureSequence.named(path):
        frames = len(sequence.numbers)
        own = (sample_hash(sequence.file(frame)) for frame in (0, frames // 2, frames - 1))
        return hashlib.sha256(" ".join([str(frames), *own]).encode()).hexdigest()[:32]
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for piece in range(PIECES):
            file.seek(max(piece * (size - PIECE_BYTES) // (PIECES - 1), file.tell()))
            digest.update(file.read(PIECE_BYTES))
    return digest.hexdigest()[:32]


def is_wholly_sampled(path: Path, size: int) -> bool:
    return size <= PIECES * PIECE_BYTES and not PictureSequence.named(path)
