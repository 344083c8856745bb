"""Splitting a large write into transactions that each hold the write lock briefly."""

from collections.abc import Callable, Iterable, Iterator

MAX_BATCH_WEIGHT = 1500
"""One unit is about one small row, or 500 characters."""


def split_batches[T](items: Iterable[T], get_weight: Callable[[T], int]) -> Iterator[list[T]]:
    """An item that is heavier than `MAX_BATCH_WEIGHT` gets a batch of its own."""
    batch: list[T] = []
    batch_weight = 0
    for item in items:
        weight = get_weight(item)
        if batch and batch_weight + weight > MAX_BATCH_WEIGHT:
            yield batch
            batch, batch_weight = [], 0
        batch.append(item)
        batch_weight += weight
    if batch:
        yield batch
