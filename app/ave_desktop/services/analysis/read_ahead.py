"""Lets decoding run on while the frames before are being measured."""

from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

BATCH = 128


def read_ahead[T](items: Iterable[T]) -> Generator[T]:
    """The same items, made a batch ahead in another thread."""
    source = iter(items)
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(lambda: list(islice(source, BATCH)))
        while batch := coming.result():
            coming = thread.submit(lambda: list(islice(source, BATCH)))
            yield from batch
