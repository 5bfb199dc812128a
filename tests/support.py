"""Small helpers that many tests share."""

import os
import time
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(name):
    """A folder of test data from beside the project; the test is skipped without it."""
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/{name}")
    return SHARED / name


def write_files(folder, files):
    """Writes text as UTF-8, or bytes, under names relative to the folder."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def found(library, query, **options):
    """The hits in order, each named by its path below the indexed folder and its members."""
    hits = library.search(query, limit=0, snippets=False, **options).hits
    root = library.settings.folders[0] if hits else ""
    return [
        " › ".join((os.path.relpath(hit.path, root).replace(os.sep, "/"), *hit.inside))
        for hit in hits
    ]


def marked(hit):
    """The texts highlighted in a hit's snippets."""
    return [snippet.text[start:end] for snippet in hit.snippets for start, end in snippet.marks]


def wait_until(condition, seconds=30):
    """Returns the condition's first true value, and fails if it has none in time."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value
