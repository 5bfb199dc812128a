"""What the indexer keeps beside the segments, and when it is thrown away."""

import os
import shutil
import stat
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from deskfind.index.record import Flag
from deskfind.index.snapshot import Snapshot
from deskfind.storage import durable
from deskfind.storage.home import Home


def empty_folder(
    folder: Path, older_than: float = float("inf"), spared: Container[Path] = ()
) -> None:
    """Deletes what it can of a folder's entries that were last changed before a Unix time."""
    for path in folder.iterdir() if folder.is_dir() else ():
        with suppress(OSError):
            if path in spared or path.lstat().st_mtime >= older_than:
                continue
            if path.is_dir():
                for inner in path.iterdir():  # Windows deletes no read-only file.
                    inner.chmod(stat.S_IRWXU)
                shutil.rmtree(path)
            else:
                path.unlink()


def sweep_ocr(home: Home, snapshot: Snapshot) -> None:
    """Deletes the kept OCR results that no document in the segments was made from."""
    if not home.ocr.is_dir():
        return
    unused = set(os.listdir(home.ocr))
    for segment, doc in map(
        snapshot.locate, (snapshot.column("flags") & Flag.OCR).nonzero()[0].tolist()
    ):
        unused.difference_update(segment.details(doc)["ocr"])
    for name in unused:
        durable.remove(home.ocr / name)


def erase_traces(home: Home, snapshot: Snapshot) -> None:
    """Deletes every side file that might hold the text or names of something forgotten."""
    sweep_ocr(home, snapshot)
    empty_folder(home.copies)
    for log in home.data.glob(home.log.name + "*"):
        log.write_bytes(b"")
