"""The one background thread. Each task already uses every core, so they run one at a time."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from enum import IntEnum
from itertools import count
from queue import PriorityQueue
from typing import TypeVar

logger = logging.getLogger(__name__)
Result = TypeVar("Result")


class Rank(IntEnum):
    """So that a reader's ending does not wait for a pile of comics that they dropped before."""

    STOP, AWAITED, PILED, IDLE = range(4)


Turn = tuple[Rank, int]
"""The lower goes first."""


class Worker:
    def __init__(self) -> None:
        self._line: PriorityQueue[tuple[Turn, Callable[[], object] | None]] = PriorityQueue()
        self._numbers = count()
        # A daemon, so that a second Ctrl-C need not wait for it; books are written atomically.
        self._thread = threading.Thread(target=self._work, name="inkwalk-jobs", daemon=True)
        self._thread.start()

    def put(self, rank: Rank, task: Callable[[], object] | None) -> Turn:
        turn = (rank, next(self._numbers))
        self._line.put((turn, task))
        return turn

    def call(self, work: Callable[[], Result]) -> Result:
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self.put(Rank.AWAITED, run)
        return future.result()

    def stop(self) -> None:
        """Waits out the running task, and starts no other."""
        self.put(Rank.STOP, None)
        self._thread.join()

    def _work(self) -> None:
        while task := self._line.get()[1]:
            try:
                task()
            except Exception:
                logger.exception("A background job failed.")
