"""The Library class."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self, TypeVar

from deskfind.arrays import keep_freed_memory
from deskfind.errors import DamagedIndexError, QueryError
from deskfind.index.manifest import parse_manifest, read_manifest_bytes
from deskfind.index.snapshot import Snapshot, SnapshotSource
from deskfind.query.parser import Query
from deskfind.query.widening import Synonyms
from deskfind.search.options import Options
from deskfind.search.plan import make_plan
from deskfind.search.ranking import Ranking
from deskfind.search.records import Hit, Results
from deskfind.storage.grades import Grades
from deskfind.storage.home import Home
from deskfind.storage.searches import Searches
from deskfind.storage.settings import Settings, SettingsFile
from deskfind.storage.synonyms import SynonymsFile, synonym_groups

# A search from the command line must start quickly, so all else is imported on first use.
if TYPE_CHECKING:
    import subprocess
    import threading

    from deskfind.indexer.handover import Progress
    from deskfind.indexer.scope import Scope
    from deskfind.library.diagnosis import Diagnosis
    from deskfind.library.status import Problem, Status
    from deskfind.meaning.hub import Download
    from deskfind.search.passages import Passage

T = TypeVar("T")
Report = Callable[["Progress"], None] | None
AnyPath = str | os.PathLike[str]


class Library:
    """A user's indexed folders. Any number of threads and processes may use one home at once."""

    def __init__(self, home: AnyPath | None = None) -> None:
        """Without `home`: the folder in DESKFIND_HOME, or else the platform's usual folders."""
        keep_freed_memory()
        self.home = Home(home)
        self.searches = Searches(self.home.searches)
        self.grades = Grades(self.home.grades)
        self.synonyms = SynonymsFile(self.home.synonyms)
        self._settings = SettingsFile(self.home.settings)
        self._snapshots = SnapshotSource(self.home.segments)
        self._synonyms: tuple[tuple[str, str], Synonyms] | None = None
        self._indexer: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops the background indexer if this library started one, and lets go of the index."""
        indexer, self._indexer = self._indexer, None
        if indexer:
            from deskfind import processes

            processes.end(indexer, patience=3)
        self._snapshots = SnapshotSource(self.home.segments)

    @property
    def settings(self) -> Settings:
        """The settings as they are now."""
        return self._settings.read()

    def configure(self, **changes: Any) -> None:
        """Saves new values for fields of Settings. The index follows at the next update.

        New exclusions take effect at once: what they leave out is erased before this returns.
        """
        from deskfind.indexer.scope import check_exclusions

        before = self.settings
        check_exclusions(tuple(changes.get("exclusions", ())))
        if self._change(lambda _: changes).exclusions != before.exclusions and before.folders:
            self._fulfil("erase", None)

    def meaning_download(self, model: str | None = None) -> "Download":
        """What `enable_meaning` would fetch. This does not use the network."""
        from deskfind.meaning import hub

        return hub.describe(self._model_name(model), hub.EMBEDDER_FILES)

    def enable_meaning(
        self, model: str | None = None, progress: Callable[[int, int], None] | None = None
    ) -> None:
        """Turns on search by meaning, fetching the model if need be. `progress` counts bytes.

        `model` is a name on Hugging Face or a folder. The next update embeds the files.
        """
        from deskfind.meaning import hub
        from deskfind.meaning.embedder import load_embedder

        name = self._model_name(model)
        hub.fetch(name, hub.EMBEDDER_FILES, progress or (lambda done, total: None))
        load_embedder(name)
        self._change(lambda _: {"meaning": True, "meaning_model": name})

    def rerank_download(self) -> "Download":
        """What `enable_rerank` would fetch. This does not use the network."""
        from deskfind.meaning import hub

        return hub.describe(hub.RERANKER, hub.RERANKER_FILES)

    def enable_rerank(self, progress: Callable[[int, int], None] | None = None) -> None:
        """Has a cross-encoder rescore the top hits of every search, fetching it if need be."""
        from deskfind.meaning.cross_encoder import fetch_cross_encoder

        fetch_cross_encoder(progress or (lambda done, total: None))
        self._change(lambda _: {"rerank": True})

    def add_folder(self, folder: AnyPath) -> None:
        """Adds a folder to those that `update` and `watch` index."""
        from deskfind.library.folders import adding

        self._change(adding(folder))

    def forget(self, folder: AnyPath, progress: Report = None) -> None:
        """Stops indexing a folder, present or not, and erases its text and names from our files."""
        from deskfind.library.folders import forgetting, mentioning

        self._change(forgetting(folder))
        try:
            self.searches.erase(mentioning(folder))
            self.grades.erase(mentioning(folder))
        finally:
            self._fulfil("erase", progress)

    def update(self, progress: Report = None) -> None:
        """Brings every folder up to date, and returns when all is done."""
        self._fulfil("update", progress)

    def retry(self, progress: Report = None) -> None:
        """Updates, and reads the files that had problems again."""
        self._fulfil("retry", progress)

    def rebuild(self, progress: Report = None) -> None:
        """Reads every file again. Searching goes on meanwhile, and offline files are kept."""
        self._fulfil("rebuild", progress)

    def repair(self, progress: Report = None) -> None:
        """Verifies every byte of the index, and rebuilds what is damaged."""
        self._fulfil("repair", progress)

    def check(self) -> list[str]:
        """What is wrong with the index; nothing if it is sound, or if there is none yet."""
        from deskfind.library.checking import faults

        return faults(self.home)

    def watch(self, stop: "threading.Event", progress: Report = None) -> None:
        """Keeps the index current, in this thread, until `stop` is set."""
        from deskfind.indexer.client import keep_current

        self._settings.read()
        self._refuse_newer_index()
        keep_current(self.home, stop, progress or _ignore)

    def watch_in_background(self) -> None:
        """Keeps the index current from a child process until `close`. Restarts it if it died."""
        from deskfind import processes

        if self._indexer is None or self._indexer.poll() is not None:
            if self._indexer:
                processes.end(self._indexer)
            self._indexer = processes.spawn("indexer.client", [self.home.folder], answers=False)

    def pause(self, paused: bool = True) -> None:
        """Has the running background indexer pause, or go on. An `update` goes through anyway."""
        from deskfind.indexer import handover

        handover.submit(self.home, handover.Wish.PAUSE if paused else handover.Wish.RESUME)

    def progress(self) -> "Progress":
        """What the indexer is doing, whichever process it is in."""
        from deskfind.indexer.handover import read_progress

        return read_progress(self.home)

    def snapshot(self) -> Snapshot:
        """The newest commit. It is the same object for as long as the index has not changed."""
        return self._snapshots.newest()

    def rest(self) -> None:
        """Gives back the memory that searching has taken. The next search is a little slower."""
        from deskfind import processes

        self.snapshot().release()
        processes.trim_memory()

    def search(
        self, query: str, limit: int | None = 20, *, snippets: bool = True, **options: Any
    ) -> Results:
        """The first `limit` hits, or all with 0. The other arguments are the fields of Options."""
        if limit is not None and limit < 0:
            raise QueryError(f"limit must be 0 or more, not {limit}.")
        chosen = Options(**options)
        return self.repairing(
            lambda: self.rank(query, chosen).results(limit or None, snippets=snippets)
        )

    def passages(self, query: str, limit: int | None = 20, **options: Any) -> list["Passage"]:
        """Whole passages of the best hits, as a language model would want them."""
        return self.repairing(lambda: self.rank(query, Options(**options)).passages(limit or None))

    def rank(self, query: str | Query, options: Options | None = None) -> Ranking:
        """A search whose hits are fetched as they are needed."""
        settings = self.settings
        source = self.synonyms.text(), next(iter(settings.languages), "")
        synonyms = self._synonyms
        if synonyms is None or synonyms[0] != source:
            synonyms = self._synonyms = source, Synonyms(synonym_groups(source[0]), source[1])
        return Ranking(
            make_plan(query, options or Options(), self.snapshot(), settings, synonyms[1])
        )

    def repairing(self, answer: Callable[[], T]) -> T:
        """Calls `answer`; if that meets damage in the index, rebuilds that and calls it again."""
        try:
            return answer()
        except DamagedIndexError:
            self.repair()
        return answer()

    def why(self, path: AnyPath, query: str | None = None, **options: Any) -> "Diagnosis":
        """A file's place and score for a query, or the first reason that it is not found."""
        from deskfind.library.diagnosis import diagnose
        from deskfind.library.folders import real_path

        def answer() -> "Diagnosis":
            ranking = None if query is None else self.rank(query, Options(**options))
            snapshot = ranking.snapshot if ranking else self.snapshot()
            return diagnose(real_path(path), snapshot, self.settings, self._scope(), ranking)

        return self.repairing(answer)

    def status(self, most_problems: int | None = None) -> "Status":
        """Folders, counts, index size, and the files with problems."""
        from deskfind.library.status import status_of

        return self.repairing(
            lambda: status_of(self.snapshot(), self.settings, self.progress(), most_problems)
        )

    def unsearchable(self) -> list["Problem"]:
        """Every file and member whose text is not all in the index, with the reason."""
        from deskfind.library.status import unsearchable

        return self.repairing(lambda: unsearchable(self.snapshot(), self.settings))

    def has_changed(self, hit: Hit) -> bool:
        """Whether a hit's file has been changed or deleted since it was read."""
        from deskfind.library.diagnosis import has_changed

        return has_changed(self.snapshot(), self._scope(), hit.path)

    def file_of(self, hit: Hit) -> str:
        """A path to open: the hit's file, or for a member a read-only temporary copy."""
        from deskfind.library.members import temporary_copy

        return (
            temporary_copy(hit, self.home.copies, has_changed=self.has_changed(hit))
            if hit.inside
            else hit.path
        )

    def _model_name(self, model: str | None) -> str:
        path = os.path.expanduser(model or self.settings.meaning_model)
        return os.path.realpath(path) if model and os.path.isdir(path) else path

    def _scope(self) -> "Scope":
        from deskfind.indexer.scope import Scope

        return Scope(self.settings, self.home.own_paths())

    def _change(self, changes: Callable[[Settings], dict[str, Any]]) -> Settings:
        from deskfind.indexer import handover

        self._refuse_newer_index()
        with handover.disk_errors():
            settings = self._settings.change(changes)
            handover.nudge(self.home)
        return settings

    def _fulfil(self, wish: str, progress: Report) -> None:
        from deskfind.indexer import client, handover

        self._settings.read()
        self._refuse_newer_index()
        client.fulfil(self.home, handover.Wish(wish), progress or _ignore)

    def _refuse_newer_index(self) -> None:
        with suppress(DamagedIndexError):
            parse_manifest(read_manifest_bytes(self.home.segments))


def _ignore(progress: "Progress") -> None:
    pass
