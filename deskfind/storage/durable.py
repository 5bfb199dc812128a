"""Writes files so that a crash leaves the old content or the new, readable by the owner alone."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_REPLACE_ATTEMPTS = 100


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
        _rename(temporary, path)
    except OSError:
        remove(temporary)
        raise
    if sync:
        sync_folder(path.parent)


def _rename(source: Path, target: Path) -> None:
    # Windows refuses while a reader has the target open, which lasts only a moment.
    for _ in range(_REPLACE_ATTEMPTS if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            os.replace(source, target)
            return
        time.sleep(0.01)
    os.replace(source, target)


def sync_folder(folder: Path) -> None:
    """Puts the folder's list of names on disk. Windows has no such call, and needs none."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(path: Path) -> bool:
    """Deletes a file if it can, and says whether it is gone. Windows keeps a mapped file."""
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True
