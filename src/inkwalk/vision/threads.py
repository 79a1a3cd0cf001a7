"""Looking at several pictures at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

MOST_AT_ONCE = 4  # Each holds about 150 MB.

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Maps `work` over `items`, sharing PyTorch's cores out among them.

    One picture leaves all cores but one idle between its matrix products; several do not.
    """
    cores = torch.get_num_threads()
    workers = min(cores, len(items), MOST_AT_ONCE)
    if workers < 2:
        return list(map(work, items))
    pool = ThreadPoolExecutor(workers, "look", torch.set_num_threads, (cores // workers,))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)  # The last setting is also that of threads yet to start.
