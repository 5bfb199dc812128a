"""Keeps the scheduler told of changes: by events where there are any, else by polling."""

import math
import os
import sys
import time
from collections.abc import Callable

from deskfind.indexer.jobs import Reading
from deskfind.indexer.places import Places, survey
from deskfind.indexer.scheduler import Scheduler
from deskfind.indexer.watching import DirtyPaths, system_watches
from deskfind.storage.home import Home

SURVEY_SECONDS = 5.0
"""How often drives are looked for."""
POLL_SECONDS = 10.0
"""The shortest time between two polls. Polling never takes over a twentieth of the time."""
_REVIEW_SECONDS = 60.0
_LINUX_ADVICE = " To mend it, raise fs.inotify.max_user_watches and restart deskfind."
_FIRST_HOLD = 1.0
_LONGEST_HOLD = 60.0


class Follower:
    """A folder is watched before it is listed, so that no change falls between the two."""

    def __init__(self, scheduler: Scheduler, home: Home, wake: Callable[[], None]) -> None:
        self._scheduler, self._wake = scheduler, wake
        self._requests = str(home.requests)
        self._dirty = DirtyPaths(scheduler.scope, wake)
        self._places = self._survey()
        self._watches = system_watches(self._note, self._lose)
        scheduler.intake.on_folder = self._watches.enter
        self._watch()
        self._poll_began: float | None = None
        self._next_poll = time.monotonic() + POLL_SECONDS
        self._next_survey = self._next_review = time.monotonic() + SURVEY_SECONDS
        self._hold, self._held_until = 0.0, 0.0

    @property
    def notice(self) -> str:
        """Says so when changes are found by polling."""
        if self._watches.at_limit:
            advice = _LINUX_ADVICE if sys.platform == "linux" else ""
            return f"The system's watch limit is reached, so changes are found by polling.{advice}"
        if self._places.silent:
            return "Network shares send no events, so changes on them are found by polling."
        return ""

    def turn(self, *, paused: bool, awaited: bool) -> float:
        """Passes on what is due, and returns the seconds until more will be."""
        now = time.monotonic()
        # At the limit the requests may have no watch, and then nothing wakes the loop for them.
        longest = 0.5 if self._watches.at_limit else SURVEY_SECONDS
        if paused or self._holds_back(now, awaited):
            return longest
        if now >= self._next_survey:
            self._next_survey = now + SURVEY_SECONDS
            self._look_around()
        self._poll(now)
        self._pass_on_changes()
        scheduler = self._scheduler
        if scheduler.is_idle and (now >= self._next_review or scheduler.has_work_due()):
            self._next_review = now + _REVIEW_SECONDS
            scheduler.review()
        if self._dirty.next_due < math.inf:
            scheduler.pool.warm_up(1)
        return max(min(self._dirty.next_due - now, self._next_survey - now, longest), 0)

    def close(self) -> None:
        """Stops watching."""
        self._watches.close()

    def _holds_back(self, now: float, awaited: bool) -> bool:
        """While someone waits for an update, changes are let through at ever longer intervals.

        Otherwise the wait would never end in folders that never go quiet.
        """
        if not awaited or self._scheduler.progress().phase == "ocr":
            self._hold = self._held_until = 0
            return False
        if now < self._held_until:
            return True
        self._hold = min(2 * self._hold or _FIRST_HOLD, _LONGEST_HOLD)
        self._held_until = now + self._hold
        return False

    def _pass_on_changes(self) -> None:
        intake = self._scheduler.intake
        intake.resume_rested()
        if paths := self._dirty.take_due():
            self._watches.tidy()
            intake.rescan(paths)
            if sys.platform == "win32":
                # Windows has no change time, so only the event shows an edit that kept the rest.
                intake.reread(self._scheduler.writer.snapshot.of_files(paths), Reading.USUAL)

    def _note(self, path: str) -> None:
        if os.path.dirname(path) == self._requests:
            self._wake()
        else:
            self._dirty.note(path)

    def _lose(self) -> None:
        self._dirty.note_all()
        self._wake()

    def _survey(self) -> Places:
        return survey(self._scheduler.scope, self._scheduler.writer.snapshot.manifest.mounts)

    def _watch(self) -> None:
        trees = [f for f in self._scheduler.scope.outermost if f not in self._places.offline]
        self._watches.cover([self._requests, *trees])
        self._watches.enter(self._requests)
        self._scheduler.intake.rescan()

    def _look_around(self) -> None:
        before, self._places = self._places, self._survey()
        if self._places != before:
            self._watch()

    def _poll(self, now: float) -> None:
        scheduler, intake = self._scheduler, self._scheduler.intake
        if self._poll_began is not None and not intake.is_scanning:
            self._next_poll = now + max(POLL_SECONDS, 20 * (now - self._poll_began))
            self._poll_began = None
        if self._poll_began is None and now >= self._next_poll and not intake.backlog:
            folders = scheduler.scope.folders if self._watches.at_limit else self._places.silent
            # A folder that failed with an I/O error comes back without any sign.
            failed = set(scheduler.writer.snapshot.manifest.offline) - set(self._places.offline)
            if folders or failed:
                self._poll_began = now
                intake.rescan([*folders, *failed])
