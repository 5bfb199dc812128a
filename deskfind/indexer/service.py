"""The writer's loop: holds the lock, answers requests, and recovers from faults."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from os import getpid
from pathlib import Path
from typing import TYPE_CHECKING

from deskfind.errors import DamagedIndexError, DeskfindError
from deskfind.extract.document import State
from deskfind.indexer import handover
from deskfind.indexer.handover import Progress, Wish
from deskfind.indexer.jobs import Reading
from deskfind.indexer.scheduler import Scheduler
from deskfind.storage import durable
from deskfind.storage.home import Home
from deskfind.storage.settings import SettingsFile

if TYPE_CHECKING:
    from deskfind.indexer.following import Follower

RETRY_SECONDS = 5.0
_BUSY_WAIT = 0.05
_IDLE_WAIT = 5.0
_MOST_REPAIRS = 3


class Service:
    """Runs while its process holds the writer's lock."""

    def __init__(self, home: Home, report: Callable[[Progress], None], *, watch: bool) -> None:
        self._home, self._report, self._watch = home, report, watch
        self._settings = SettingsFile(home.settings)
        self._alarm = threading.Event()
        self._is_stopping = False
        self._is_paused = False
        self._accepted: dict[Path, Wish] = {}
        self._published = Progress()
        self._repairs = 0

    def stop(self) -> None:
        """Has `run` return soon. Any thread may call it."""
        self._is_stopping = True
        self._alarm.set()

    def run(self) -> None:
        """Works until all requests are met, or with `watch` until stopped."""
        try:
            while not self._is_stopping:
                try:
                    with handover.disk_errors():
                        self._work()
                except DamagedIndexError:
                    self._repairs += 1
                    if self._repairs > _MOST_REPAIRS:
                        raise
                except (OSError, DeskfindError) as error:
                    self._fail(error)
        finally:
            with suppress(OSError):
                handover.publish(self._home, Progress())

    def _work(self) -> None:
        """Works until the settings change. Anything left half done is found again by a scan."""
        self._home.create()
        self._accepted.clear()
        scheduler = Scheduler(self._home, self._settings.read(), self._alarm.set)
        follower = None
        try:
            if self._repairs and scheduler.writer.drop_damaged(thorough=True):
                scheduler.intake.rescan()
            if self._watch:
                from deskfind.indexer.following import Follower

                follower = Follower(scheduler, self._home, self._alarm.set)
            while not self._is_stopping and self._turn(scheduler, follower):
                pass
        finally:
            scheduler.pool.close()
            if follower:
                follower.close()

    def _turn(self, scheduler: Scheduler, follower: "Follower | None") -> bool:
        self._alarm.clear()
        # Requests are listed first, so that the settings read next are at least as new.
        requests = handover.waiting_requests(self._home)
        if self._settings.read() != scheduler.settings:
            return False
        for request, wish in requests.items():
            if request not in self._accepted and not self._accept(request, wish, scheduler):
                return False
        wait = follower.turn() if follower else _IDLE_WAIT
        awaited = any(wish is not Wish.ERASE for wish in self._accepted.values())
        paused = not awaited and (self._is_paused or not self._watch)
        scheduler.step(paused=paused, hurry=awaited)

        for request, wish in list(self._accepted.items()):
            if scheduler.is_idle or (wish is Wish.ERASE and not scheduler.is_erasing):
                durable.remove(request)
                del self._accepted[request]
        if scheduler.is_idle:
            self._repairs = 0
        notice = scheduler.vectors.failure or (follower.notice if follower else "")
        self._publish(scheduler.progress()._replace(paused=paused and self._watch, notice=notice))
        if not (self._watch or self._accepted):
            self._is_stopping = True
        elif scheduler.pool.has_workers:
            is_scanning = scheduler.intake.is_scanning and not (paused or scheduler.is_erasing)
            self._alarm.wait(0 if is_scanning else min(wait, _BUSY_WAIT))
        elif scheduler.is_idle or paused:
            self._alarm.wait(min(wait, _IDLE_WAIT))
        return True

    def _accept(self, request: Path, wish: Wish, scheduler: Scheduler) -> bool:
        """Starts on a request. False if the scheduler must first be made afresh."""
        if wish in (Wish.PAUSE, Wish.RESUME):
            self._is_paused = wish is Wish.PAUSE
            durable.remove(request)
            return True
        self._accepted[request] = wish
        if wish is Wish.ERASE:
            return True
        writer = scheduler.writer
        if writer.drop_damaged(thorough=wish is Wish.REPAIR):
            writer.commit()
            return False
        scheduler.intake.rescan()
        scheduler.review()
        if wish is Wish.RETRY:
            scheduler.reread(writer.snapshot.column("state") > State.WAITING, Reading.AFRESH)
        elif wish is Wish.REBUILD:
            scheduler.reread(writer.snapshot.live, Reading.AFRESH)
        return True

    def _fail(self, error: OSError | DeskfindError) -> None:
        if not self._watch:
            raise error
        self._publish(Progress(paused=True, notice=str(error)))
        with suppress(OSError):
            for request in handover.waiting_requests(self._home):
                request.rename(request.with_suffix(handover.FAILED))
        deadline = time.monotonic() + RETRY_SECONDS
        while not self._is_stopping and time.monotonic() < deadline:
            self._alarm.wait(deadline - time.monotonic())
            self._alarm.clear()

    def _publish(self, progress: Progress) -> None:
        seconds = progress.seconds_left
        progress = progress._replace(writer=getpid(), seconds_left=seconds and round(seconds))
        if progress != self._published:
            self._published = progress
            self._report(progress)
            with suppress(OSError):
                handover.publish(self._home, progress)
