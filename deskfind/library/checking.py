"""Verifies the index without changing it."""

from deskfind.errors import DamagedIndexError
from deskfind.index.manifest import parse_manifest, read_manifest_bytes
from deskfind.index.snapshot import Snapshot
from deskfind.index.writer import incomplete_files
from deskfind.storage.home import Home


def faults(home: Home) -> list[str]:
    """What is wrong with the newest commit, in sentences; nothing if it is sound."""
    while True:
        stored = read_manifest_bytes(home.segments)
        found = _faults(home, stored)
        # A writer may have merged a file away meanwhile.
        if not found or read_manifest_bytes(home.segments) == stored:
            return found


def _faults(home: Home, stored: bytes) -> list[str]:
    found = []
    try:
        manifest = parse_manifest(stored)
        for entry in manifest.entries:
            try:
                entry.open(home.segments).verify()
            except DamagedIndexError as error:
                found.append(str(error))
        if not found and (count := len(incomplete_files(Snapshot(home.segments, manifest, {})))):
            found.append(f"{count:,} files are in the index twice or in part.")
    except DamagedIndexError as error:
        found.append(str(error))
    return found
