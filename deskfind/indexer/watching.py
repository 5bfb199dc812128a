"""Turns file system events into paths that are due for a look."""

import errno
import math
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from watchdog import events
from watchdog.observers import Observer

from deskfind.indexer.scope import Scope

QUIET = 0.25
"""Seconds without an event after which a file is read."""
FIRST_WAIT = 2.0
LONGEST_WAIT = 60.0
"""A file that never rests is read after FIRST_WAIT, then at doubling waits up to this."""
MOST_PATHS = 5000
"""Past this many dirty paths, whole indexed folders are marked instead, to bound the list."""
_TOGETHER = 0.05
"""Paths due this close are taken together, so that both ends of a move are in one scan."""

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


class Watches(Protocol):
    """A source of events. Some systems watch whole trees, and others single folders."""

    at_limit: bool
    """Whether some folder is not watched because the system allows no more."""

    def cover(self, trees: list[str]) -> None:
        """Is told the trees to watch, at the start and whenever a drive comes or goes."""

    def enter(self, folder: str) -> None:
        """Is told each folder just before a scan lists it."""

    def tidy(self) -> None:
        """Lets go of what is no longer in the trees."""

    def close(self) -> None:
        """Stops watching."""


class TreeWatches(events.FileSystemEventHandler):
    """The events of macOS and Windows, where one watch covers a tree at no further cost."""

    def __init__(self, note: Callable[[str], None], lose: Callable[[], None]) -> None:
        self.at_limit = False
        self._note, self._lose = note, lose
        self._observer = Observer()
        self._observer.start()

    def cover(self, trees: list[str]) -> None:
        self._observer.unschedule_all()
        for tree in trees:
            try:
                self._observer.schedule(self, tree, recursive=True, event_filter=_EVENTS)
            except OSError as error:
                self.at_limit |= error.errno not in (errno.ENOENT, errno.EACCES)

    def enter(self, folder: str) -> None:
        pass

    def tidy(self) -> None:
        pass

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._lose()
        for path in filter(None, (event.src_path, event.dest_path)):
            self._note(os.fsdecode(path))


def system_watches(note: Callable[[str], None], lose: Callable[[], None]) -> Watches:
    """The kind that suits this system."""
    if sys.platform == "linux":
        from deskfind.indexer.inotify import FolderWatches

        return FolderWatches(note, lose)
    return TreeWatches(note, lose)


@dataclass(slots=True)
class _Dirt:
    quiet_at: float
    deadline: float
    wait: float

    @property
    def due_at(self) -> float:
        return min(self.quiet_at, self.deadline)


class DirtyPaths:
    """Gathers changed paths from any thread, and holds each until it has come to rest."""

    def __init__(self, scope: Scope, wake: Callable[[], None]) -> None:
        self.next_due = math.inf
        """`take_due` has nothing before this time on the monotonic clock."""
        self._scope, self._wake = scope, wake
        self._lock = threading.Lock()
        self._dirty: dict[str, _Dirt] = {}

    def note(self, path: str) -> None:
        """Marks a path as changed, unless it is excluded as a file and as a folder."""
        rule = self._scope.rule
        if path in self._dirty:
            self._mark([path])
        elif not (rule(path, False) and rule(path, True)):
            self._mark([path] if len(self._dirty) < MOST_PATHS else self._scope.folders)

    def note_all(self) -> None:
        """Marks every indexed folder."""
        self._mark(self._scope.folders)

    def take_due(self) -> list[str]:
        """The paths that have come to rest, or have waited long enough."""
        now = time.monotonic()
        if now < self.next_due:
            return []
        with self._lock:
            due = [path for path, dirt in self._dirty.items() if dirt.due_at <= now + _TOGETHER]
            for path in due:
                dirt = self._dirty.pop(path)
                if dirt.quiet_at > now + _TOGETHER:
                    wait = min(2 * dirt.wait, LONGEST_WAIT)
                    self._dirty[path] = _Dirt(dirt.quiet_at, now + wait, wait)
            self.next_due = min((dirt.due_at for dirt in self._dirty.values()), default=math.inf)
        return due

    def _mark(self, paths: list[str]) -> None:
        now = time.monotonic()
        with self._lock:
            for path in paths:
                dirt = self._dirty.setdefault(path, _Dirt(now, now + FIRST_WAIT, FIRST_WAIT))
                dirt.quiet_at = now + QUIET
            if now + QUIET < self.next_due:
                self.next_due = now + QUIET
                self._wake()
