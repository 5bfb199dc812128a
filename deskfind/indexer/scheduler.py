"""Decides what the workers do next, and commits what they finish."""

import time
from collections.abc import Callable, Iterable

from deskfind.arrays import Array
from deskfind.errors import DeskfindError, ModelError
from deskfind.extract import ocr
from deskfind.index import link_graph, merge_policy
from deskfind.index.record import Flag
from deskfind.index.snapshot import Snapshot
from deskfind.index.writer import IndexWriter
from deskfind.indexer import leftovers
from deskfind.indexer.embedding import EmbedJob, VectorKeeper
from deskfind.indexer.handover import Progress
from deskfind.indexer.intake import Intake
from deskfind.indexer.jobs import (
    Context,
    ExtraJob,
    Job,
    MergeJob,
    NameJob,
    Outcome,
    Reading,
    ReadJob,
)
from deskfind.indexer.links import LinkJob
from deskfind.indexer.listing import Found
from deskfind.indexer.places import relevant_mounts
from deskfind.indexer.pool import Crash, Finished, Pool
from deskfind.indexer.reconcile import out_of_scope
from deskfind.indexer.scope import Scope
from deskfind.storage.home import Home
from deskfind.storage.settings import Settings

LINK_INTERVAL = 10.0
"""Seconds between two rankings of the links, unless someone is waiting for an update."""
_MOST_CRASHES = 5


class Scheduler:
    """Works under one set of settings. After any error it is closed and a new one is made.

    The order of work: erasing, small changes, names, reading, merging, links, OCR, meaning.
    """

    def __init__(self, home: Home, settings: Settings, wake: Callable[[], None]) -> None:
        self.settings = settings
        self.scope = Scope(settings, home.own_paths())
        self.writer = IndexWriter(home.segments)
        self.intake = Intake(self.writer, self.scope)
        self.pool = Pool(home.scratch, wake)
        self.vectors = VectorKeeper(self.writer, settings)
        self._home = home
        self._crashes = 0
        self._elders = {entry.name for entry in self.writer.snapshot.manifest.segments}
        """Not merged during a backlog, as their deleted documents may be files that have moved."""
        self._doomed: set[str] = set()
        """Segments that hold something forgotten or excluded."""
        self._links_due = 0.0
        self._scans: list[Found] = []
        self._scans_tried: set[tuple[str, int]] = set()
        self._scans_done = 0
        self._settled: Snapshot | None = None
        leftovers.empty_folder(home.scratch)
        if self.is_erasing:
            self._begin_erasing()

    @property
    def is_erasing(self) -> bool:
        """Whether the index may still hold something that the settings do not allow."""
        return self.writer.snapshot.manifest.scope != self.scope.signature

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
        if self.is_erasing:
            self._erase()
        elif not paused:
            if self.intake.is_scanning:
                self.intake.scan_a_little()
            self._start_jobs(hurry)
        # Deletions wait for the reads that come with them, so that a moved file is never missing.
        if finished or not self.intake.left:
            self.writer.commit()

    def review(self) -> None:
        """Looks again for work that time alone brings: erasure, links, a new Tesseract."""
        self._settled = None

    def has_work_due(self) -> bool:
        """Whether `review` would find deletions to erase or links to rank."""
        links_are_due = time.monotonic() >= self._links_due and self._links_are_stale()
        return links_are_due or any(
            map(merge_policy.is_overdue, self.writer.snapshot.manifest.entries)
        )

    def reread(self, docs: Array, reading: Reading) -> None:
        """Reads the files of the masked documents again, though they look unchanged."""
        self.intake.reread(self._files(docs), reading)

    def progress(self) -> Progress:
        """What is being done."""
        intake, jobs = self.intake, self.pool.jobs
        if any(job.is_slow for job in jobs):
            return Progress(
                "ocr", self._scans_done, self._scans_done + len(self._scans) + intake.left
            )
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

    def _is_running(self, *sorts: type[Job]) -> bool:
        return any(isinstance(job, sorts) for job in self.pool.jobs)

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
        if not self._is_running(MergeJob):
            sources = merge_policy.settling(merge_policy.sized_segments(snapshot))
            if sources := sources or merge_policy.lacking_stems(snapshot, self.settings.languages):
                return MergeJob(sources)
        is_due = hurry or time.monotonic() >= self._links_due
        if is_due and not self._is_running(LinkJob) and self._links_are_stale():
            self._links_due = time.monotonic() + LINK_INTERVAL
            return LinkJob()
        if job := self._ocr_job():
            return job
        if not jobs:
            if job := self.vectors.next_job():
                return job
            snapshot = self.writer.snapshot
            self.writer.sweep()
            leftovers.sweep_ocr(self._home, snapshot)
            leftovers.empty_folder(self._home.copies, time.time() - merge_policy.ERASE_AFTER)
            self._settled, self._scans_done = snapshot, 0
        return None

    def _links_are_stale(self) -> bool:
        snapshot = self.writer.snapshot
        basis = snapshot.derived("link basis", lambda: link_graph.link_basis(snapshot))
        return basis != link_graph.stored_basis(snapshot)

    def _ocr_job(self) -> Job | None:
        if not self._scans and self.settings.ocr != "none":
            wanted = Flag.SCANS | Flag.PICTURES if self.settings.ocr == "all" else Flag.SCANS
            waiting = self.writer.snapshot.column("flags") & wanted != 0
            if waiting.any() and ocr.available():
                files = (f for f in self._files(waiting) if (f[0], f[2]) not in self._scans_tried)
                self._scans = sorted(files, key=lambda file: file[4])
        if not self._scans:
            return None
        file = self._scans.pop()
        self._scans_tried.add((file[0], file[2]))
        return self.intake.ocr_job([file])

    def _files(self, docs: Array) -> list[Found]:
        """The reachable files that the masked documents are or lie in."""
        snapshot = self.writer.snapshot
        files = (
            snapshot.with_keys(snapshot.column("path_key")[docs & snapshot.live]) & snapshot.live
        )
        files &= snapshot.column("flags") & Flag.MEMBER == 0
        chosen = (files & ~snapshot.offline).nonzero()[0]
        stamps, sizes, dates = (
            snapshot.column(n).take(chosen).tolist() for n in ("stamp", "size", "date")
        )
        rows = zip(snapshot.paths(chosen), stamps, sizes, dates, strict=True)
        return [
            (path, root.below, stamp, size, date)
            for path, stamp, size, date in rows
            if (root := self.scope.root_of(path))
        ]

    def _begin_erasing(self) -> None:
        snapshot = self.writer.snapshot
        unwanted = out_of_scope(snapshot, self.scope)
        self._doomed = {s.name for s, _, _ in snapshot.by_segment(unwanted.nonzero()[0])}
        self.writer.delete(unwanted)
        self.writer.commit()

    def _erase(self) -> None:
        manifest = self.writer.snapshot.manifest
        doomed = [entry for entry in manifest.segments if entry.name in self._doomed]
        if self.pool.jobs:
            return
        if job := MergeJob(doomed[:1]) if doomed else self.vectors.erasing_job():
            self._start(job)
            return
        leftovers.erase_traces(self._home, self.writer.snapshot)
        self.writer.change(
            mounts=relevant_mounts(self.scope.folders, manifest.mounts),
            offline=tuple(self._in_scope(manifest.offline)),
            unreadable={p: manifest.unreadable[p] for p in self._in_scope(manifest.unreadable)},
            scope=self.scope.signature,
        )
        self.writer.commit()

    def _in_scope(self, folders: Iterable[str]) -> list[str]:
        return [folder for folder in folders if not self.scope.rule(folder, True)]

    def _finish(self, finished: Finished) -> None:
        job, result = finished
        if isinstance(result, ModelError):
            self.vectors.failure = str(result)
            return
        if isinstance(result, OSError | DeskfindError):
            raise result
        if isinstance(result, Exception):
            result = Crash(-1, "") if isinstance(job, ReadJob) else result
        if isinstance(job, ReadJob) or isinstance(result, Outcome):
            self._crashes = 0
        else:
            self._crashes += 1
            if self._crashes >= _MOST_CRASHES:
                raise DeskfindError(f"A worker process keeps failing: {result!r}")
        if isinstance(job, NameJob | ReadJob):
            self.intake.finish(
                job, result if isinstance(result, Outcome | Crash) else Crash(-1, "")
            )
            self._scans_done += job.is_slow
        elif isinstance(job, MergeJob) and isinstance(result, Outcome):
            self.writer.swap(job.sources, result.entries[0] if result.entries else None)
        elif isinstance(job, ExtraJob) and isinstance(result, Outcome):
            self.writer.replace_extras(job.replaces, {job.role(e): e for e in result.entries})
