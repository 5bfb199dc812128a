"""How processes share the one writer: a lock, requests as empty files, and a progress file."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from deskfind.errors import DiskFullError
from deskfind.storage import durable
from deskfind.storage.home import Home

if TYPE_CHECKING:
    from filelock import BaseFileLock

_PROGRESS_SIZE = 2048
FAILED = ".failed"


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

    return FileLock(home.data / "writer.lock", mode=0o600, thread_local=False)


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
    request = home.requests / f"{durable.unique_name()}.{wish}"
    request.touch(0o600)
    return request


def nudge(home: Home) -> None:
    """Wakes a watching writer, so that it sees changed settings at once."""
    if home.requests.is_dir():
        path = home.requests / durable.unique_name()
        path.touch(0o600)
        durable.remove(path)


def waiting_requests(home: Home) -> dict[Path, Wish]:
    """The requests that have not been answered."""
    paths = (home.requests / name for name in os.listdir(home.requests))
    return {path: Wish(path.suffix[1:]) for path in paths if path.suffix[1:] in set(Wish)}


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
        if progress.writer:
            import psutil

            return progress if psutil.pid_exists(progress.writer) else Progress()
        return progress
    return Progress()
