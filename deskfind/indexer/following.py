"""Keeps the scheduler told of changes: by events where there are any, else by polling."""

import sys
import time
from collections.abc import Callable

from deskfind.indexer.jobs import Reading
from deskfind.indexer.places import Places, survey
from deskfind.indexer.scheduler import Scheduler
from deskfind.indexer.watching import Watcher
from deskfind.storage.home import Home

SURVEY_SECONDS = 5.0
"""How often drives are looked for."""
POLL_SECONDS = 10.0
"""The shortest time between two polls. Polling never takes over a twentieth of the time."""
_REVIEW_SECONDS = 60.0


class Follower:
    """Watches are set before the first scan, so that no change falls between the two."""

    def __init__(self, scheduler: Scheduler, home: Home, wake: Callable[[], None]) -> None:
        self._scheduler, self._home, self._wake = scheduler, home, wake
        self._places = self._survey()
        self._watcher = self._watch()
        self._poll_began: float | None = None
        self._next_poll = time.monotonic() + POLL_SECONDS
        self._next_survey = self._next_review = time.monotonic() + SURVEY_SECONDS

    @property
    def notice(self) -> str:
        """Says so when changes are found by polling."""
        if self._watcher.at_limit:
            advice = " Raise fs.inotify.max_user_watches to mend it." * (sys.platform == "linux")
            return f"The system's watch limit is reached, so changes are found by polling.{advice}"
        if self._places.silent:
            return "Network shares send no events, so changes on them are found by polling."
        return ""

    def turn(self) -> float:
        """Passes on what is due, and returns the seconds until more will be."""
        scheduler, now = self._scheduler, time.monotonic()
        if now >= self._next_survey:
            self._next_survey = now + SURVEY_SECONDS
            self._look_around()
        self._poll(now)
        if paths := self._watcher.take_due():
            scheduler.intake.rescan(paths)
            if sys.platform == "win32":
                # Windows has no change time, so only the event shows an edit that kept the rest.
                scheduler.reread(scheduler.writer.snapshot.of_files(paths), Reading.USUAL)
        if scheduler.is_idle and (now >= self._next_review or scheduler.has_work_due()):
            self._next_review = now + _REVIEW_SECONDS
            scheduler.review()
        if (due := self._watcher.next_due()) is None:
            # With no watch on the requests, nothing else would wake the loop for them.
            return 0.5 if self._watcher.at_limit else self._next_survey - now
        if due < now + 1:
            scheduler.pool.warm_up(1)
        return max(due - now, 0)

    def close(self) -> None:
        """Stops watching."""
        self._watcher.close()

    def _survey(self) -> Places:
        scheduler = self._scheduler
        return survey(scheduler.scope.folders, scheduler.writer.snapshot.manifest.mounts)

    def _watch(self) -> Watcher:
        watcher = Watcher(self._scheduler.scope, self._places, str(self._home.requests), self._wake)
        self._scheduler.intake.rescan()
        return watcher

    def _look_around(self) -> None:
        before, self._places = self._places, self._survey()
        if self._places != before:
            self._watcher.close()
            self._watcher = self._watch()

    def _poll(self, now: float) -> None:
        intake = self._scheduler.intake
        if self._poll_began is not None and not intake.is_scanning:
            self._next_poll = now + max(POLL_SECONDS, 20 * (now - self._poll_began))
            self._poll_began = None
        if self._poll_began is None and now >= self._next_poll and not intake.left:
            folders = (
                self._scheduler.scope.folders if self._watcher.at_limit else self._places.silent
            )
            # A folder that failed with an I/O error comes back without any sign.
            failed = set(self._scheduler.writer.snapshot.manifest.offline) - set(
                self._places.offline
            )
            if folders or failed:
                self._poll_began = now
                intake.rescan([*folders, *failed])
