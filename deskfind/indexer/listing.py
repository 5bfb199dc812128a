"""Lists the files on disk, without opening any."""

import os
import stat
import sys
from collections.abc import Callable, Iterator

from xxhash import xxh3_64_intdigest

from deskfind.indexer.scope import Root, Scope

Found = tuple[str, int, int, int, float]
"""A file's path, `below`, stamp, size and modification time: the first fields of a Source."""

_WINDOWS = sys.platform == "win32"
_WINDOWS_NOT_LOCAL = 0x1000 | 0x40000 | 0x400000  # OFFLINE, RECALL_ON_OPEN, RECALL_ON_DATA_ACCESS
_MACOS_DATALESS = 0x40000000
_WINDOWS_JUNCTION = 0xA0000003
_COARSE_CLOCK = 10_000_000


def is_placeholder(status: os.stat_result) -> bool:
    """Whether the content is in the cloud, so that opening the file would download it."""
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_NOT_LOCAL
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
    )


def describe(path: str, below: int, status: os.stat_result) -> Found:
    """A file with its stamp: a hash that changes when it is moved, replaced or written to.

    The change time catches an edit that keeps the size and the modification time. Device
    numbers are left out, as a remount changes them. So are inodes where times are coarse,
    as on FAT, which makes its inodes up at each mount.
    """
    changed, size = status.st_ctime_ns, status.st_size
    identity = status.st_ino if changed % _COARSE_CLOCK else 0
    if _WINDOWS:
        identity = is_placeholder(status)
    facts = "%x %x %x %x %x %s" % (below, size, status.st_mtime_ns, changed, identity, path)  # noqa: UP031
    stamp = xxh3_64_intdigest(facts.encode("utf-8", "surrogatepass"))
    return path, below, stamp, size, status.st_mtime


def walk(
    scope: Scope, top: str, skipped: set[str], on_error: Callable[[str, OSError], None]
) -> Iterator[list[Found]]:
    """The regular files in scope at or below a path, a folder at a time. No link is followed."""
    root = scope.root_of(top)
    if root is None:
        return
    is_root = os.path.join(top, "") == root.prefix
    try:
        status = os.stat(top, follow_symlinks=is_root)
    except OSError as error:
        on_error(top, error)
        return
    is_folder = stat.S_ISDIR(status.st_mode)
    if not is_root and (scope.rule(top, is_folder) or not _is_reached_as_named(root, top)):
        return
    if stat.S_ISREG(status.st_mode):
        yield [describe(top, root.below, status)]
    folders = [top] if is_folder else []
    while folders:
        folder = folders.pop()
        if folder in skipped:
            continue
        try:
            yield _list(scope, root, folder, folders)
        except OSError as error:
            on_error(folder, error)


def _is_reached_as_named(root: Root, path: str) -> bool:
    """False below a link, and for the old name after a rename in case only."""
    if (
        os.path.realpath(path)
        != os.path.realpath(root.prefix) + path[len(root.prefix.rstrip(os.sep)) :]
    ):
        return root.prefix == os.sep and os.path.realpath(path) == path
    folder, name = os.path.split(path)
    ignores_case = name != name.swapcase() and os.path.lexists(
        os.path.join(folder, name.swapcase())
    )
    return not ignores_case or name in os.listdir(folder)


def _list(scope: Scope, root: Root, folder: str, subfolders: list[str]) -> list[Found]:
    files = []
    rule, below = scope.entry_rule, root.below
    with os.scandir(folder) as entries:
        for entry in entries:
            path = entry.path
            if entry.is_file(follow_symlinks=False):
                if not rule(root, path, entry.name, False):
                    try:
                        files.append(describe(path, below, entry.stat(follow_symlinks=False)))
                    except FileNotFoundError:
                        continue
            elif _is_plain_folder(entry) and not rule(root, path, entry.name, True):
                subfolders.append(path)
    return files


def _is_plain_folder(entry: os.DirEntry[str]) -> bool:
    if not entry.is_dir(follow_symlinks=False):
        return False
    tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) if _WINDOWS else 0
    return tag != _WINDOWS_JUNCTION
