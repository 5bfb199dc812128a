"""Turns file system events into paths that are due for a look."""

import errno
import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from watchdog import events
from watchdog.observers import Observer

from deskfind.indexer.places import Places
from deskfind.indexer.scope import Scope, contains

QUIET = 0.25
"""Seconds without an event after which a file is read."""
FIRST_WAIT = 2.0
LONGEST_WAIT = 60.0
"""A file that never rests is read after FIRST_WAIT, then at doubling waits up to this."""
MOST_PATHS = 5000
"""Past this many dirty paths, whole indexed folders are marked instead, to bound the list."""
_BYTES_PER_SECOND = 8 << 20
"""A large file is not read again sooner than this rate allows, so it cannot hog a core."""

# Open and close events are left out, or our own reads would wake us.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirAttribEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


@dataclass(slots=True)
class _Dirt:
    quiet_at: float
    deadline: float
    wait: float
    not_before: float

    @property
    def due_at(self) -> float:
        return max(min(self.quiet_at, self.deadline), self.not_before)


class _Forward(events.FileSystemEventHandler):
    def __init__(self, receive: Callable[[events.FileSystemEvent], None]) -> None:
        self._receive = receive

    def dispatch(self, event: events.FileSystemEvent) -> None:
        self._receive(event)


class _LimitAlarm(logging.Handler):
    """Watchdog only logs it when a new folder cannot be watched."""

    def __init__(self, ring: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._ring = ring

    def emit(self, record: logging.LogRecord) -> None:
        details = [*(record.args or ()), *(record.exc_info or ())]
        if any(isinstance(d, OSError) and d.errno in (errno.ENOSPC, errno.EMFILE) for d in details):
            self._ring()


class Watcher:
    """Watches the indexed folders, and the folder where other processes leave requests."""

    def __init__(
        self, scope: Scope, places: Places, requests: str, wake: Callable[[], None]
    ) -> None:
        self.at_limit = False
        """Whether some folder is not watched because the system allows no more watches."""
        self._scope, self._wake = scope, wake
        self._lock = threading.Lock()
        self._dirty: dict[str, _Dirt] = {}
        self._rests: dict[str, float] = {}
        self._alarm = _LimitAlarm(self._reach_limit)
        logging.getLogger("watchdog").addHandler(self._alarm)
        self._observer = Observer()
        self._observer.start()
        self._watch(requests, lambda event: wake())
        online = [folder for folder in scope.folders if folder not in places.offline]
        for folder in online:
            if not any(outer != folder and contains(outer, folder) for outer in online):
                self._watch(folder, self._note)

    def next_due(self) -> float | None:
        """When `take_due` will next have something, on the monotonic clock."""
        with self._lock:
            return min((dirt.due_at for dirt in self._dirty.values()), default=None)

    def take_due(self) -> list[str]:
        """The paths that have come to rest, or have waited long enough."""
        now = time.monotonic()
        with self._lock:
            due = [path for path, dirt in self._dirty.items() if dirt.due_at <= now]
            self._rests = {path: until for path, until in self._rests.items() if until > now}
            for path in due:
                dirt = self._dirty.pop(path)
                with suppress(OSError):
                    self._rests[path] = now + os.lstat(path).st_size / _BYTES_PER_SECOND
                if dirt.quiet_at > now:
                    wait = min(2 * dirt.wait, LONGEST_WAIT)
                    self._dirty[path] = _Dirt(
                        dirt.quiet_at, now + wait, wait, self._rests.get(path, 0)
                    )
            return due

    def close(self) -> None:
        """Stops watching."""
        self._observer.stop()
        self._observer.join()
        logging.getLogger("watchdog").removeHandler(self._alarm)

    def _watch(self, folder: str, receive: Callable[[events.FileSystemEvent], None]) -> None:
        try:
            self._observer.schedule(_Forward(receive), folder, recursive=True, event_filter=_EVENTS)
        except OSError as error:
            self.at_limit |= error.errno not in (errno.ENOENT, errno.EACCES)

    def _reach_limit(self) -> None:
        self.at_limit = True
        self._wake()

    def _note(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        paths = [path for path in paths if path in self._dirty or self._matters(path)]
        now = time.monotonic()
        with self._lock:
            if paths and len(self._dirty) >= MOST_PATHS:
                paths = self._scope.folders
            needs_wake = any(path not in self._dirty for path in paths) and len(self._dirty) < 100
            for path in paths:
                fresh = _Dirt(now, now + FIRST_WAIT, FIRST_WAIT, self._rests.get(path, 0))
                self._dirty.setdefault(path, fresh).quiet_at = now + QUIET
        if needs_wake:
            self._wake()

    def _matters(self, path: str) -> bool:
        if any(contains(path, folder) for folder in self._scope.folders):
            return True
        return not (self._scope.rule(path, False) and self._scope.rule(path, True))
