"""Indexes a test collection apart from the user's files, and compares the models on it."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np

from deskfind.evaluation.collection import Collection
from deskfind.evaluation.comparison import Comparison, Run, Topic, Trial, compare
from deskfind.evaluation.staging import write_pages
from deskfind.library.library import Library
from deskfind.query.parser import Query, plain_words
from deskfind.search.ranking import Ranking
from deskfind.storage.settings import Settings


class Experiment:
    """A collection in a library of its own. Update the library, then compare."""

    def __init__(self, collection: Collection, library: Library, ids: dict[str, str]) -> None:
        self.library = library
        self.topics = [
            Topic(name, Query(plain_words(text)), "any", dict(collection.grades[name].items()))
            for name, text in collection.queries.items()
        ]
        self._ids = ids

    def compare(
        self,
        trial: Trial,
        runs: Path | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Comparison:
        """Writes a TREC run file for each model into the folder `runs`, if that is given."""
        snapshot, done = self.library.snapshot(), 0
        ids = [self._ids[path] for path in snapshot.paths(np.arange(snapshot.count))]

        def run_of(ranking: Ranking, depth: int) -> Run:
            slots = ranking.order(depth)
            docs, scores = ranking.docs.take(slots).tolist(), ranking.scores.of(slots).tolist()
            return list(zip(map(ids.__getitem__, docs), scores, strict=True))

        def record(model: str, topic: Topic, run: Run) -> None:
            nonlocal done
            if model in files:
                files[model].writelines(_run_lines(model, topic.name, run))
            progress(done := done + 1, len(trial.models) * len(self.topics))

        with ExitStack() as stack:
            files = {
                model: stack.enter_context(
                    (runs / f"{model}.run").open("w", encoding="utf-8", errors="replace")
                )
                for model in trial.models
                if runs
            }
            return compare(self.library, self.topics, trial, run_of, record)


@contextmanager
def staged(collection: Collection, like: Settings) -> Iterator[Experiment]:
    """Of the user's settings, only the languages and the choice of meaning model carry over."""
    with TemporaryDirectory(prefix="deskfind-eval-") as scratch:
        folder = Path(scratch).resolve()
        ids = write_pages(collection, folder / "pages")
        with Library(folder / "home") as library:
            library.configure(languages=like.languages, meaning_model=like.meaning_model)
            library.add_folder(folder / "pages")
            yield Experiment(collection, library, ids)


def _run_lines(model: str, query: str, run: Run) -> Iterator[str]:
    query = _one_field(query)
    for rank, (name, score) in enumerate(run, 1):
        yield f"{query} Q0 {_one_field(str(name))} {rank} {score!r} {model}\n"


def _one_field(id: str) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), id)
