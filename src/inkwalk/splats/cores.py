"""Kernels that use every core, and that any thread may call."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from numba import njit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_turn = threading.Lock()


def parallel_kernel(
    **options: Any,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """As `njit`, for a function with a `prange`. It runs without the GIL, and one at a time.

    Without OpenMP, as on macOS, Numba ends the process when two threads are in parallel loops.
    Taking turns costs little, since each such kernel keeps all the cores busy.
    """

    def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        kernel: Any = njit(cache=True, parallel=True, nogil=True, **options)(function)

        @wraps(function)
        def in_turn(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
            with _turn:
                result: Result = kernel(*arguments, **named)
            return result

        return in_turn

    return compiled
