"""Decides what the workers do next, and commits what they finish."""

import time
from collections.abc import Callable

from deskfind import processes
from deskfind.arrays import Array
from deskfind.errors import DeskfindError, ModelError
from deskfind.index import merge_policy
from deskfind.index.families import family_roles, lacking_families
from deskfind.index.snapshot import Snapshot
from deskfind.index.writer import IndexWriter
from deskfind.indexer import leftovers
from deskfind.indexer.embedding import EmbedJob, VectorKeeper
from deskfind.indexer.erasing import Eraser
from deskfind.indexer.handover import Progress
from deskfind.indexer.intake import Intake
from deskfind.indexer.jobs import (
    Context,
    ExtraJob,
    FamilyJob,
    Job,
    MergeJob,
    NameJob,
    Outcome,
    Reading,
    ReadJob,
)
from deskfind.indexer.links import LinkJob, links_are_stale
from deskfind.indexer.ocr_queue import OcrQueue
from deskfind.indexer.pool import Crash, Finished, Pool
from deskfind.indexer.scope import Scope
from deskfind.storage.home import Home
from deskfind.storage.settings import Settings

LINK_INTERVAL = 10.0
"""Seconds between two rankings of the links, unless someone is waiting for an update."""
_MOST_CRASHES = 5


class Scheduler:
    """Works under one set of settings. After any error it is closed and a new one is made.

    In order: erasing, small changes, names, reading, merging, links, families, OCR, meaning.
    """

    def __init__(
        self, home: Home, settings: Settings, wake: Callable[[], None], *, verify: bool
    ) -> None:
        """With `verify`, every byte of the index is checked before any is used."""
        self.settings = settings
        self.scope = Scope(settings, home.own_paths())
        self.writer = IndexWriter(home.segments, thorough=verify)
        leftovers.empty_folder(home.scratch)
        self.intake = Intake(self.writer, self.scope)
        self.pool = Pool(home.scratch, wake)
        self.vectors = VectorKeeper(self.writer, settings)
        self._eraser = Eraser(home, self.writer, self.scope)
        self._ocr = OcrQueue(self.scope, settings.ocr)
        self._home = home
        self._crashes = 0
        self._elders = {entry.name for entry in self.writer.snapshot.manifest.segments}
        """Not merged during a backlog, as their deleted documents may be files that have moved."""
        self._links_due = 0.0
        self._families_tried: set[str] = set()
        self._settled: Snapshot | None = None

    @property
    def is_erasing(self) -> bool:
        """Whether the index may still hold something that the settings do not allow."""
        return self._eraser.has_work

    @property
    def is_idle(self) -> bool:
        """Whether everything is done and committed."""
        busy = self.pool.jobs or self.intake.is_scanning or self.intake.left
        return not busy and self._settled is self.writer.snapshot

    def step(self, *, paused: bool, hurry: bool) -> None:
        """Collects finished jobs, starts new ones, and commits. Erasing goes on while `paused`."""
        finished = self.pool.collect()
        for item in finished:
            self._finish(item)
        if hurry:
            self.intake.end_rests()
        if self.is_erasing:
            if not self.pool.jobs and (job := self._eraser.next_job(self.vectors)):
                self._start(job)
        elif not paused:
            if self.intake.is_scanning:
                self.intake.scan_a_little()
            self._start_jobs(hurry)
        # Deletions wait for the reads that come with them, so that a moved file is never missing.
        if finished or not self.intake.left:
            self.writer.commit(spared=self.pool.files_in_use)

    def update(self) -> None:
        """Compares every folder with the index."""
        self.intake.rescan()
        self.review()

    def review(self) -> None:
        """Looks again for work that time alone brings: erasure, links, a new Tesseract."""
        self._settled = None

    def has_work_due(self) -> bool:
        """Whether `review` would find deletions to erase or links to rank."""
        snapshot = self.writer.snapshot
        links_are_due = time.monotonic() >= self._links_due and links_are_stale(snapshot)
        return links_are_due or any(map(merge_policy.is_overdue, snapshot.manifest.entries))

    def reread(self, docs: Array) -> None:
        """Parses the files of the masked documents again, though they look unchanged."""
        self._ocr.reset()
        self.intake.reread(docs, Reading.AFRESH)

    def progress(self) -> Progress:
        """What is being done."""
        intake, jobs = self.intake, self.pool.jobs
        if any(job.is_slow for job in jobs):
            return Progress("ocr", self._ocr.done, self._ocr.done + self._ocr.left + intake.left)
        if intake.left:
            total = intake.done + intake.left
            return Progress("reading", intake.done, total, intake.seconds_left)
        if intake.is_scanning:
            return Progress("scanning", intake.listed)
        if self._is_running(EmbedJob):
            return self.vectors.progress()
        return Progress("tidying" if jobs else "idle")

    def _start(self, job: Job) -> None:
        self.pool.start(job, Context(self._home, self.settings, self.writer.snapshot.manifest))

    def _start_jobs(self, hurry: bool) -> None:
        pool = self.pool
        if self.intake.left > 100:
            pool.warm_up(pool.size)
        while len(pool.jobs) <= pool.size and (job := self.intake.urgent_job()):
            self._start(job)
        while len(pool.jobs) < pool.size and (job := self._backlog_job() or self._chore(hurry)):
            self._start(job)

    def _is_running(self, sort: type[Job]) -> bool:
        return any(isinstance(job, sort) for job in self.pool.jobs)

    def _backlog_job(self) -> Job | None:
        if not self.intake.left:
            return None
        # One merge at a time keeps memory low.
        if not self._is_running(MergeJob):
            sized = merge_policy.sized_segments(self.writer.snapshot)
            if sources := merge_policy.busy([s for s in sized if s.entry.name not in self._elders]):
                return MergeJob(sources)
        return self.intake.name_job() or self.intake.read_job(self.pool.size)

    def _chore(self, hurry: bool) -> Job | None:
        snapshot, jobs = self.writer.snapshot, self.pool.jobs
        reading_scans = sum(len(job.files) for job in jobs if job.is_slow)
        if self.intake.is_scanning or self.intake.left > reading_scans or self._settled is snapshot:
            return None
        self._elders = {entry.name for entry in snapshot.manifest.segments}
        job = self._merge_job() or self._link_job(hurry) or self._family_job() or self._ocr_job()
        if not (job or jobs or (job := self.vectors.next_job())):
            self._settle()
        return job

    def _merge_job(self) -> Job | None:
        if self._is_running(MergeJob):
            return None
        snapshot = self.writer.snapshot
        sources = merge_policy.settling(merge_policy.sized_segments(snapshot))
        sources = sources or merge_policy.lacking_stems(snapshot, self.settings.languages)
        return MergeJob(sources) if sources else None

    def _link_job(self, hurry: bool) -> Job | None:
        is_due = hurry or time.monotonic() >= self._links_due
        if not is_due or self._is_running(LinkJob) or not links_are_stale(self.writer.snapshot):
            return None
        self._links_due = time.monotonic() + LINK_INTERVAL
        return LinkJob()

    def _family_job(self) -> Job | None:
        """Each is tried once, as searches can do without."""
        snapshot, languages, jobs = self.writer.snapshot, self.settings.languages, self.pool.jobs
        merging = {e.name for job in jobs if isinstance(job, MergeJob) for e in job.sources}
        for name in lacking_families(snapshot, languages):
            if name not in merging and name not in self._families_tried:
                self._families_tried.add(name)
                return FamilyJob(name, languages, family_roles(snapshot, name))
        return None

    def _ocr_job(self) -> Job | None:
        file = self._ocr.take(self.writer.snapshot)
        return self.intake.ocr_job(file) if file else None

    def _settle(self) -> None:
        self._settled = self.writer.snapshot
        self._ocr.reset()
        self.writer.sweep()
        leftovers.sweep_ocr(self._home, self._settled)
        leftovers.empty_folder(self._home.scratch, spared=self.pool.pulse_files)
        leftovers.empty_folder(self._home.copies, time.time() - merge_policy.ERASE_AFTER)
        self._settled.release()
        processes.trim_memory()

    def _finish(self, finished: Finished) -> None:
        job, result, seconds = finished
        if isinstance(result, ModelError):
            self.vectors.failure = str(result)
            return
        if isinstance(result, OSError | DeskfindError):
            raise result
        if isinstance(result, Outcome) or isinstance(job, FamilyJob):
            self._crashes = 0
        elif not (isinstance(job, ReadJob) and (isinstance(result, Exception) or result.began)):
            # No file can be blamed, so the job is simply tried again, a few times.
            self._crashes += 1
            if self._crashes >= _MOST_CRASHES:
                cause = f": {result!r}" if isinstance(result, Exception) else ""
                raise DeskfindError(f"Indexing has stopped, as its workers keep failing{cause}.")
            result = Crash(began=False)
        if isinstance(job, NameJob | ReadJob):
            self.intake.finish(job, Crash() if isinstance(result, Exception) else result, seconds)
            self._ocr.done += job.is_slow
        elif isinstance(job, MergeJob) and isinstance(result, Outcome):
            self.writer.swap(job.sources, result.entries[0] if result.entries else None)
        elif isinstance(job, ExtraJob) and isinstance(result, Outcome):
            self.writer.replace_extras(job.replaces, {job.role(e): e for e in result.entries})
