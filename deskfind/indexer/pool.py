"""Runs jobs in low-priority worker processes, and ends those that hang or swell."""

import os
import pickle
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from deskfind import processes
from deskfind.indexer.jobs import Context, Job, Outcome
from deskfind.indexer.worker import PULSE
from deskfind.storage import durable

PATIENCE = 330.0
"""Seconds that a reader may go without a sign of life; a little over what one OCR page gets."""
READING_PATIENCE = 60.0
MEMORY_LIMIT = 1 << 30
"""Bytes that a worker may hold while it reads a file."""
IDLE_SECONDS = 3.0
_MOST_WORKERS = 8


class Crash(NamedTuple):
    """A worker ended without an answer."""

    file: int
    """Which of the job's files it was reading; -1 for none."""
    limit: str
    """The limit for which it was killed, as a sentence; empty if it died by itself."""


class Finished(NamedTuple):
    """A job and how it ended."""

    job: Job
    result: Outcome | Exception | Crash


def core_count() -> int:
    """How many workers run at once: one for each core, up to what memory can be asked for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, _MOST_WORKERS, psutil.virtual_memory().total >> 30))


class _Worker:
    def __init__(self, scratch: Path, report: Callable[["_Worker", object], None]) -> None:
        self._pulse_path = scratch / durable.unique_name()
        self._pulse_path.write_bytes(PULSE.pack(-1, 0))
        self._child = processes.spawn("indexer.worker", [str(self._pulse_path)])
        self._process = psutil.Process(self._child.pid)
        with suppress(psutil.Error, OSError):
            self._yield_to_user()
        self.job: Job | None = None
        self.limit = ""
        self.since = time.monotonic()
        self._ticks = 0
        self._listener = threading.Thread(target=self._listen, args=(report,), daemon=True)
        self._listener.start()

    def start(self, job: Job, context: Context) -> None:
        self.job, self.since = job, time.monotonic()
        assert self._child.stdin
        with suppress(OSError):  # If it has died, the listener says so.
            self._child.stdin.write(pickle.dumps((job, context)))
            self._child.stdin.flush()

    def pulse(self) -> tuple[int, int]:
        index, ticks = PULSE.unpack(self._pulse_path.read_bytes())
        return index, ticks

    def supervise(self) -> None:
        index, ticks = self.pulse()
        if ticks != self._ticks or index < 0:
            self._ticks, self.since = ticks, time.monotonic()
        if index < 0 or self.job is None:
            return
        patience = PATIENCE if self.job.is_slow else READING_PATIENCE
        with suppress(psutil.Error):
            memory = self._process.memory_info()
            if memory.rss - getattr(memory, "shared", 0) > MEMORY_LIMIT:
                self.limit = f"Reading it took more than {MEMORY_LIMIT >> 20:,} MB of memory."
        if time.monotonic() - self.since > patience:
            self.limit = f"Reading it made no progress for {patience:.0f} seconds."
        if self.limit:
            self._child.kill()

    def end(self) -> None:
        processes.end(self._child)
        self._listener.join()
        durable.remove(self._pulse_path)

    def _listen(self, report: Callable[["_Worker", object], None]) -> None:
        assert self._child.stdout
        with self._child.stdout as answers, suppress(Exception):
            while True:
                report(self, pickle.load(answers))
        report(self, None)

    def _yield_to_user(self) -> None:
        if sys.platform == "win32":
            self._process.nice(psutil.IDLE_PRIORITY_CLASS)
            self._process.ionice(psutil.IOPRIO_LOW)
        else:
            self._process.nice(19)
        if sys.platform == "linux":
            self._process.ionice(psutil.IOPRIO_CLASS_BE, 7)


class Pool:
    """Workers start when needed and leave when idle. Use it from one thread."""

    def __init__(self, scratch: Path, wake: Callable[[], None]) -> None:
        self.size = core_count()
        self._scratch, self._wake = scratch, wake
        self._workers: list[_Worker] = []
        self._answers: queue.SimpleQueue[tuple[_Worker, object]] = queue.SimpleQueue()
        self._supervised = 0.0

    @property
    def jobs(self) -> list[Job]:
        """The jobs that are running."""
        return [worker.job for worker in self._workers if worker.job]

    @property
    def has_workers(self) -> bool:
        """Whether any process is alive, busy or not."""
        return bool(self._workers)

    def warm_up(self, count: int) -> None:
        """Has that many workers started, ahead of the jobs that will need them."""
        while len(self._workers) < count:
            self._workers.append(_Worker(self._scratch, self._report))

    def start(self, job: Job, context: Context) -> None:
        """Gives the job to a free worker, or to a new one."""
        self.warm_up(len(self.jobs) + 1)
        next(worker for worker in self._workers if worker.job is None).start(job, context)

    def collect(self) -> list[Finished]:
        """The jobs that have ended since the last call."""
        finished = []
        while not self._answers.empty():
            worker, answer = self._answers.get()
            if worker not in self._workers:
                continue
            result = answer if isinstance(answer, Outcome | Exception) else None
            if worker.job:
                finished.append(
                    Finished(worker.job, result or Crash(worker.pulse()[0], worker.limit))
                )
            worker.job, worker.since = None, time.monotonic()
            if not isinstance(result, Outcome) or worker.limit:
                self._end(worker)
        if time.monotonic() > self._supervised + 0.05:
            self._supervised = time.monotonic()
            for worker in list(self._workers):
                if worker.job:
                    worker.supervise()
                elif self._supervised > worker.since + IDLE_SECONDS:
                    self._end(worker)
        return finished

    def close(self) -> None:
        """Kills all workers. What they were writing is in no manifest, and is swept up later."""
        for worker in list(self._workers):
            self._end(worker)

    def _end(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.end()

    def _report(self, worker: _Worker, answer: object) -> None:
        self._answers.put((worker, answer))
        self._wake()
