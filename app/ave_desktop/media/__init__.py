"""Finding, probing and decoding footage. Nothing here writes to it."""
