"""How processes share the one writer: a lock, requests as empty files, and a progress file."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from deskfind.errors import DeskfindError, DiskFullError
from deskfind.storage import durable
from deskfind.storage.home import Home

if TYPE_CHECKING:
    from filelock import BaseFileLock

_PROGRESS_SIZE = 4096
_FAILED = ".failed"


class Wish(StrEnum):
    """What the writer can be asked for."""

    UPDATE = "update"
    ERASE = "erase"
    """Only remove what the settings no longer allow."""
    RETRY = "retry"
    """Update, and read the files with problems again."""
    REPAIR = "repair"
    """Verify every byte, drop what is damaged, and update."""
    REBUILD = "rebuild"
    """Read every file again. Offline ones are kept as they are."""
    PAUSE = "pause"
    RESUME = "resume"


_REQUEST = re.compile(rf"\w+-\w+-\d+\.({'|'.join([*Wish, _FAILED[1:]])})")


class Progress(NamedTuple):
    """What the writer is doing."""

    phase: str = "idle"
    """idle, scanning, reading, tidying, ocr or meaning."""
    done: int = 0
    total: int = 0
    """Files, or passages in the meaning phase; 0 where that is not known yet."""
    seconds_left: float | None = None
    paused: bool = False
    notice: str = ""
    """Something that the user should know, such as that the disk is full."""
    writer: int = 0
    """The writer's process id; 0 if there is none."""


def writer_lock(home: Home) -> "BaseFileLock":
    """The lock that makes its holder the writer. The system frees it when the holder dies."""
    from filelock import FileLock

    return FileLock(home.lock, mode=0o600, thread_local=False)


def lock_identity(home: Home) -> int | None:
    """Changes when the lock's file is deleted, which leaves its holder with no right to write."""
    try:
        return home.lock.stat().st_ino
    except FileNotFoundError:
        return None


def try_lock(lock: "BaseFileLock") -> bool:
    """Takes the lock if it is free."""
    with suppress(TimeoutError):
        lock.acquire(blocking=False)
    return lock.is_locked


@contextmanager
def disk_errors() -> Iterator[None]:
    """Turns the system's word for a full disk into ours."""
    try:
        yield
    except OSError as error:
        if error.errno in durable.DISK_FULL:
            raise DiskFullError from error
        raise


def submit(home: Home, wish: Wish) -> Path:
    """Leaves a request, which the writer deletes when it is met, or renames if it cannot be."""
    home.create()
    request = home.requests / f"{time.time_ns():x}-{durable.unique_name()}-{os.getpid()}.{wish}"
    request.touch(0o600)
    return request


def nudge(home: Home) -> None:
    """Wakes a watching writer, so that it sees changed settings at once."""
    if home.requests.is_dir():
        path = home.requests / durable.unique_name()
        with suppress(OSError):  # Without a nudge it looks within seconds.
            path.touch(0o600)
        durable.remove(path)


def waiting_requests(home: Home) -> dict[Path, Wish]:
    """The requests that have not been answered, oldest first."""
    return {path: Wish(path.suffix[1:]) for path in _request_files(home) if path.suffix != _FAILED}


def drop_abandoned(home: Home) -> None:
    """Deletes the requests, and the refusals, of processes that have died."""
    for path in _request_files(home):
        if not _is_alive(int(path.stem.rpartition("-")[2])):
            durable.remove(path)


def refuse(request: Path, error: Exception) -> None:
    """Answers a request with an error. On a full disk the answer may stay empty."""
    with suppress(OSError), open(request, "r+b") as file:
        file.write(b"" if isinstance(error, DiskFullError) else os.fsencode(str(error)))
    with suppress(OSError):
        request.rename(request.with_suffix(_FAILED))


def collect(request: Path) -> DeskfindError | None:
    """Withdraws a request, and gives the error with which it was refused, if it was."""
    durable.remove(request)
    refusal = request.with_suffix(_FAILED)
    if not refusal.exists():
        return None
    reason = os.fsdecode(refusal.read_bytes())
    durable.remove(refusal)
    return DeskfindError(reason) if reason else DiskFullError()


def _request_files(home: Home) -> list[Path]:
    try:
        names = os.listdir(home.requests)
    except FileNotFoundError:
        return []
    return [home.requests / name for name in sorted(filter(_REQUEST.fullmatch, names))]


def _is_alive(pid: int) -> bool:
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def publish(home: Home, progress: Progress) -> None:
    """Overwrites the progress file in place, which works on a full disk too."""
    content = json.dumps(progress._replace(notice=progress.notice[:300])).encode()
    descriptor = os.open(home.data / "progress", os.O_WRONLY | os.O_CREAT, 0o600)
    with open(descriptor, "wb", buffering=0) as file:
        file.write(content.ljust(_PROGRESS_SIZE))


def read_progress(home: Home) -> Progress:
    """What the writer last said, if it is still alive."""
    for _ in range(3):  # A read can fall in the middle of a write.
        try:
            progress = Progress(*json.loads((home.data / "progress").read_bytes()))
        except FileNotFoundError:
            break
        except (ValueError, TypeError):
            continue
        return progress if progress.writer and _is_alive(progress.writer) else Progress()
    return Progress()
