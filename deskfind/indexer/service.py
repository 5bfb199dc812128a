"""The writer's loop: holds the lock, answers requests, and recovers from faults."""

import os
import shutil
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from deskfind.errors import DamagedIndexError, DeskfindError
from deskfind.extract.document import State
from deskfind.indexer import handover
from deskfind.indexer.handover import Progress, Wish
from deskfind.indexer.scheduler import Scheduler
from deskfind.storage import durable
from deskfind.storage.home import Home
from deskfind.storage.settings import SettingsFile

if TYPE_CHECKING:
    from deskfind.indexer.following import Follower

_FIRST_RETRY = 5.0
_LAST_RETRY = 600.0
"""Seconds before a watching writer tries again after an error. They double while it lasts."""
_BUSY_WAIT = 0.05
_IDLE_WAIT = 5.0
_MOST_REPAIRS = 3


class Service:
    """Runs while its process holds the writer's lock."""

    def __init__(
        self, home: Home, report: Callable[[Progress], None], own_request: Path | None = None
    ) -> None:
        """With a request of its own it works until that is met. Without, it watches."""
        self._home, self._report, self._own_request = home, report, own_request
        self._settings = SettingsFile(home.settings)
        self._lock = handover.lock_identity(home)
        self._alarm = threading.Event()
        self._is_stopping = False
        self._is_paused = False
        self._accepted: dict[Path, Wish] = {}
        self._published = Progress()
        self._repairs = 0
        self._retry_after = _FIRST_RETRY

    def stop(self) -> None:
        """Has `run` return soon. Any thread may call it."""
        self._is_stopping = True
        self._alarm.set()

    def run(self) -> None:
        """Returns when done or stopped, or when the index was deleted along with the lock."""
        try:
            handover.drop_abandoned(self._home)
            while self._goes_on():
                self._attempt()
        finally:
            with suppress(OSError):
                handover.publish(self._home, Progress())

    def _goes_on(self) -> bool:
        is_done = self._own_request is not None and not self._own_request.exists()
        is_writer = handover.lock_identity(self._home) == self._lock
        return is_writer and not (is_done or self._is_stopping)

    def _attempt(self) -> None:
        # A request that comes later gets an attempt of its own before it is told of an error.
        answerable = self._requests()
        try:
            with handover.disk_errors():
                self._work()
        except DamagedIndexError as error:
            self._repairs += 1
            if self._repairs > _MOST_REPAIRS:
                self._fail(error, answerable)
        except (OSError, DeskfindError) as error:
            self._fail(error, answerable)
        except Exception:
            if self._own_request:
                raise
            # Nobody sees a background process end, so it says what happened and tries again.
            with suppress(OSError), open(self._home.log, "a", errors="replace") as log:
                traceback.print_exc(file=log)
            reason = f"Indexing met an unexpected error, which is described in {self._home.log}."
            self._fail(DeskfindError(reason), answerable)

    def _work(self) -> None:
        """Works until the settings change. Anything left half done is found again by a scan."""
        self._home.create()
        self._accepted.clear()
        with ExitStack() as stack:
            settings, verify = self._settings.read(), self._repairs > 0
            scheduler = Scheduler(self._home, settings, self._alarm.set, verify=verify)
            stack.enter_context(closing(scheduler.pool))
            follower = None
            if self._own_request is None:
                from deskfind.indexer.following import Follower

                follower = Follower(scheduler, self._home, self._alarm.set)
                stack.enter_context(closing(follower))
            while self._goes_on() and self._take_requests(scheduler):
                self._turn(scheduler, follower)

    def _requests(self) -> dict[Path, Wish]:
        """Those that someone waits on. A pause is noted, or else left for a watching writer."""
        awaited: dict[Path, Wish] = {}
        for request, wish in handover.waiting_requests(self._home).items():
            if wish not in (Wish.PAUSE, Wish.RESUME):
                awaited[request] = wish
            elif self._own_request is None:
                self._is_paused = wish is Wish.PAUSE
                durable.remove(request)
        return awaited

    def _take_requests(self, scheduler: Scheduler) -> bool:
        """False if the scheduler must first be made afresh."""
        self._alarm.clear()
        # Requests are listed first, so that the settings read next are at least as new.
        requests = self._requests()
        if self._settings.read() != scheduler.settings:
            return False
        new = [wish for request, wish in requests.items() if request not in self._accepted]
        self._accepted = requests
        return all(_begin(wish, scheduler) for wish in new)

    def _turn(self, scheduler: Scheduler, follower: "Follower | None") -> None:
        awaited = any(wish is not Wish.ERASE for wish in self._accepted.values())
        paused = not awaited and (self._is_paused or follower is None)
        wait = follower.turn(paused=paused, awaited=awaited) if follower else _BUSY_WAIT
        scheduler.step(paused=paused, hurry=awaited)

        notice = scheduler.vectors.failure or (follower.notice if follower else "")
        progress = scheduler.progress()
        self._publish(progress._replace(paused=paused and self._is_paused, notice=notice))
        if scheduler.is_idle:
            self._repairs, self._retry_after = 0, _FIRST_RETRY
        for request, wish in self._accepted.items():
            if not scheduler.is_erasing if wish is Wish.ERASE else scheduler.is_idle:
                durable.remove(request)
                wait = 0

        if scheduler.intake.is_scanning and not (paused or scheduler.is_erasing):
            return
        if scheduler.pool.has_workers:
            self._alarm.wait(min(wait, _BUSY_WAIT))
        elif scheduler.is_idle or paused:
            self._alarm.wait(min(wait, _IDLE_WAIT))

    def _fail(self, error: OSError | DeskfindError, requests: Iterable[Path]) -> None:
        if self._own_request:
            raise error
        self._publish(Progress(paused=True, notice=str(error)))
        for request in requests:
            handover.refuse(request, error)
        deadline = time.monotonic() + self._retry_after
        self._retry_after = min(2 * self._retry_after, _LAST_RETRY)
        with suppress(OSError):
            self._wait_for_better(deadline)

    def _wait_for_better(self, deadline: float) -> None:
        """Until the deadline, a request, an edit of the settings, or much more free space."""
        home = self._home
        edited, free = home.settings_time(), shutil.disk_usage(home.data).free
        while self._goes_on() and time.monotonic() < deadline and not self._requests():
            has_space = shutil.disk_usage(home.data).free > 2 * free + (1 << 20)
            if has_space or home.settings_time() != edited:
                return
            self._alarm.wait(0.25)
            self._alarm.clear()

    def _publish(self, progress: Progress) -> None:
        seconds = progress.seconds_left
        progress = progress._replace(writer=os.getpid(), seconds_left=seconds and round(seconds))
        if progress != self._published:
            self._published = progress
            self._report(progress)
            with suppress(OSError):
                handover.publish(self._home, progress)


def _begin(wish: Wish, scheduler: Scheduler) -> bool:
    """Starts on a request. False if damage was found, after which the scheduler is of no use."""
    if wish is Wish.ERASE:
        return True
    writer = scheduler.writer
    if writer.drop_damaged(thorough=wish is Wish.REPAIR):
        writer.commit()
        return False
    scheduler.update()
    if wish is Wish.RETRY:
        scheduler.reread(writer.snapshot.column("state") > State.WAITING)
    elif wish is Wish.REBUILD:
        scheduler.reread(writer.snapshot.live)
    return True
