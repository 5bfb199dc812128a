"""Tells a folder that is out of reach from one that was emptied."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import psutil

from deskfind.indexer.scope import contains

_NETWORK_TYPES = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "ceph", "afs", "fuse.")


class Places(NamedTuple):
    """Where the indexed folders are, at one moment."""

    mounts: tuple[str, ...]
    """Mount points above or below an indexed folder, with those of unplugged drives."""
    offline: tuple[str, ...]
    silent: tuple[str, ...]
    """Indexed folders that reach onto a network share, which sends no events."""
    identities: tuple[tuple[int, int] | None, ...]
    """Of each indexed folder and mount point. When one changes, watches must be set anew."""


def mount_table() -> dict[str, bool]:
    """The system's mount points, each with whether it is a network share."""
    return {
        mount.mountpoint: mount.fstype.startswith(_NETWORK_TYPES)
        or "remote" in mount.opts.split(",")
        for mount in psutil.disk_partitions(all=True)
    }


def relevant_mounts(folders: list[str], mounts: Iterable[str]) -> tuple[str, ...]:
    """The mount points that lie above or below one of the folders, sorted."""
    return tuple(sorted({m for m in mounts for f in folders if contains(m, f) or contains(f, m)}))


def survey(folders: list[str], known_mounts: Iterable[str]) -> Places:
    """Looks at the folders, given the mount points that they were once seen to involve."""
    table = mount_table()

    def shows_other_files(mount: str) -> bool:
        inner = [folder for folder in folders if contains(mount, folder)]
        return any(map(_has_entries, inner or [mount]))

    known = relevant_mounts(folders, known_mounts)
    unplugged = [mount for mount in known if mount not in table and not shows_other_files(mount)]
    mounts = relevant_mounts(folders, [*table, *unplugged])
    offline = {folder for folder in folders if not os.path.isdir(folder)}
    for mount in unplugged:
        offline.update([folder for folder in folders if contains(mount, folder)] or [mount])
    silent = [
        folder
        for folder in folders
        if folder.startswith("\\\\") or any(map(table.get, relevant_mounts([folder], mounts)))
    ]
    identities = tuple(map(_identity, [*folders, *mounts]))
    return Places(mounts, tuple(sorted(offline)), tuple(silent), identities)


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
