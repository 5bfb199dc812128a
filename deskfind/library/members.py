"""Takes a member out of its archive or mailbox, so that another program can open it."""

import os
import re
import shutil
import stat
import tempfile
from pathlib import Path

from deskfind.errors import DeskfindError
from deskfind.search.records import Hit
from deskfind.text.folding import readable

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_LONGEST_STEM = 50
"""With the extension, this fits in 255 bytes whatever the script."""


def temporary_copy(hit: Hit, folder: Path, *, has_changed: bool = False) -> str:
    """The path of a new read-only copy of the member, in a folder of its own below `folder`.

    Members are found by their place, which another may have taken if the file `has_changed`.
    """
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
        if has_changed and not _is_copy_of(hit, path):
            raise LookupError("the file has changed since it was indexed")
    except Exception as error:
        shutil.rmtree(path.parent, ignore_errors=True)
        raise DeskfindError(f"{hit.name} could not be taken out of {hit.path}: {error}") from error
    path.chmod(stat.S_IRUSR)
    return str(path)


def _is_copy_of(hit: Hit, path: Path) -> bool:
    """A mailbox escapes some lines, so a message that differs in size is known by its subject."""
    from deskfind.extract.draft import one_line
    from deskfind.extract.mail import subject_of

    if path.stat().st_size == hit.size:
        return True
    with open(path, "rb") as copy:
        return hit.kind == "mail" and one_line(subject_of(copy.read(1 << 16))) == hit.name
