"""Shares a sweep among this computer's cores.

Stepping frees the GIL, but building a vehicle and reading its metrics do not, so a long sweep uses
worker processes. A short one would be over before they had started, and uses threads.
"""

import os
import queue
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from workbench.studies.faults import fault_of
from workbench.studies.job import Batch, Case, Job, NumberedBatch, failed
from workbench.studies.worker import Worker, WorkerError

POLL_INTERVAL = 0.1  # s between chances to cancel
_BATCH_TIME = 0.1  # s
_QUICK_FAILURE = 0.005  # s; a case that fails sooner than this says nothing of what the others cost
_WORTH_A_PROCESS = 1.0  # s of work


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class _CaseQueue:
    """One sweep's cases, which threads take a batch at a time."""

    def __init__(self, job: Job, cases: Sequence[Case], first: int, size: int) -> None:
        self.job, self.cases, self.size, self.stopped = job, cases, size, False
        self.finished: queue.SimpleQueue[NumberedBatch] = queue.SimpleQueue()
        self._next, self._lock = first, threading.Lock()
        self._lost: list[int] = []  # cases whose worker died, to be tried once more and alone

    def _take(self) -> tuple[int, Sequence[Case], bool]:
        """The first index, the cases, and whether this is their second try."""
        with self._lock:
            if self._lost:
                first = self._lost.pop()
                return first, self.cases[first : first + 1], True
            first, self._next = self._next, self._next + self.size
            return first, self.cases[first : first + self.size], False

    def work(self, worker: Worker | None) -> None:
        """Without a worker, or where it cannot start, this thread runs the cases itself."""
        while True:
            if worker and not worker.ready and not self._start(worker):
                worker = None
            first, cases, again = self._take()
            if self.stopped or not cases:
                return
            try:
                batch = (worker or self.job).run(cases)
            except WorkerError as error:
                fault = fault_of(error, "A sweep's worker failed")
                batch = failed(self.job, cases if again else (), str(error), fault)
                if not again:
                    with self._lock:
                        self._lost += reversed(range(first, first + len(cases)))
            except Exception as error:  # if this thread died, `share` would wait for ever
                fault = fault_of(error, "A study's case failed")
                batch = failed(self.job, cases, f"{type(error).__name__}: {error}", fault)
            self.finished.put((first, batch))

    def _start(self, worker: Worker) -> bool:
        try:
            worker.start()
        except WorkerError as error:
            fault = fault_of(error, "A sweep's worker could not start")
            self.finished.put((0, Batch(faults=(fault,))))
            return False
        return True

    def share(
        self, workers: list[Worker | None], keep: bool = False
    ) -> Generator[NumberedBatch, None, None]:
        """A thread for each of `workers`. Closing the generator stops all. With `keep`, workers
        that have finished every case stay, for the caller to stop."""
        left = len(self.cases) - self._next
        threads = [threading.Thread(target=self.work, args=[each]) for each in workers]
        try:
            for thread in threads:
                thread.name, thread.daemon = "sweep", True
                thread.start()
            while left:
                first, batch = 0, Batch()
                with suppress(queue.Empty):
                    first, batch = self.finished.get(timeout=POLL_INTERVAL)
                left -= len(batch.rows)
                yield first, batch
        finally:
            self.stopped = True
            stopping = [] if keep and not left else list(filter(None, workers))
            for worker in stopping:
                worker.kill()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join()
            for worker in stopping:
                worker.close()


@dataclass(frozen=True)
class WorkerPool:
    size: int = 0  # every core, unless given
    low_priority: bool = False  # leaves this process free, and gives way to it

    def run(self, job: Job, cases: Sequence[Case]) -> Generator[NumberedBatch, None, None]:
        """The first good case runs here, to find its cost. Closing the generator stops all."""
        job.compile()  # once, for all to load
        done, cost = 0, 0.0
        while done < len(cases) and cost < _QUICK_FAILURE:
            began = time.thread_time()
            batch = job.run(cases[done : done + 1])
            cost = time.thread_time() - began
            if not batch.rows[0]["error"]:
                cost = max(cost, _QUICK_FAILURE)
            yield done, batch
            done += 1
        if not (left := len(cases) - done):
            return
        count = min(self.size or cores(), left)
        size = max(min(int(_BATCH_TIME / cost), left // (4 * count)), 1)
        processes = 0  # the other workers are threads
        if cost * left > _WORTH_A_PROCESS:
            processes = count if self.low_priority else count - 1
        workers = [Worker(job, self.low_priority) if i < processes else None for i in range(count)]
        yield from _CaseQueue(job, cases, done, size).share(workers)

    def run_apart(self, job: Job, cases: Sequence[Case]) -> Generator[NumberedBatch, None, None]:
        """One at a time, and only in other processes, for cases that may crash theirs."""
        count = min(self.size or cores(), len(cases))
        workers: list[Worker | None] = [Worker(job, self.low_priority) for _ in range(count)]
        yield from _CaseQueue(job, cases, 0, 1).share(workers)


class StandingPool:
    """For one job whose cases come in many small rounds, as an optimiser's do. Threads run them
    until the work has proved long. Processes then start, and serve until the `with` block ends."""

    def __init__(self, size: int = 0, low_priority: bool = False) -> None:
        self._size, self._low_priority = size or cores(), low_priority
        self._first_round: float | None = None
        self._starters: dict[Worker, threading.Thread] = {}

    def run(self, job: Job, cases: Sequence[Case]) -> Generator[NumberedBatch, None, None]:
        if self._first_round is None:
            job.compile()
            self._first_round = time.monotonic()
        if not self._starters and time.monotonic() - self._first_round > _WORTH_A_PROCESS:
            for _ in range(self._size if self._low_priority else self._size - 1):
                worker = Worker(job, self._low_priority)
                starter = threading.Thread(target=self._start, args=[worker], daemon=True)
                self._starters[worker] = starter
                starter.start()
        ready = [worker for worker in self._starters if worker.ready]
        workers: list[Worker | None] = [*ready, *[None] * (self._size - len(ready))]
        yield from _CaseQueue(job, cases, 0, 1).share(workers[: len(cases)], keep=True)

    @staticmethod
    def _start(worker: Worker) -> None:
        with suppress(WorkerError):  # a thread goes on in its place
            worker.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._starters:
            worker.kill()
        for worker, starter in self._starters.items():
            starter.join()
            worker.close()
