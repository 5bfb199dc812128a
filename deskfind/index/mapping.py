"""Maps index files into memory, so that letting go of one never holds up the caller."""

import _thread
import mmap
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_HANDOVER_SECONDS = 0.05


class MappedFile(mmap.mmap):
    """A whole file, read-only. It stays mapped until the last array taken from it is dropped."""

    _path: Path | None = None

    @classmethod
    def of(cls, path: Path) -> "MappedFile":
        """Raises ValueError for an empty file."""
        with open(path, "rb") as file:
            mapping = cls(file.fileno(), 0, access=mmap.ACCESS_READ)
        mapping._path = path
        return mapping

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        # Whoever ends the last mapping of a deleted file waits while the system frees it, a tenth
        # of a second for each GB. `threading` takes locks, which a finalizer must not.
        # `is_finalizing` is bound early, as this module's names may be gone at exit.
        if self._path and not is_finalizing() and not os.path.exists(self._path):
            with suppress(RuntimeError):  # No thread can be started.
                _thread.start_new_thread(_hold, (self,))


def _hold(mapping: MappedFile) -> None:
    """Outlasts the thread that dropped the mapping, and so is the one to end it."""
    time.sleep(_HANDOVER_SECONDS)
