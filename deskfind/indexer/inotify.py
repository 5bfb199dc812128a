"""Linux's events, from one watch for each folder that a scan enters.

Watchdog's own recursive watch would walk every tree a second time, and spend the system's
limited watches on excluded folders, which in a programmer's home are most of them.
"""

import errno
import itertools
import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress

from watchdog.observers.inotify_c import (
    CallbackId,
    InotifyConstants,
    InotifyEvent,
    InotifyFD,
    Mask,
    WatchCallback,
    WatchDescriptor,
)

# Reads are left out, or our own would wake us. Writes to a mapped file show only as it closes.
_KINDS = "CREATE MODIFY ATTRIB CLOSE_WRITE MOVE DELETE DELETE_SELF MOVE_SELF ONLYDIR"
_MASK = Mask(sum(getattr(InotifyConstants, f"IN_{kind}") for kind in _KINDS.split()))
_LIMITS = (errno.ENOSPC, errno.EMFILE, errno.ENFILE, errno.ENOMEM)

logging.getLogger("watchdog").addHandler(logging.NullHandler())


class FolderWatches(WatchCallback):
    """A moved folder reports under its old path until the scan of its new place enters it."""

    def __init__(self, note: Callable[[str], None], lose: Callable[[], None]) -> None:
        """`note` is given each changed path, and `lose` is called when events were dropped."""
        self.at_limit = False
        self._note, self._lose = note, lose
        self._lock = threading.Lock()
        self._ids = map(CallbackId, itertools.count())
        self._watches: dict[WatchDescriptor, tuple[CallbackId, tuple[str, ...]]] = {}
        self._moved: set[str] = set()
        self._inotify: InotifyFD | None = None

    def enter(self, folder: str) -> None:
        """Watches a folder, which must be listed afterwards."""
        with self._lock:
            try:
                if not self.at_limit:
                    self._add(folder)
            except OSError as error:
                if error.errno in _LIMITS:
                    self.at_limit = True
                    # The limit is shared with the user's other programs, which need some too.
                    self._drop(list(self._watches)[max(len(self._watches) * 3 // 4, 1) :])

    def cover(self, trees: list[str]) -> None:
        """Needs no work, as each folder of the trees is entered by itself."""

    def tidy(self) -> None:
        """Gives back the watches on folders that were moved away."""
        with self._lock:
            if not self._moved:
                return
            moved, self._moved = tuple(path + os.sep for path in self._moved), set()
            strays = [
                watch
                for watch, (_, paths) in self._watches.items()
                if (paths[0] + os.sep).startswith(moved) and not any(map(os.path.isdir, paths))
            ]
            self._drop(strays)

    def close(self) -> None:
        """Stops watching."""
        if self._inotify:
            self._inotify.stop()
            self._inotify.join()

    def on_event(self, event: InotifyEvent) -> None:
        with self._lock:
            _, folders = self._watches.get(event.wd, (0, ()))
            name = os.fsdecode(event.name)
            paths = [os.path.join(folder, name) if name else folder for folder in folders]
            if event.is_moved_from and event.is_directory:
                self._moved.update(paths)
        for path in paths:
            self._note(path)

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        with self._lock:
            self._watches.pop(wd, None)

    def on_queue_overflow(self) -> None:
        """The scan that follows `on_events_lost` mends the watches."""

    def on_events_lost(self) -> None:
        self._lose()

    def _drop(self, watches: list[WatchDescriptor]) -> None:
        if self._inotify:
            self._inotify.remove_callbacks([(w, self._watches.pop(w)[0]) for w in watches])

    def _add(self, folder: str) -> None:
        if self._inotify is None:
            self._inotify = InotifyFD()
            self._inotify.start()
        new_id = next(self._ids)
        watch = self._inotify.add_callback(os.fsencode(folder), _MASK, self, new_id)
        old_id, paths = self._watches.get(watch, (None, ()))
        if old_id is not None:
            self._inotify.remove_callbacks([(watch, old_id)])
        # A bind mount shows one folder at several paths.
        others = [path for path in paths if path != folder and _is_same(path, folder)]
        self._watches[watch] = new_id, (folder, *others)


def _is_same(path: str, other: str) -> bool:
    with suppress(OSError):
        return os.path.samestat(os.lstat(path), os.lstat(other))
    return False
