"""Recognises a file by its content, without reading all of it."""

import hashlib
from pathlib import Path

PIECES, PIECE_BYTES = 16, 131072


def fingerprint(path: Path) -> str:
    """A hash of the size and of pieces spread from the first byte to the last; of everything, up to 2 MiB."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for piece in range(PIECES):
            file.seek(max(piece * (size - PIECE_BYTES) // (PIECES - 1), file.tell()))
            digest.update(file.read(PIECE_BYTES))
    return digest.hexdigest()[:32]
