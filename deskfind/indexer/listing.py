"""Lists the files on disk, without opening any."""

import os
import stat
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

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
    # Were Python to hash numbers otherwise one day, files would be hashed again, and no more.
    facts = hash((below, size, status.st_mtime_ns, changed, identity))
    stamp = xxh3_64_intdigest(path.encode("utf-8", "surrogatepass"), facts)
    return path, below, stamp, size, status.st_mtime


class Walker:
    """Lists folders for one scan. No link is followed."""

    def __init__(
        self,
        scope: Scope,
        on_folder: Callable[[str], None],
        on_error: Callable[[str, OSError], None],
    ) -> None:
        """`on_folder` is told each folder just before it is listed."""
        self._scope, self._on_folder, self._on_error = scope, on_folder, on_error
        self._listed_names: Callable[[str], set[str]] = cache(lambda path: set(os.listdir(path)))
        self._reached: set[str] = set(scope.folders)

    def walk(self, top: str, skipped: set[str]) -> Iterator[list[Found]]:
        """The regular files in scope at or below a path, a folder at a time."""
        root = self._scope.root_of(top)
        if root is None:
            return
        is_root = os.path.join(top, "") == root.prefix
        try:
            status = os.stat(top, follow_symlinks=is_root)
            is_folder = stat.S_ISDIR(status.st_mode) if is_root else _is_plain_folder(status)
            if not is_root and (self._scope.rule(top, is_folder) or not self._is_reached(top)):
                return
        except OSError as error:
            self._on_error(top, error)
            return
        if stat.S_ISREG(status.st_mode) and not is_root:
            yield [describe(top, root.below, status)]
        folders = [top] if is_folder else []
        while folders:
            folder = folders.pop()
            if folder in skipped:
                continue
            self._on_folder(folder)
            try:
                yield self._list(root, folder, folders)
            except OSError as error:
                self._on_error(folder, error)

    def _is_reached(self, path: str) -> bool:
        """Whether a walk from the indexed folder would come to this very path.

        It would not below a link, nor where the disk only takes the name for another spelling.
        """
        folder, name = os.path.split(path)
        if folder not in self._reached:
            if not (_is_plain_folder(os.lstat(folder)) and self._is_reached(folder)):
                return False
            self._reached.add(folder)
        spellings = {name.swapcase(), *(unicodedata.normalize(f, name) for f in ("NFC", "NFD"))}
        is_loose = _WINDOWS or any(
            os.path.lexists(os.path.join(folder, other)) for other in spellings - {name}
        )
        return not is_loose or name in self._listed_names(folder)

    def _list(self, root: Root, folder: str, subfolders: list[str]) -> list[Found]:
        files = []
        rule, below = self._scope.entry_rule, root.below
        prefix = os.path.join(folder, "")
        with _entries(folder) as entries:
            for entry in entries:
                path = prefix + entry.name
                try:
                    if entry.is_file(follow_symlinks=False):
                        if not rule(root, path, entry.name, False):
                            files.append(describe(path, below, entry.stat(follow_symlinks=False)))
                    elif _leads_down(entry) and not rule(root, path, entry.name, True):
                        subfolders.append(path)
                except FileNotFoundError:
                    continue
        return files


@contextmanager
def _entries(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Through an open folder, the system need not walk the whole path for each file's status."""
    with ExitStack() as stack:
        opened: str | int = folder
        if sys.platform != "win32":
            opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            stack.callback(os.close, opened)
        yield stack.enter_context(os.scandir(opened))


def _leads_down(entry: os.DirEntry[str]) -> bool:
    if _WINDOWS:  # There the listing holds the status, and a junction looks like a folder.
        return _is_plain_folder(entry.stat(follow_symlinks=False))
    return entry.is_dir(follow_symlinks=False)


def _is_plain_folder(status: os.stat_result) -> bool:
    is_junction = getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
    return stat.S_ISDIR(status.st_mode) and not is_junction
