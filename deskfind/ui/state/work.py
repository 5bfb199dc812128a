"""Runs jobs off the UI thread. This is the one way back to it."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

T = TypeVar("T")
Otherwise = Callable[[Exception], object] | None
_SAVING_PATIENCE = 2.0
_SPARE_SECONDS = 0.08
"""A search that has waited this long behind a slow, stale one is taken by a second thread."""


class Lane(Enum):
    """Each lane is a thread, so that no job waits behind a slower sort of job."""

    RANK = auto()
    FUSE = auto()
    """Ranking that runs a neural model."""
    BROWSE = auto()
    """All use of a ranking once it is shown, since that allows one thread at a time."""
    DRAW = auto()
    DISK = auto()
    """Looks at the user's files, which may be on a share that does not answer."""
    INDEX = auto()
    SAVE = auto()
    """Short reads and writes of what the user has made. They are finished before quitting."""


@dataclass(eq=False)
class _Task:
    name: Hashable
    job: Callable[[], Any]
    then: Callable[[Any], object] | None
    otherwise: Otherwise


class Work(QObject):
    """`then` gets a job's result on the UI thread; `otherwise`, or else `failed`, its error."""

    failed = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._waiting: dict[Lane, dict[Hashable, _Task]] = {}
        self._threads: dict[Lane, threading.Thread] = {}
        self._newest: dict[Hashable, _Task] = {}
        self._is_closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        """Whether every job has been answered."""
        return not self._newest

    def ask(
        self,
        lane: Lane,
        name: Hashable,
        job: Callable[[], T],
        then: Callable[[T], object] | None = None,
        otherwise: Otherwise = None,
    ) -> None:
        """Replaces any job of the same name: if that has begun, its answer is dropped."""
        self.cancel(name)
        task = self._newest[name] = _Task(name, job, then, otherwise)
        with self._changed:
            self._waiting.setdefault(lane, {})[name] = task
            self._changed.notify_all()
        if lane not in self._threads:
            self._threads[lane] = _started(self._serve, lane, 0)
            if lane is Lane.RANK:
                _started(self._serve, lane, _SPARE_SECONDS)

    def save(self, job: Callable[[], T], then: Callable[[T], object] | None = None) -> None:
        """Runs a job on the user's own data, in turn, and never drops it."""
        self.ask(Lane.SAVE, object(), job, then)

    def chore(
        self,
        job: Callable[[], T],
        then: Callable[[T], object] | None = None,
        otherwise: Otherwise = None,
    ) -> None:
        """Runs a job of any length on a thread of its own. Quitting does not wait for it."""
        task = _Task(object(), job, then, otherwise)
        self._newest[task.name] = task
        _started(self._run, task)

    def cancel(self, name: Hashable) -> None:
        """Drops the job of that name, or its answer."""
        self._newest.pop(name, None)
        with self._changed:
            for waiting in self._waiting.values():
                waiting.pop(name, None)

    def post(self, action: Callable[[], object]) -> None:
        """Has the UI thread call something. Any thread may ask."""
        with self._changed:
            if not self._is_closed:
                self._posted.emit(action)

    def close(self) -> None:
        """Stops answering, and lets what is being saved reach the disk."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        if Lane.SAVE in self._threads:
            self._threads[Lane.SAVE].join(_SAVING_PATIENCE)

    def _serve(self, lane: Lane, reluctance: float) -> None:
        waiting = self._waiting[lane]
        while True:
            with self._changed:
                self._changed.wait_for(lambda: waiting or self._is_closed)
                if self._is_closed and not (lane is Lane.SAVE and waiting):
                    return
                name = next(iter(waiting))
                if reluctance and self._changed.wait_for(lambda: not waiting, reluctance):
                    continue
                if not (task := waiting.pop(name, None)):
                    continue
                self._changed.notify_all()
            self._run(task)
            del task  # It may hold a ranking, which keeps index files mapped.

    def _run(self, task: _Task) -> None:
        try:
            self.post(partial(self._finish, task, task.then, task.job()))
        except Exception as error:
            self.post(partial(self._finish, task, task.otherwise or self.failed.emit, error))

    def _finish(self, task: _Task, then: Callable[[Any], object] | None, outcome: object) -> None:
        if self._newest.get(task.name) is task:
            del self._newest[task.name]
            if then:
                then(outcome)

    def _call(self, action: Callable[[], object]) -> None:
        if not self._is_closed:
            action()


def _started(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread


def delay(parent: QObject, milliseconds: int, action: Callable[[], object]) -> QTimer:
    """A timer that calls `action` once, that long after it was last started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(action)
    return timer
