"""Runs jobs in low-priority worker processes, and ends those that hang or swell."""

import os
import pickle
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from deskfind import processes
from deskfind.index.manifest import Manifest
from deskfind.indexer.jobs import Context, Job, Outcome
from deskfind.indexer.worker import PULSE
from deskfind.storage import durable

PATIENCE = 330.0
"""Seconds that a reader may go without a sign of life; a little over what one OCR page gets."""
READING_PATIENCE = 60.0
_STARVED_FACTOR = 10
"""A reader that is only short of processor time gets this many times as long."""
MEMORY_LIMIT = 1 << 30
"""Bytes that a worker may hold while it reads a file."""
IDLE_SECONDS = 3.0
_MOST_WORKERS = 8


class Crash(NamedTuple):
    """A worker ended without an answer."""

    file: int = -1
    """Which of the job's files it was reading; -1 for none."""
    limit: str = ""
    """The limit for which it was killed, as a sentence; empty if it died by itself."""
    began: bool = True
    """False if it never got as far as taking jobs."""


class Finished(NamedTuple):
    """A job and how it ended."""

    job: Job
    result: Outcome | Exception | Crash
    seconds: float


def core_count() -> int:
    """How many workers run at once: one for each core, up to what memory can be asked for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, _MOST_WORKERS, psutil.virtual_memory().total >> 30))


class _Sign(NamedTuple):
    ticks: int
    time: float
    cpu: float


def _own_memory(process: psutil.Process) -> int:
    memory = process.memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))


class _Worker:
    def __init__(self, scratch: Path, report: Callable[["_Worker", object], None]) -> None:
        self.pulse_file = scratch / durable.unique_name()
        self.pulse_file.write_bytes(PULSE.pack(-1, 0, 0))
        self._child = processes.spawn("indexer.worker", [str(self.pulse_file)])
        self.job: Job | None = None
        self.manifest = Manifest()
        self.limit = ""
        self.since = time.monotonic()
        """When it last began or finished a job."""
        self._last_sign = _Sign(0, self.since, 0)
        self._listener = threading.Thread(target=self._listen, args=(report,), daemon=True)
        self._listener.start()

    def start(self, job: Job, context: Context) -> None:
        self.job, self.manifest, self.since = job, context.manifest, time.monotonic()
        assert self._child.stdin
        with suppress(OSError):  # If it has died, the listener says so.
            self._child.stdin.write(pickle.dumps((job, context)))
            self._child.stdin.flush()

    def crash(self) -> Crash:
        index, _, pid = self._pulse()
        return Crash(index, self.limit, began=bool(pid))

    def is_swollen(self) -> bool:
        """Whether it holds so much from past jobs that the next file might take the blame."""
        with suppress(psutil.Error):
            return _own_memory(psutil.Process(self._pulse()[2])) > MEMORY_LIMIT * 2 // 3
        return False

    def supervise(self) -> None:
        # The id comes from the worker, as on Windows our child may be only its launcher.
        index, ticks, pid = self._pulse()
        if index >= 0 and not self.limit:
            with suppress(psutil.Error):
                self.limit = self._broken_limit(psutil.Process(pid), ticks)
            if self.limit:
                processes.kill(self._child)

    def end(self) -> None:
        processes.kill(self._child)
        processes.end(self._child)
        self._listener.join()
        durable.remove(self.pulse_file)

    def _pulse(self) -> tuple[int, ...]:
        return PULSE.unpack(self.pulse_file.read_bytes())

    def _broken_limit(self, process: psutil.Process, ticks: int) -> str:
        if _own_memory(process) > MEMORY_LIMIT:
            return f"Reading it took more than {MEMORY_LIMIT >> 20:,} MB of memory."
        now = _Sign(ticks, time.monotonic(), sum(process.cpu_times()[:2]))
        if ticks != self._last_sign.ticks:
            self._last_sign = now
        patience = PATIENCE if self.job and self.job.is_slow else READING_PATIENCE
        waited, worked = now.time - self._last_sign.time, now.cpu - self._last_sign.cpu
        is_starved = worked < patience and process.status() == psutil.STATUS_RUNNING
        if waited > patience * (_STARVED_FACTOR if is_starved else 1):
            return f"Reading it made no progress for {patience:.0f} seconds."
        return ""

    def _listen(self, report: Callable[["_Worker", object], None]) -> None:
        assert self._child.stdout
        with self._child.stdout as answers, suppress(Exception):
            while True:
                report(self, pickle.load(answers))
        report(self, None)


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

    @property
    def files_in_use(self) -> set[str]:
        """The index files that running jobs may yet open."""
        return {entry.name for w in self._workers if w.job for entry in w.manifest.entries}

    @property
    def pulse_files(self) -> list[Path]:
        """What the workers keep in the scratch folder for as long as they live."""
        return [worker.pulse_file for worker in self._workers]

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
                seconds = time.monotonic() - worker.since
                finished.append(Finished(worker.job, result or worker.crash(), seconds))
            worker.job, worker.since = None, time.monotonic()
            if not isinstance(result, Outcome) or worker.limit or worker.is_swollen():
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
