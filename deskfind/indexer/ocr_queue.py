"""The files that wait for OCR. The index's flags are the lasting record; this is their order."""

from deskfind.extract import ocr
from deskfind.index.record import Flag
from deskfind.index.snapshot import Snapshot
from deskfind.indexer.listing import Found
from deskfind.indexer.reconcile import files_of
from deskfind.indexer.scope import Scope

_WANTED = {"none": 0, "scans": Flag.SCANS, "all": Flag.SCANS | Flag.PICTURES}


class OcrQueue:
    """Hands out each version of a file once, the most recent file first."""

    def __init__(self, scope: Scope, mode: str) -> None:
        self._scope, self._wanted = scope, int(_WANTED[mode])
        self._files: list[Found] = []
        self._taken: set[tuple[str, int]] = set()
        self.done = 0

    @property
    def left(self) -> int:
        """How many files are known to wait."""
        return len(self._files)

    def take(self, snapshot: Snapshot) -> Found | None:
        """The next file, if there is one and Tesseract is installed."""
        if not self._files:
            waiting = (snapshot.column("flags") & self._wanted != 0) & snapshot.live
            if waiting.any() and ocr.available():
                files = files_of(snapshot, self._scope, waiting)
                fresh = (file for file in files if (file[0], file[2]) not in self._taken)
                self._files = sorted(fresh, key=lambda file: file[4])
        if not self._files:
            return None
        file = self._files.pop()
        self._taken.add((file[0], file[2]))
        return file

    def reset(self) -> None:
        """Starts a new round, in which any file may be handed out again."""
        self._files, self._taken, self.done = [], set(), 0
