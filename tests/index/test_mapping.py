import queue
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest

from deskfind.index.mapping import MappedFile
from tests.indexer.rig import posix_only


@pytest.fixture
def path(tmp_path):
    (tmp_path / "file").write_bytes(b"abc")
    return tmp_path / "file"


def watched(path):
    """An array from the file, and a queue that gets the thread which ends its mapping."""
    mapping, enders = MappedFile.of(path), queue.SimpleQueue()
    weakref.finalize(mapping, lambda: enders.put(threading.get_ident()))
    return np.frombuffer(mapping, np.uint8), enders


def test_a_file_that_is_still_there_is_let_go_of_at_once(path):
    values, enders = watched(path)
    del values
    assert enders.get_nowait() == threading.get_ident()


@posix_only
def test_a_deleted_file_stays_readable_and_is_freed_by_another_thread(path):
    values, enders = watched(path)
    path.unlink()
    assert values.tobytes() == b"abc"
    del values
    assert enders.get(timeout=30) != threading.get_ident()


@posix_only
def test_a_program_that_still_maps_a_deleted_file_ends_quietly(path):
    program = (
        "import pathlib, sys; from deskfind.index.mapping import MappedFile;"
        "path = pathlib.Path(sys.argv[1]); sys.kept = kept = MappedFile.of(path); path.unlink()"
    )
    done = subprocess.run([sys.executable, "-c", program, path], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
