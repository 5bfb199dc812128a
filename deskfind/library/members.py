"""Takes a member out of its archive or mailbox, so that another program can open it."""

import os
import re
import stat
import tempfile
from pathlib import Path

from deskfind.errors import DeskfindError
from deskfind.search.records import Hit
from deskfind.text.folding import readable

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_LONGEST_STEM = 60


def temporary_copy(hit: Hit, folder: Path) -> str:
    """The path of a new read-only copy of the member, in a folder of its own below `folder`."""
    from deskfind.extract.reader import copy_member

    name = _UNSAFE.sub(
        "_", readable(hit.name if hit.kind == "mail" else hit.name.rpartition("/")[2])
    )
    stem, extension = os.path.splitext(name.strip(". "))
    if hit.kind == "mail" and extension.lower() not in (".eml", ".msg", ".mbox"):
        stem, extension = name, ".eml"
    folder.mkdir(0o700, exist_ok=True)
    # The prefix keeps clear of the names that Windows gives to devices.
    prefix = "_" * bool(re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?|", stem))
    path = Path(tempfile.mkdtemp(dir=folder), f"{prefix}{stem[:_LONGEST_STEM]}{extension[:12]}")
    try:
        with open(hit.path, "rb") as source, open(path, "xb") as copy:
            copy_member(os.path.basename(hit.path), source, hit.locator, copy)
    except Exception as error:
        path.unlink(missing_ok=True)
        raise DeskfindError(f"{hit.name} could not be taken out of {hit.path}: {error}") from error
    path.chmod(stat.S_IRUSR)
    return str(path)
