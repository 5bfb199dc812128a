"""Writes files so that a crash leaves the old content or the new, readable by the owner alone."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_FOLDER_SYNC = (errno.EINVAL, errno.ENOTSUP)
_WINDOWS_ATTEMPTS = 100
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)

T = TypeVar("T")


def unique_name() -> str:
    """A file name that no process has used."""
    return os.urandom(8).hex()


@contextmanager
def create(path: Path, *, sync: bool = True) -> Iterator[BinaryIO]:
    """Opens a new file for writing and reading; it is on disk on success, and gone on failure."""
    try:
        with open(path, "w+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
            file.flush()
            if sync:
                os.fsync(file.fileno())
    except BaseException:
        remove(path)
        raise


def replace(path: Path, content: bytes, *, sync: bool = True) -> None:
    """Gives `path` the content in one step."""
    temporary = path.with_name(f"{path.name}.{unique_name()}.tmp")
    with create(temporary, sync=sync) as file:
        file.write(content)
    try:
        _patiently(lambda: os.replace(temporary, path))
    except OSError:
        remove(temporary)
        raise
    if sync:
        sync_folder(path.parent)


def read(path: Path | str) -> bytes | None:
    """The content of a file that others may be replacing, or None if there is no such file."""
    # Every search reads three small files, for which a file object costs more than the reading.
    try:
        descriptor = _patiently(lambda: os.open(path, _READ_FLAGS))
    except FileNotFoundError:
        return None
    try:
        return b"".join(iter(lambda: os.read(descriptor, 1 << 16), b""))
    finally:
        os.close(descriptor)


def remove_unfinished(path: Path) -> None:
    """Deletes what a crash left of a `replace`. None may be under way."""
    for temporary in path.parent.glob(f"{path.name}.*.tmp"):
        remove(temporary)


def _patiently(action: Callable[[], T]) -> T:
    # Windows refuses to replace an open file, or to open one being replaced, but only for a moment.
    for _ in range(_WINDOWS_ATTEMPTS if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()


def sync_folder(folder: Path) -> None:
    """Puts the folder's list of names on disk. Windows has no such call, and needs none."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in _NO_FOLDER_SYNC:  # Some network file systems have none either.
                raise
        finally:
            os.close(descriptor)


def remove(path: Path) -> bool:
    """Deletes a file if it can, and says whether it is gone. Windows keeps a mapped file."""
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True
