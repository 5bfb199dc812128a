"""Tells a folder that is out of reach from one that was emptied."""

import os
from collections.abc import Collection
from typing import NamedTuple

import psutil

from deskfind.indexer.scope import Scope, contains

_NETWORK_TYPES = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "ceph", "afs", "fuse.")


class Places(NamedTuple):
    """Where the indexed folders are, at one moment."""

    mounts: tuple[str, ...]
    """Mount points above or below an indexed folder, with those of unplugged drives."""
    offline: tuple[str, ...]
    silent: tuple[str, ...]
    """Indexed folders, and mount points below them, on a network share, which sends no events."""
    identities: tuple[tuple[int, int] | None, ...]
    """Of each indexed folder and mount point. When one changes, watches must be set anew."""


def mount_table() -> dict[str, bool]:
    """The system's mount points, each with whether it is a network share."""
    return {
        mount.mountpoint: mount.fstype.startswith(_NETWORK_TYPES)
        or "remote" in mount.opts.split(",")
        for mount in psutil.disk_partitions(all=True)
        if mount.fstype != "autofs"  # It stays listed when the drive that it stands for is gone.
    }


def relevant_mounts(scope: Scope, mounts: Collection[str]) -> tuple[str, ...]:
    """The mount points above an indexed folder, or below one and not excluded, sorted."""
    above = {m for m in mounts if any(contains(m, folder) for folder in scope.folders)}
    return tuple(sorted(above.union(m for m in mounts if not scope.rule(m, True))))


def survey(scope: Scope, known_mounts: Collection[str]) -> Places:
    """Looks at the folders, given the mount points that they were once seen to involve."""
    table, folders = mount_table(), scope.folders

    def indexed_part(mount: str) -> list[str]:
        inner = [folder for folder in folders if contains(mount, folder)]
        return inner if scope.rule(mount, True) else [mount, *inner]

    gone = [mount for mount in relevant_mounts(scope, known_mounts) if mount not in table]
    unplugged = [mount for mount in gone if not any(map(_has_entries, indexed_part(mount)))]
    mounts = relevant_mounts(scope, [*table, *unplugged])
    # A folder that is missing from another indexed one was deleted or moved, like any other.
    offline = {folder for folder in scope.outermost if not os.path.isdir(folder)}
    offline.update([path for mount in [*offline, *unplugged] for path in indexed_part(mount)])
    silent = [
        path
        for path in {*folders, *(mount for mount in mounts if not scope.rule(mount, True))}
        if path.startswith("\\\\")
        or table.get(max((m for m in mounts if contains(m, path)), key=len, default=""))
    ]
    identities = tuple(map(_identity, [*folders, *mounts]))
    return Places(mounts, tuple(sorted(offline)), tuple(sorted(silent)), identities)


def _has_entries(folder: str) -> bool:
    try:
        with os.scandir(folder) as entries:
            return next(entries, None) is not None
    except OSError:
        return False


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
