"""What the indexer's tests and its soak run share."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import zstandard

from deskfind import Library
from tests.support import found, wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="is staged with Linux's tools")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files or signals")
DESKFIND = [sys.executable, "-m", "deskfind"]


def contents(library):
    """Each live document's address, state and text, sorted."""
    snapshot = library.snapshot()
    return sorted(
        (*segment.address(doc), int(segment.column("state")[doc]), segment.text(doc))
        for segment, doc in map(snapshot.locate, snapshot.live.nonzero()[0].tolist())
    )


def ranked(library, query):
    hits = library.search(query, limit=0, snippets=False, match="any").hits
    return {(hit.path, hit.locator): hit.score for hit in hits}


def fresh_index(library, query):
    """The contents, and the scores for a query, of a new index of the same folders."""
    with tempfile.TemporaryDirectory() as home, Library(home) as fresh:
        fresh.configure(**library.settings._asdict())
        fresh.update()
        return contents(fresh), ranked(fresh, query)


def assert_like_fresh(library, query="common"):
    """Waits for a watcher to get there, if there is one."""
    expected, scores = fresh_index(library, query)
    with suppress(AssertionError):
        wait_until(
            lambda: (
                contents(library) == expected and ranked(library, query) == pytest.approx(scores)
            ),
            60 if library.progress().writer else 0,
        )
    assert contents(library) == expected
    assert ranked(library, query) == pytest.approx(scores)
    assert library.check() == []


def wait_for(library, query, names):
    wait_until(lambda: sorted(found(library, query)) == sorted(names), 60)


def wait_for_idle(library):
    """A writer is idle only once it has watched and scanned its folders."""
    wait_until(lambda: (progress := library.progress()).writer and progress.phase == "idle", 60)


def let_clock_tick():
    """A file that is read in the very tick of its last change is read again by the next scan."""
    time.sleep(0.03)


def holding(home, word):
    """Our files that hold a word, in the open or in a compressed block."""
    wanted = word.lower().encode()
    return [
        path.name
        for path in Path(home).rglob("*")
        if word in path.name or (path.is_file() and wanted in _unpacked(path.read_bytes()).lower())
    ]


def _unpacked(data):
    blocks = [data]
    for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), data):
        with suppress(zstandard.ZstdError):
            unpacker = zstandard.ZstdDecompressor().decompressobj()
            blocks.append(unpacker.decompress(data[frame.start() :]))
    return b"\n".join(blocks)


def kill(child):
    """Kills one process, and returns those that it had started."""
    descendants = []
    with suppress(psutil.NoSuchProcess):
        descendants = psutil.Process(child.pid).children(recursive=True)
    child.kill()
    child.wait()
    return descendants


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def unshared(*options):
    """The start of a command that runs in a user namespace of its own."""
    command = ["unshare", "--user", *options]
    if not shutil.which("unshare") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("user namespaces are not allowed here")
    return command
