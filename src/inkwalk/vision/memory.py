"""Keeping what is slow to get, for any number of threads. It needs no PyTorch."""

import ctypes
import gc
import hashlib
import platform
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Generic, TypeVar
from weakref import WeakSet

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
        _picture_caches.add(self)

    def clear(self) -> None:
        with self._lock:
            self._slots.clear()

    def get(self, image: Array, setting: Hashable, compute: Callable[[], Result]) -> Result:
        key = (image.shape, hashlib.sha256(np.ascontiguousarray(image).data).digest(), setting)
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > self._capacity:
                self._slots.popitem(last=False)
        return slot.get(compute)


_picture_caches: WeakSet[PictureCache[Any]] = WeakSet()


def forget_pictures() -> None:
    """For a page that will not be corrected. The models stay."""
    for cache in list(_picture_caches):
        cache.clear()


def give_back() -> None:
    """Returns freed memory to the system. glibc keeps each thread's, and a make has many."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
