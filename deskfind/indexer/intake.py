"""Takes files from 'changed on disk' to 'in the index': scans, queues, and failed reads."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

from deskfind.arrays import Array
from deskfind.extract.document import State
from deskfind.index.writer import IndexWriter
from deskfind.indexer.backlog import Backlog, cost
from deskfind.indexer.jobs import Job, NameJob, Outcome, Reading, ReadJob
from deskfind.indexer.listing import Found
from deskfind.indexer.pool import Crash
from deskfind.indexer.reconcile import Differences, Scan, files_of
from deskfind.indexer.scope import Scope

_FEW_FILES = 24
_FEW_BYTES = 2 << 20
"""A change this small is read at once, ahead of any backlog."""
_NAMES_PER_JOB = 16_384
_LARGE = 8 << 20
_REST_FACTOR = 4
"""A large file rests this many times as long as it took to read, so it cannot hog a core."""


class Intake:
    """A path is in one running job at most, so an old read can never overwrite a newer one."""

    def __init__(self, writer: IndexWriter, scope: Scope) -> None:
        self._writer, self._scope = writer, scope
        self.on_folder: Callable[[str], None] = lambda folder: None
        """Is told each folder just before a scan lists it."""
        self._dirty: set[str] = set()
        self._unglanced: set[str] = set()
        """Those that became dirty during the scan that is running, and have had no look yet."""
        self._wants_full_scan = False
        self._scan: tuple[Scan, Iterator[Differences]] | None = None
        self._urgent: deque[Job] = deque()
        self._unnamed: dict[str, Found] = {}
        self._backlog = Backlog()
        self._reading = Reading.USUAL
        self._busy: set[str] = set()
        self._stale: set[str] = set()
        """Busy paths that a scan has covered since their job began."""
        self._rests: dict[str, float] = {}
        self._put_off: set[str] = set()
        """Until when each large file rests, and which of them have changed meanwhile."""
        self._began = time.monotonic()
        self._cost_done = 0
        self.done = 0
        self.listed = 0
        """Files read, and files listed, since work last began."""

    @property
    def is_scanning(self) -> bool:
        """Whether a scan is running or wanted."""
        return bool(self._scan or self._dirty or self._wants_full_scan)

    @property
    def backlog(self) -> int:
        """How many files wait for a worker."""
        urgent = sum(len(job.files) for job in self._urgent)
        return urgent + len(self._unnamed) + self._backlog.count

    @property
    def left(self) -> int:
        """How many files are yet to be read."""
        return self.backlog + len(self._busy)

    @property
    def seconds_left(self) -> float | None:
        """An estimate, once there is something to go by."""
        elapsed = time.monotonic() - self._began
        if self.is_scanning or not self._cost_done or elapsed < 2:
            return None
        return self._backlog.cost * elapsed / self._cost_done

    def rescan(self, paths: Collection[str] | None = None) -> None:
        """Asks for a look at some paths, or at everything."""
        if not (self.is_scanning or self.left):
            self._began, self._cost_done, self.done, self.listed = time.monotonic(), 0, 0, 0
            self._reading = Reading.USUAL
        if paths is None:
            self._wants_full_scan = True
        else:
            self._dirty.update(paths)
            self._unglanced.update(paths if self._scan else ())

    def reread(self, docs: Array, reading: Reading) -> None:
        """Queues the files of the masked documents, whatever their stamps say."""
        self._backlog.add(self._free(files_of(self._writer.snapshot, self._scope, docs)))
        if reading is Reading.AFRESH:
            self._reading = reading

    def resume_rested(self) -> None:
        """Asks for a look at the large files that changed during a rest that is now over."""
        now = time.monotonic()
        self._rests = {path: until for path, until in self._rests.items() if until > now}
        if rested := self._put_off - self._rests.keys():
            self._put_off -= rested
            self.rescan(rested)

    def end_rests(self) -> None:
        """Lets every large file be read at once."""
        self._rests.clear()

    def scan_a_little(self) -> None:
        """Takes the scan a few thousand files further, and stages the deletions at its end."""
        if self._scan is None:
            paths = None if self._wants_full_scan else self._dirty
            scan = Scan(self._writer.snapshot, self._scope, paths)
            self._scan = scan, scan.steps(self.on_folder)
            self._dirty, self._wants_full_scan = set(), False
            # A drive is on record before any of its files, or they would later seem deleted.
            self._writer.change(mounts=scan.mounts)
            self._stale.update(filter(scan.covers, self._busy))
        elif self._unglanced:
            self._glance()
        scan, steps = self._scan
        if differences := next(steps, None):
            self.listed = max(self.listed, scan.listed)
            self._queue(differences)
            return
        gone, fields = scan.outcome()
        if len(gone):
            self._writer.delete(self._writer.snapshot.with_keys(gone))
        self._writer.change(**fields)
        self._scan, self._unglanced = None, set()

    def urgent_job(self) -> Job | None:
        """Work that should not wait for a free core."""
        while self._urgent:
            if job := self._claim(self._urgent.popleft()):
                return job
        return None

    def name_job(self) -> Job | None:
        """New files are found by name before they are read."""
        return self._claim(NameJob(list(islice(self._unnamed.values(), _NAMES_PER_JOB))))

    def read_job(self, workers: int) -> Job | None:
        """The next batch of the backlog. It waits for the listing, so that recent files lead."""
        if self._scan and not self.done and time.monotonic() < self._began + 1:
            return None
        return self._claim(ReadJob(self._backlog.take(workers), self._reading))

    def ocr_job(self, file: Found) -> Job | None:
        """A job that reads the file again with OCR."""
        return self._claim(ReadJob([file], Reading.WITH_OCR))

    def finish(self, job: NameJob | ReadJob, result: Outcome | Crash, seconds: float) -> None:
        """Stages what a job made, and queues what it left."""
        paths = {file[0] for file in job.files}
        self._busy -= paths
        self._dirty |= self._stale & paths
        self._stale -= paths
        if isinstance(result, Crash):
            self._recover(job, result)
            return
        self._writer.add(result.entries)
        self._dirty.update(result.missing)
        if isinstance(job, NameJob) and job.state is State.WAITING:
            self._backlog.add(list(job.files))
        elif not job.is_slow:
            self._backlog.add(result.unread)
            read = job.files[: len(job.files) - len(result.unread)]
            self.done += len(read)
            self._cost_done += sum(map(cost, read))
            until = time.monotonic() + _REST_FACTOR * seconds
            self._rests.update((file[0], until) for file in read if file[3] > _LARGE)

    def _glance(self) -> None:
        """Queues a save without waiting for a long scan. Its own scan follows, and deletes."""
        scan, self._unglanced = Scan(self._writer.snapshot, self._scope, self._unglanced), set()
        self._writer.change(mounts=scan.mounts)
        self._queue(next(scan.steps(self.on_folder)))

    def _free(self, files: Iterable[Found]) -> list[Found]:
        return [file for file in files if file[0] not in self._busy]

    def _queue(self, differences: Differences) -> None:
        new, changed = map(self._free, differences)
        resting = {file[0] for file in changed if file[3] > _LARGE and file[0] in self._rests}
        self._put_off |= resting
        changed = [file for file in changed if file[0] not in resting]
        files = new + changed
        if len(files) > _FEW_FILES or sum(map(cost, files)) > _FEW_BYTES:
            self._unnamed.update((file[0], file) for file in new)
            self._backlog.add(changed)
        elif files:
            self._urgent.append(ReadJob(files, self._reading))

    def _claim(self, job: Job) -> Job | None:
        """The job with each of its files once, less those that another job has."""
        files = {file[0]: file for file in job.files}
        self._stale |= self._busy.intersection(files)
        job.files = self._free(files.values())
        self._busy.update(files)
        for path in files if self._unnamed else ():
            self._unnamed.pop(path, None)
        return job if job.files else None

    def _recover(self, job: NameJob | ReadJob, crash: Crash) -> None:
        """A crash costs one file, and only once that file has been tried alone."""
        files = list(job.files)
        if isinstance(job, NameJob) or not crash.began:
            self._urgent.append(job)
            return
        if crash.file < 0 and len(files) > 1:
            half = len(files) // 2
            self._urgent.extend(ReadJob(part, job.reading) for part in (files[:half], files[half:]))
            return
        suspect = [files.pop(max(crash.file, 0))]
        self._backlog.add(files)
        state = State.PAST_LIMIT if crash.limit else State.DAMAGED
        if not (crash.limit or job.is_second_try):
            self._urgent.append(ReadJob(suspect, job.reading, is_second_try=True))
        elif job.is_slow:
            failure = state, f"OCR failed on it. {crash.limit}".strip()
            self._urgent.append(ReadJob(suspect, ocr_failure=failure))
        else:
            self._urgent.append(NameJob(suspect, state, crash.limit or "Its reader crashed on it."))
