"""Keeping what is slow to get, for any number of threads. It needs no PyTorch."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from inkwalk.arrays import Array

Result = TypeVar("Result")


class _Slot(Generic[Result]):
    """Filled by the first thread that asks. Others wait for it, and make no copy."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: list[Result] = []

    def get(self, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if not self._held:
                self._held.append(compute())
            return self._held[0]


def once(load: Callable[[], Result]) -> Callable[[], Result]:
    """Like `functools.cache`, but two threads never both load."""
    return partial(_Slot[Result]().get, load)


class PictureCache(Generic[Result]):
    """The last few results for pictures, found by content, so that steps share their work."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._lock = threading.Lock()
        self._slots: OrderedDict[Hashable, _Slot[Result]] = OrderedDict()

    def get(self, image: Array, setting: Hashable, compute: Callable[[], Result]) -> Result:
        key = (image.shape, hashlib.sha256(np.ascontiguousarray(image).data).digest(), setting)
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > self._capacity:
                self._slots.popitem(last=False)
        return slot.get(compute)
