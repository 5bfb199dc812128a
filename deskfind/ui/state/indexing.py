"""Follows the index and the settings, and asks for changes to them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from deskfind import Library
from deskfind.errors import DamagedIndexError, DeskfindError
from deskfind.indexer.handover import Progress
from deskfind.storage.settings import Settings
from deskfind.ui.language import tr
from deskfind.ui.state.work import Lane, Otherwise, Work, delay
from deskfind.ui.wording import folder_name

if TYPE_CHECKING:
    from deskfind.library.status import Status

_GATHER_MS = 120
_MOST_SILENT_BEATS = 6
_HEARTBEAT_MS = 5000
"""The heartbeat restarts a dead indexer, and stands in when the system has no watches left."""


class _Look(NamedTuple):
    source: tuple[object, Settings, str]
    """All that a search's answer depends on: the snapshot, the settings and the synonyms."""
    progress: Progress
    status: "Status"


class Indexing(QObject):
    """The newest settings, status and progress. Nothing here makes the UI thread wait."""

    changed = Signal()
    """Searches may now have other answers."""
    progressed = Signal()

    def __init__(self, library: Library, work: Work) -> None:
        super().__init__(work)
        self._library, self._work = library, work
        self.settings, self.progress = Settings(), Progress()
        self.status: Status | None = None
        self.chores: list[str] = []
        """What the user has asked for and is still being done, in words."""
        self._seen: _Look | None = None
        self.trouble = ""
        """Why the state cannot be read just now, if it cannot."""
        self._is_looking = False
        self._silent_beats = 0
        self._gather = delay(self, _GATHER_MS, self.look)
        self._heartbeat = QTimer(self, interval=_HEARTBEAT_MS)
        self._heartbeat.timeout.connect(self._beat)

    def start(self) -> None:
        """Starts the background indexer, and follows it."""
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._stir)
        self._watcher.fileChanged.connect(self._stir)
        self._heartbeat.start()
        self._beat()

    def stop(self) -> None:
        """Stops following, and starts no indexer again."""
        self._heartbeat.stop()

    def look(self) -> None:
        """Reads the state afresh."""
        if self._is_looking:
            self._stir()
            return
        self._is_looking = True
        job = partial(_look, self._library, self._seen)
        self._work.ask(Lane.INDEX, "look", job, self._see, self._fail)

    def rest(self) -> None:
        """Gives back the pages of the index that searching has brought into memory."""
        self._work.ask(Lane.INDEX, "rest", self._library.rest, otherwise=lambda _: self.look())

    def add_folder(self, path: str) -> None:
        """Has a folder indexed."""
        self._work.save(partial(self._library.add_folder, path), lambda _: self.look())

    def configure(self, **changes: Any) -> None:
        """Saves settings other than the exclusions."""
        self._work.save(partial(self._library.configure, **changes), lambda _: self.look())

    def pause(self, paused: bool) -> None:
        """Has the indexer pause or go on."""
        self._work.save(partial(self._library.pause, paused))

    def forget(self, path: str) -> None:
        """Stops indexing a folder, and erases it from the index."""
        doing = tr("Erasing {}…").format(folder_name(path))
        self.chore(doing, partial(self._library.forget, path))

    def update(self) -> None:
        """Compares every folder with the index now."""
        self.chore(tr("Looking for changes…"), self._library.update)

    def retry(self) -> None:
        """Reads the files with problems again."""
        self.chore(tr("Reading files again…"), self._library.retry)

    def rebuild(self) -> None:
        """Reads every file again."""
        self.chore(tr("Rebuilding the index…"), self._library.rebuild)

    def repair(self) -> None:
        """Verifies the index, and rebuilds what is damaged."""
        if (doing := tr("Checking the index…")) not in self.chores:
            self.chore(doing, self._library.repair, self.changed.emit)

    def chore(
        self,
        doing: str,
        job: Callable[[], object],
        then: Callable[[], object] | None = None,
        otherwise: Otherwise = None,
    ) -> None:
        """Runs something that waits on the indexer, and says meanwhile what it is."""

        def finish(error: Exception | None) -> None:
            self.chores.remove(doing)
            self.progressed.emit()
            self.look()
            if error:
                (otherwise or self._work.failed.emit)(error)
            elif then:
                then()

        self.chores.append(doing)
        self.progressed.emit()
        self._work.chore(job, lambda _: finish(None), finish)

    def _beat(self) -> None:
        if not self.trouble:
            self._library.watch_in_background()
            self._silent_beats = 0 if self.progress.writer else self._silent_beats + 1
            if self._silent_beats == _MOST_SILENT_BEATS:
                said = tr("The indexer keeps stopping. Running “deskfind index” shows why.")
                self._work.failed.emit(DeskfindError(said))
        self.look()

    def _stir(self) -> None:
        if not self._gather.isActive():
            self._gather.start()

    def _watch(self) -> None:
        if self._heartbeat.isActive():
            home, watched = self._library.home, self._watcher.files() + self._watcher.directories()
            for path in (home.config, home.data, home.segments, home.data / "progress"):
                if path.as_posix() not in watched and path.exists():
                    self._watcher.addPath(path.as_posix())

    def _see(self, look: _Look) -> None:
        before, self._seen, self._is_looking = self._seen, look, False
        was_troubled, self.trouble = self.trouble, ""
        self.settings, self.progress, self.status = look.source[1], look.progress, look.status
        self._watch()
        is_changed = was_troubled or before is None or before.source != look.source
        if is_changed:
            self.changed.emit()
        if is_changed or (before and before.progress != look.progress):
            self.progressed.emit()

    def _fail(self, error: Exception) -> None:
        self._is_looking = False
        self._watch()
        if isinstance(error, DamagedIndexError) or str(error) != self.trouble:
            self.trouble = str(error)
            self._work.failed.emit(error)


def _look(library: Library, seen: _Look | None) -> _Look:
    source = library.snapshot(), library.settings, library.synonyms.text()
    status = seen.status if seen and seen.source == source else library.status(0)
    return _Look(source, library.progress(), status)
